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
  copy: ["copy to", "Copied to"],
  pack: ["pack into", "Packed into"],
  unpack: ["unpack", "Unpacked"],
  replace: ["replace", "Replaced"],
  edit: ["edit", "Edited"],
  append: ["add to", "Added to"],
  move: ["move to", "Moved to"],
  delete: ["delete", "Deleted"],
  restore: ["put back", "Put back"],
  touch: ["set the date of", "Set the date of"],
  change: ["change", "Changed"],
  undo: ["undo", "Undid"],
};

/** Goes before the item's path: "Replaced", "Would move to", "Could not read the folder". */
export function verbOf({ act, state, from, is_folder }: Effect) {
  const [does, did] = VERBS[act];
  const verb = {
    done: did,
    planned: `Would ${does}`,
    refused: `Not allowed to ${does}`,
    failed: `Could not ${does}`,
  }[state];
  // Without a `from`, the path is the item itself and not where it went.
  if (act === "move" || act === "copy") return from === null ? verb.replace(/ to$/, "") : verb;
  return is_folder ? `${verb} the folder` : verb;
}

export function sizesOf({ act, before, after }: Effect) {
  if (before !== null && after !== null && (before !== after || act === "replace")) {
    return `${bytes(before)} before, ${bytes(after)} after`;
  }
  const size = before ?? after;
  return size === null ? undefined : bytes(size);
}
