/** Mending what Porchlight keeps for itself. */
import { request } from "../../lib/backend";
import { count } from "../../lib/format";
import { confirm, messages, toast } from "../../lib/messages.svelte";

export async function resetSettings() {
  const agreed = await confirm({
    title: "Start with fresh settings?",
    text: "The damaged settings are set aside and you choose your folders again. Hidden names stay hidden, a pause goes on, and disconnected assistants stay out. Your files and activity stay as they are.",
    yes: "Start afresh",
  });
  if (agreed) await request("reset_settings");
}

export async function repairHistory() {
  const { entries, unlisted_copies, copies_folder, set_aside } = await request("repair_history");
  const lines = [
    entries > 0
      ? `${count(entries, "line")} of Activity could be saved. Anything that is missing there can no longer be undone from this window.`
      : "Nothing in Activity could be saved, so earlier changes can no longer be undone from this window.",
  ];
  if (unlisted_copies > 0) {
    lines.push(
      `Activity no longer lists ${count(unlisted_copies, "saved copy", "saved copies")} of your files. For as long as earlier versions are kept, look in ${copies_folder}`,
    );
  }
  lines.push(`Your own files were not touched. The damaged record is now at ${set_aside}`);
  const remedy = unlisted_copies > 0 ? ({ type: "reveal", path: copies_folder } as const) : undefined;
  messages.report = { title: "Changes are being recorded again", lines, remedy };
}

export async function moveToFreePort() {
  const port = await request("use_free_port");
  toast(`Porchlight now uses port ${port}. Give your other programs the new address, from Settings.`);
}
