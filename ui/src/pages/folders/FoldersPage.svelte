<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Page from "../../components/Page.svelte";
  import type { SuggestedFolder } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { FolderPlus, Plus } from "../../lib/icons";
  import FolderDrop from "./FolderDrop.svelte";
  import FolderList from "./FolderList.svelte";
  import HiddenFiles from "./HiddenFiles.svelte";
  import { ACCESS, pickAndShare, share } from "./sharing";
</script>

{#snippet suggestions(folders: SuggestedFolder[])}
  {#each folders.filter((folder) => !folder.shared) as { path, name } (path)}
    <Button icon={Plus} label="Share {name}" onclick={() => share([path])}>{name}</Button>
  {/each}
{/snippet}

<Page title="Folders" lead="Assistants can reach these folders, and nothing else.">
  {#snippet actions()}
    <Button kind="primary" icon={FolderPlus} onclick={pickAndShare}>Share a folder…</Button>
  {/snippet}

  <Loaded from={app.folders}>
    {#snippet children({ shared, suggested })}
      {#if shared.length === 0}
        <Empty
          icon={FolderPlus}
          title="Choose a folder to share"
          text="Pick one, or drop any folder on this window. You can stop sharing it at any time."
        >
          {@render suggestions(suggested)}
        </Empty>
      {:else}
        <div class="stack">
          <FolderList folders={shared} />
          <div class="cluster">
            {@render suggestions(suggested)}
            <p class="soft">Drop a folder on this window to share it.</p>
          </div>
        </div>
        <dl class="soft">
          <div>
            <dt>{ACCESS.read_only}</dt>
            <dd>Nothing can be changed.</dd>
          </div>
          <div>
            <dt>{ACCESS.ask}</dt>
            <dd>Changes wait for your yes.</dd>
          </div>
          <div>
            <dt>{ACCESS.read_write}</dt>
            <dd>You can undo any change.</dd>
          </div>
        </dl>
      {/if}
      <HiddenFiles />
    {/snippet}
  </Loaded>
</Page>

<FolderDrop />

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 16px;
    padding: 12px 16px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
  dt {
    color: var(--ink);
    font-weight: 500;
  }
</style>
