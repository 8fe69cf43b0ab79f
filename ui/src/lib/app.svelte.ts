/** What several pages show at once. */
import type { Preferences } from "./api.gen";
import { request } from "./backend";
import { Live } from "./live.svelte";

function lasting<T>(create: () => T): T {
  let created!: T;
  $effect.root(() => void (created = create()));
  return created;
}

export const app = lasting(() => ({
  status: new Live(["status", "settings", "assistants"], () => request("status")),
  preferences: new Live(["settings"], () => request("preferences")),
  folders: new Live(["settings"], () => request("folders")),
  assistants: new Live(["assistants", "settings"], () => request("assistants")),
}));

let saving: Promise<unknown> = Promise.resolve();

/** Preferences are saved whole, so changes take turns and each starts from the latest. */
export function savePreferences(changes: Partial<Preferences>) {
  const save = async () =>
    request("set_preferences", { preferences: { ...(await request("preferences")), ...changes } });
  saving = saving.then(save, save);
  return saving;
}
