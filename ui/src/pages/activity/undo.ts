import type { UndoReport } from "../../lib/api.gen";
import { request } from "../../lib/backend";
import { count } from "../../lib/format";
import { messages, toast } from "../../lib/messages.svelte";

export async function undo(id: number) {
  announce(await request("undo", { id }));
}

export async function undoSince(time: number) {
  announce(await request("undo_since", { time }));
}

function announce({ id, restored, conflicts }: UndoReport) {
  if (conflicts.length > 0) {
    messages.report = { title: "Some things had changed since", lines: conflicts };
  } else if (id === null) {
    toast("There was nothing to undo.");
  } else {
    toast(`Undone. ${count(restored, "item")} put back.`, { label: "Reverse this", run: () => undo(id) });
  }
}
