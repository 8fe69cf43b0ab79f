import type { Preferences, UndoLoss } from "../../lib/api.gen";
import { inTurn } from "../../lib/backend";
import { bytes, count, list } from "../../lib/format";
import { confirm } from "../../lib/messages.svelte";

type Limit = Partial<Pick<Preferences, "undo_days" | "undo_budget_bytes">>;

const copiesIn = (loss: UndoLoss) => loss.earlier_versions + loss.deleted_items;

/** Resolves to whether it was saved. A lower limit first asks about what it would delete. */
export async function setUndoLimit(limit: Limit, agreed?: UndoLoss): Promise<boolean> {
  const loss = await saveUnlessMoreIsLost(limit, agreed);
  if (!loss) return true;
  // More can fall due while the question is open, and a yes covers only what was shown.
  return (await confirmLoss(loss)) && setUndoLimit(limit, loss);
}

function saveUnlessMoreIsLost(limit: Limit, agreed?: UndoLoss): Promise<UndoLoss | null> {
  return inTurn(async (send) => {
    const saved = await send("preferences");
    const preferences = { ...saved, ...limit };
    const { undo_days: days, undo_budget_bytes: budget_bytes } = preferences;
    if (days < saved.undo_days || budget_bytes < saved.undo_budget_bytes) {
      const loss = await send("undo_loss", { days, budget_bytes });
      if (copiesIn(loss) > (agreed ? copiesIn(agreed) : 0) || loss.changes > (agreed?.changes ?? 0))
        return loss;
    }
    await send("set_preferences", { preferences });
    return null;
  });
}

function confirmLoss(loss: UndoLoss) {
  const { earlier_versions, deleted_items, changes, paths } = loss;
  const copies = [
    earlier_versions > 0 && count(earlier_versions, "earlier version"),
    deleted_items > 0 && `the only copy of ${count(deleted_items, "deleted item")}`,
  ].filter((part) => part !== false);
  const sentences = [
    copies.length > 0 && `This removes ${list(copies)}, ${bytes(loss.bytes)} in all.`,
    changes > 0 && `${count(changes, "change")} could no longer be undone.`,
    paths.length > 0 && (copiesIn(loss) > paths.length ? "The files include:" : "The files are:"),
  ].filter((sentence) => sentence !== false);
  return confirm({
    title: copies.length > 0 ? "Remove saved copies for good?" : "Give up undoing older changes?",
    text: sentences.join(" "),
    items: paths.length > 0 ? paths : undefined,
    yes: "Remove for good",
    danger: true,
  });
}
