<!-- @component What one call touched, with the ways to look back and go back. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Reveal from "../../components/Reveal.svelte";
  import type { Act, Activity, Effect } from "../../lib/api.gen";
  import { History } from "../../lib/icons";
  import { fileName, shown } from "../../lib/text";
  import CompareDialog from "./CompareDialog.svelte";
  import EntryEffects from "./EntryEffects.svelte";
  import UndoSinceDialog from "./UndoSinceDialog.svelte";
  import VersionsDialog from "./VersionsDialog.svelte";

  const { entry, search }: { entry: Activity; search: string } = $props();

  const KEEPS_CONTENTS: Act[] = ["move", "touch"];
  /** Pictures, sound, film and archives, which have no lines to compare. */
  const WORDLESS = /\.(jpe?g|png|gif|webp|heic|tiff?|bmp|mp[34]|m4a|wav|mov|zip|tar|t?gz)$/i;

  const hasSavedCopies = $derived(entry.undo === "available" || entry.undo === "undone");

  let comparing = $state.raw<{ path: string; step: number }>();
  let versionsOf = $state<string>();
  let undoingSince = $state(false);
</script>

{#snippet tools({ act, state, path, step, is_folder, before, after }: Effect)}
  {const name = $derived(shown(fileName(path)))}
  {#if hasSavedCopies && step !== null && !is_folder && !KEEPS_CONTENTS.includes(act)}
    {#if (before || after) && !WORDLESS.test(path)}
      <Button kind="link" label="Before and after: {name}" onclick={() => (comparing = { path, step })}>
        Before and after
      </Button>
    {/if}
    <Button
      kind="quiet"
      icon={History}
      label="Earlier versions of {name}"
      onclick={() => (versionsOf = path)}
    />
  {/if}
  {#if path && state === "done" && act !== "delete" && act !== "undo"}<Reveal {path} />{/if}
{/snippet}

<EntryEffects id={entry.id} {search} {tools} />

{#if entry.undo === "expired"}
  <p class="soft">The saved copies have been cleared, so this can no longer be undone.</p>
{:else if entry.undo === "available"}
  <p class="end">
    <Button kind="link" onclick={() => (undoingSince = true)}>Undo this and everything after…</Button>
  </p>
{/if}

{#if comparing}<CompareDialog {...comparing} onclose={() => (comparing = undefined)} />{/if}
{#if versionsOf}<VersionsDialog path={versionsOf} onclose={() => (versionsOf = undefined)} />{/if}
{#if undoingSince}<UndoSinceDialog since={entry.time} onclose={() => (undoingSince = false)} />{/if}

<style>
  .end {
    text-align: right;
  }
</style>
