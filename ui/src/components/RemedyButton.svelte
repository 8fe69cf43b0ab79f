<!-- @component The button that does something about a problem. -->
<script lang="ts">
  import type { Remedy } from "../lib/api.gen";
  import { app } from "../lib/app.svelte";
  import { request, shell } from "../lib/backend";
  import { go } from "../lib/navigation.svelte";
  import { undoEntry } from "../pages/activity/undo";
  import { askForPassword } from "../pages/cache/passwords.svelte";
  import { pickAndShare, stopSharing } from "../pages/folders/sharing";
  import { moveToFreePort, repairHistory, resetSettings } from "../pages/settings/repairs";
  import Button from "./Button.svelte";

  interface Props {
    remedy: Remedy;
    /** Called after the button's work, unless that failed. */
    ondone?: () => unknown;
  }

  const { remedy, ondone }: Props = $props();

  function offerFor(remedy: Remedy): [label: string, run: () => unknown] {
    switch (remedy.type) {
      case "resume":
        return ["Resume", () => request("set_paused", { paused: false })];
      case "open_folders":
        return ["Go to Folders", () => go("folders")];
      case "open_assistants":
        return ["Go to Assistants", () => go("assistants")];
      case "open_settings":
        return ["Go to Settings", () => go("settings")];
      case "open_privacy_settings":
        return ["Open System Settings", shell.openPrivacySettings];
      case "choose_folder":
        return ["Share a folder…", pickAndShare];
      case "stop_sharing":
        return ["Stop sharing it", () => stopSharing(remedy.path)];
      case "repair":
        return ["Repair", () => request("connect", { id: remedy.id, hooks: null })];
      case "let_in":
        return ["Let it in", () => request("let_in", { name: remedy.name, let_in: true })];
      case "enter_password":
        return ["Enter the password…", () => askForPassword(remedy.path)];
      case "reveal":
        return ["Show in its folder", () => shell.reveal(remedy.path)];
      case "undo_first":
        return ["Undo that first", () => undoEntry(remedy.id)];
      case "reset_settings":
        return ["Reset settings…", resetSettings];
      case "repair_history":
        return ["Mend the record", repairHistory];
      case "use_free_port":
        return ["Use a free port", moveToFreePort];
    }
  }

  const [label, run] = $derived(offerFor(remedy));

  // A line of Activity keeps its remedy long after the cause has gone.
  const needless = $derived(
    remedy.type === "let_in"
      ? app.assistants.value?.by_hand.some(({ name, let_in }) => let_in && name === remedy.name)
      : remedy.type === "resume" && app.status.value?.paused === false,
  );

  async function apply() {
    // The work may take this button off the page, and its props with it.
    const done = ondone;
    await run();
    await done?.();
  }
</script>

{#if !needless}<Button onclick={apply}>{label}</Button>{/if}
