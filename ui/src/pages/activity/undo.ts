import type { Activity, UndoReport } from "../../lib/api.gen";
import { request } from "../../lib/backend";
import { count } from "../../lib/format";
import { toast } from "../../lib/messages.svelte";
import { go } from "../../lib/navigation.svelte";
import { shortfall } from "./shortfall.svelte";

export async function undoEntry(id: number) {
  await announce(await request("undo", { id }));
}

export async function undoSince(time: number) {
  await announce(await request("undo_since", { time }));
}

async function entryOf(id: number): Promise<Activity | undefined> {
  const [entry] = await request("activity", { filter: "all", search: "", before: id + 1, limit: 1 });
  return entry;
}

async function announce(report: UndoReport) {
  const { id, undone, restored, conflicts } = report;
  const entry = id === null ? undefined : await entryOf(id);
  const whole = undone.length > 0 && conflicts.length === 0 && (entry?.outcome ?? "done") === "done";

  shortfall.current = whole ? undefined : { report, entry };
  if (!whole) {
    go("activity");
  } else if (id === null) {
    toast("Everything was already as it had been, so no file had to change.");
  } else {
    toast(`Undone. ${count(restored, "item")} put back.`, {
      label: "Reverse this",
      run: () => undoEntry(id),
    });
  }
}
