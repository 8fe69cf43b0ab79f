<script lang="ts">
  import Loaded from "../../components/Loaded.svelte";
  import Tile from "../../components/Tile.svelte";
  import { Action } from "../../lib/action.svelte";
  import type { SuggestedFolder } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { Check, Download, FileText, Folder, Monitor, Plus, type Icon } from "../../lib/icons";
  import FolderDrop from "../folders/FolderDrop.svelte";
  import FolderList from "../folders/FolderList.svelte";
  import { pickAndShare, share, stopSharing } from "../folders/sharing";
  import Step from "./Step.svelte";

  const ICONS: Record<string, Icon> = { Documents: FileText, Desktop: Monitor, Downloads: Download };

  const action = new Action();

  const toggle = ({ path, shared }: SuggestedFolder) => (shared ? stopSharing(path) : share([path]));

  /** The second half of a double click would take back the first. */
  function once(click: MouseEvent, work: () => unknown) {
    if (click.detail <= 1) void action.run(work);
  }
</script>

<Step
  title="Welcome to Porchlight"
  lead="Choose where your assistant may work. It sees nothing else, you see all it does, and you can undo any change."
>
  <Loaded from={app.folders}>
    {#snippet children({ shared, suggested })}
      <div class="choices">
        {#each suggested as folder (folder.path)}
          <button
            class="card"
            aria-pressed={folder.shared}
            onclick={(click) => once(click, () => toggle(folder))}
          >
            <Tile icon={folder.shared ? Check : (ICONS[folder.name] ?? Folder)} tone="warm" />
            {folder.name}
          </button>
        {/each}
        <button class="card other" onclick={(click) => once(click, pickAndShare)}>
          <Tile icon={Plus} />
          Another folder…
        </button>
      </div>
      {#if shared.length > 0}
        <FolderList folders={shared} />
      {:else}
        <p class="soft">Or drop any folder on this window.</p>
      {/if}
    {/snippet}
  </Loaded>
</Step>

<FolderDrop />

<style>
  .choices {
    display: flex;
    justify-content: center;
    gap: 12px;
  }
  button {
    display: grid;
    flex: 0 1 136px;
    justify-items: center;
    gap: 10px;
    padding: 20px 4px 16px;
    font-weight: 500;
    transition: box-shadow 0.15s;
  }
  button:hover,
  [aria-pressed="true"] {
    border-color: var(--lamp-edge);
  }
  [aria-pressed="true"] {
    box-shadow:
      0 0 0 1px var(--lamp-edge),
      0 4px 22px var(--glow);
  }
  .other {
    border-style: dashed;
    border-color: var(--line-strong);
    background: none;
    box-shadow: none;
  }
  p {
    text-align: center;
  }
</style>
