import type { Act, Effect } from "../../lib/api.gen";
import { bytes } from "../../lib/format";

const VERBS: Record<Act, [does: string, did: string]> = {
  read: ["read", "Read"],
  list: ["list", "Listed"],
  search: ["search", "Searched"],
  check: ["look up", "Looked up"],
  total: ["add up", "Added up"],
  fetch: ["open", "Opened"],
  ask: ["ask", "Asked"],
  create: ["create", "Created"],
  copy: ["copy", "Copied"],
  pack: ["pack into", "Packed into"],
  unpack: ["unpack", "Unpacked"],
  replace: ["replace", "Replaced"],
  edit: ["edit", "Edited"],
  append: ["add to", "Added to"],
  move: ["move", "Moved"],
  delete: ["delete", "Deleted"],
  restore: ["put back", "Put back"],
  touch: ["set the date of", "Set the date of"],
  change: ["change", "Changed"],
  undo: ["undo", "Undid"],
};

/** Goes before the item: "Replaced", "Would move", "Could not read the folder". */
export function verbOf({ act, state, is_folder, is_part, problem }: Effect) {
  if (act === "search" && is_part) return "Found";
  const [does, did] = VERBS[act];
  const verb = {
    done: did,
    planned: problem ? `Could not ${does}` : `Would ${does}`,
    refused: `Not allowed to ${does}`,
    failed: `Could not ${does}`,
  }[state];
  return is_folder ? `${verb} the folder` : verb;
}

/** A move or a copy is told from where it began. */
export function placesOf({ act, path, from, subject }: Effect): { item: string; journey?: string } {
  if (from === null) return { item: path || (subject ?? "") };
  if (act === "move" || act === "copy") return { item: from, journey: `to ${path}` };
  return { item: path, journey: `from ${from}` };
}

export function sizesOf({ act, before, after }: Effect) {
  if (before !== null && after !== null && (before !== after || act === "replace")) {
    return `${bytes(before)} before, ${bytes(after)} after`;
  }
  const size = before ?? after;
  return size === null ? undefined : bytes(size);
}
