import type { UndoReport } from "../../lib/api.gen";
import { asProblem, request } from "../../lib/backend";
import { count } from "../../lib/format";
import { toast } from "../../lib/messages.svelte";
import { go } from "../../lib/navigation.svelte";
import { shortfall, type Shortfall } from "./shortfall.svelte";

export const undoEntry = (id: number) => announce(request("undo", { id }));
export const undoSince = (time: number) => announce(request("undo_since", { time }));

async function announce(undoing: Promise<UndoReport>) {
  const report = await undoing.catch((error: unknown) => {
    const { code, message, remedy } = asProblem(error);
    if (code !== "ERR_CANNOT_UNDO") throw error;
    ownUpTo({ anyUndone: false, reasons: [message], remedy });
  });
  if (!report) return;
  shortfall.current = undefined;

  const { id, undone, restored, conflicts } = report;
  const entry = id === null ? undefined : await entryOf(id);
  if (undone.length === 0 || conflicts.length > 0 || (entry && entry.outcome !== "done")) {
    const reasons = conflicts.length > 0 ? conflicts : [entry?.explanation ?? "There was nothing to undo."];
    ownUpTo({ anyUndone: undone.length > 0, reasons, remedy: entry?.remedy });
  } else if (id === null) {
    toast("Everything was already as it had been, so no file had to change.");
  } else {
    toast(`Undone. ${count(restored, "item")} put back.`, {
      label: "Reverse this",
      run: () => undoEntry(id),
    });
  }
}

async function entryOf(id: number) {
  const [entry] = await request("activity", { filter: "all", search: "", before: id + 1, limit: 1 });
  return entry;
}

function ownUpTo(current: Shortfall) {
  shortfall.current = current;
  go("activity");
}
