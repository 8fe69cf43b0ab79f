import type { Access, Folder, Leftover, Problem, RemovedFolder } from "../../lib/api.gen";
import { asProblem, inTurn, request, shell } from "../../lib/backend";
import { list } from "../../lib/format";
import { choose, confirm, messages, toast, withdraw } from "../../lib/messages.svelte";
import { fileName, isInside } from "../../lib/text";

export const ACCESS: Record<Access, string> = {
  read_only: "Look only",
  ask: "Ask first",
  read_write: "Can change",
};

/** Null if the person thinks better of it. */
async function add(path: string, access: Access): Promise<Folder | null> {
  try {
    return await request("add_folder", { path, access, confirmed: false });
  } catch (error) {
    const { code, message } = asProblem(error);
    if (code !== "ERR_FOLDER_TOO_BROAD") throw error;
    const confirmed = await confirm({
      title: "Share this much?",
      text: message,
      yes: "Share it all",
      danger: true,
    });
    return confirmed ? request("add_folder", { path, access, confirmed }) : null;
  }
}

/** One that cannot be shared does not hold up the others. */
export async function share(paths: string[], lookOnly: string[] = []) {
  const remarks: string[] = [];
  const failures: Problem[] = [];
  for (const path of paths) {
    const wanted = lookOnly.includes(path) ? "read_only" : "read_write";
    try {
      const folder = await add(path, wanted);
      if (!folder) continue;
      // It may say that this folder is not shared, and offer the access it used to have.
      if (!messages.toast?.failure) withdraw(messages.toast);
      if (folder.access !== "read_write" || folder.access !== wanted) {
        remarks.push(`${folder.name} is shared as ${ACCESS[folder.access]}.`);
      }
    } catch (error) {
      failures.push(asProblem(error));
    }
  }
  const [failure] = failures;
  if (failure) {
    const sentences = [...failures.map(({ message }) => message), ...remarks];
    throw Object.assign(new Error(sentences.join(" ")), { remedy: failure.remedy });
  }
  if (remarks.length > 0) toast(remarks.join(" "));
}

export async function pickAndShare() {
  await share(await shell.pickFolders());
}

function announceRemoval(removed: RemovedFolder, shared: Folder[]) {
  const { path, hidden_by } = removed;
  const name = fileName(path);
  const [outer] = shared
    .filter((folder) => isInside(path, folder.path))
    .sort((one, other) => other.path.length - one.path.length);
  const inner = shared.filter((folder) => isInside(folder.path, path)).map((folder) => folder.name);
  const say = (text: string, label = "Share again") =>
    toast(text, { label, run: () => request("share_again", { folder: removed }) });

  if (hidden_by !== null) say(`${name} is now hidden from assistants.`);
  else if (outer) say(`${name} is still shared, as part of ${outer.name}: ${ACCESS[outer.access]}.`, "Undo");
  else if (inner.length > 0) say(`${name} is no longer shared, except for ${list(inner)} inside it.`);
  else say(`${name} is no longer shared.`);
}

function remove(path: string, leftover: Leftover | null) {
  return inTurn(async (send) => {
    const removed = await send("remove_folder", { path, leftover });
    announceRemoval(removed, (await send("folders")).shared);
  });
}

export async function stopSharing(path: string) {
  try {
    await remove(path, null);
  } catch (error) {
    const { code, message } = asProblem(error);
    if (code !== "ERR_STILL_SHARED") throw error;
    const choice = await choose({
      title: `Hide ${fileName(path)} from assistants?`,
      text: message,
      yes: "Hide it",
      other: "Follow the outer folder",
    });
    if (choice !== "cancel") await remove(path, choice === "yes" ? "hide" : "inherit");
  }
}
