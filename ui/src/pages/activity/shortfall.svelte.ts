import type { Remedy } from "../../lib/api.gen";

/** An undo that put back nothing, or not everything. */
export interface Shortfall {
  anyUndone: boolean;
  reasons: string[];
  remedy?: Remedy | null;
}

/** The Activity page shows it until the person has read it. */
export const shortfall = $state<{ current?: Shortfall }>({});
