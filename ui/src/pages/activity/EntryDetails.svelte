<!-- @component What one call touched, with the ways to look back and go back. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Reveal from "../../components/Reveal.svelte";
  import type { Activity, ChangeKind, FileChange } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { number } from "../../lib/format";
  import { History } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { fileName, shown } from "../../lib/text";
  import CompareDialog from "./CompareDialog.svelte";
  import UndoSinceDialog from "./UndoSinceDialog.svelte";
  import VersionsDialog from "./VersionsDialog.svelte";

  const { entry }: { entry: Activity } = $props();

  const KINDS: Record<ChangeKind, { word: string; comparable: boolean }> = {
    created: { word: "Created", comparable: true },
    edited: { word: "Edited", comparable: true },
    moved: { word: "Moved", comparable: false },
    deleted: { word: "Deleted", comparable: true },
    restored: { word: "Put back", comparable: true },
    touched: { word: "New date", comparable: false },
  };
  const FIRST_FEW = 8;

  const id = $derived(entry.id);
  const saved = $derived(entry.undo === "available" || entry.undo === "undone");
  const changed = new Live(["activity"], async () =>
    saved ? request("file_changes", { id }) : { changes: [], total: 0 },
  );

  let showingAll = $state(false);
  let comparing = $state.raw<FileChange>();
  let versionsOf = $state<string>();
  let undoingSince = $state(false);
</script>

<Loaded small from={changed}>
  {#snippet children({ changes, total })}
    {const listed = $derived(showingAll ? changes : changes.slice(0, FIRST_FEW))}
    <ul class="files divided">
      {#each listed as change, index (index)}
        {const name = $derived(shown(fileName(change.path)))}
        <li>
          <p class="grow">
            <span class="kind">{KINDS[change.kind].word}</span>
            <span title={change.path}>{shown(change.path)}</span>
            {#if change.from}<br /><span class="soft">from {shown(change.from)}</span>{/if}
          </p>
          {#if KINDS[change.kind].comparable}
            <Button kind="link" label="Before and after: {name}" onclick={() => (comparing = change)}>
              Before and after
            </Button>
            <Button
              kind="quiet"
              icon={History}
              label="Earlier versions of {name}"
              onclick={() => (versionsOf = change.path)}
            />
          {/if}
          {#if change.kind !== "deleted"}<Reveal path={change.path} />{/if}
        </li>
      {:else}
        {#each entry.paths as path, index (index)}
          <li>
            <p class="grow" title={path}>{shown(path)}</p>
            <Reveal {path} />
          </li>
        {/each}
      {/each}
      {#if total > listed.length}
        <li>
          <p class="grow soft">And {number(total - listed.length)} more</p>
          {#if !showingAll}<Button kind="link" onclick={() => (showingAll = true)}>Show more</Button>{/if}
        </li>
      {/if}
    </ul>
  {/snippet}
</Loaded>

<div class="row">
  <p class="grow soft">
    {#if entry.undo === "expired"}The saved copies have been cleared, so this can no longer be undone.{/if}
    Tool used: <code>{entry.tool}</code>
  </p>
  {#if entry.undo === "available"}
    <Button kind="link" onclick={() => (undoingSince = true)}>Undo this and everything after…</Button>
  {/if}
</div>

{#if comparing}<CompareDialog change={comparing} onclose={() => (comparing = undefined)} />{/if}
{#if versionsOf}<VersionsDialog path={versionsOf} onclose={() => (versionsOf = undefined)} />{/if}
{#if undoingSince}<UndoSinceDialog since={entry.time} onclose={() => (undoingSince = false)} />{/if}

<style>
  .files {
    border-radius: var(--radius-small);
    background: var(--sunken);
    font-size: 13px;
  }
  li {
    display: flex;
    align-items: center;
    min-height: 38px;
    padding: 3px 4px 3px 12px;
  }
  li p {
    padding: 4px 8px 4px 0;
  }
  .kind {
    margin-right: 4px;
    font-weight: 600;
  }
</style>
