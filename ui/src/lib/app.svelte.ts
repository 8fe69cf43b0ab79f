/** What several pages show at once. */
import type { Preferences } from "./api.gen";
import { inTurn, request } from "./backend";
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

/** Preferences are saved whole, so each change starts from the latest. */
export function savePreferences(
  changes: Partial<Preferences> | ((saved: Preferences) => Partial<Preferences>),
) {
  return inTurn(async (send) => {
    const saved = await send("preferences");
    const changed = typeof changes === "function" ? changes(saved) : changes;
    await send("set_preferences", { preferences: { ...saved, ...changed } });
  });
}
