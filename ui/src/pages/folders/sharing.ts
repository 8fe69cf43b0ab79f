import type { Access } from "../../lib/api.gen";
import { app } from "../../lib/app.svelte";
import { asProblem, request, shell } from "../../lib/backend";
import { confirm } from "../../lib/messages.svelte";

export const ACCESS: Record<Access, string> = {
  read_only: "Look only",
  ask: "Ask first",
  read_write: "Can change",
};

async function shareOne(path: string) {
  // Choosing a folder a second time must not widen what it allows.
  const access = app.folders.value?.shared.find((folder) => folder.path === path)?.access ?? "read_write";
  try {
    await request("share_folder", { path, access, confirmed: false });
  } catch (error) {
    const { code, message } = asProblem(error);
    if (code !== "ERR_FOLDER_TOO_BROAD") throw error;
    const confirmed = await confirm({
      title: "Share this much?",
      text: message,
      yes: "Share it all",
      danger: true,
    });
    if (confirmed) await request("share_folder", { path, access, confirmed });
  }
}

/** One that cannot be shared does not hold up the others. */
export async function share(paths: string[]) {
  const failures: string[] = [];
  for (const path of paths) {
    await shareOne(path).catch((error: unknown) => failures.push(asProblem(error).message));
  }
  if (failures.length > 0) throw new Error(failures.join(" "));
}

export async function pickAndShare() {
  await share(await shell.pickFolders());
}

export async function stopSharing(path: string) {
  await request("remove_folder", { path, leftover: null });
}
