import type { Activity, UndoReport } from "../../lib/api.gen";

/** An undo that put back nothing, or not everything. */
export interface Shortfall {
  report: UndoReport;
  /** The undo's own line in Activity, if it has one. */
  entry: Activity | undefined;
}

/** The Activity page shows it until the person has read it. */
export const shortfall = $state<{ current?: Shortfall }>({});
