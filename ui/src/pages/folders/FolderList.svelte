<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Notice from "../../components/Notice.svelte";
  import Reveal from "../../components/Reveal.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { Folder, FolderState } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { request, shell } from "../../lib/backend";
  import { Folder as FolderIcon, FolderX, X } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import { ACCESS, stopSharing } from "./sharing";

  const { folders }: { folders: Folder[] } = $props();

  const TROUBLE: Record<Exclude<FolderState, "ready">, string> = {
    unavailable:
      "This folder cannot be found. If it is on a disk or a network, connect that and it comes back by itself.",
    blocked_by_macos:
      "macOS is keeping Porchlight out. Allow it under Privacy & Security, in Files and Folders.",
    denied: "Your account may not open this folder. Change its permissions, or share another.",
  };
</script>

<ul class="card divided" aria-label="Shared folders">
  {#each folders as folder (folder.path)}
    {const name = $derived(shown(folder.name))}
    {const ready = $derived(folder.state === "ready")}
    <li class="padded stack">
      <div class="line row">
        <div class="named row">
          <Tile icon={ready ? FolderIcon : FolderX} tone={ready ? "warm" : "bad"} />
          <p class="grow">
            <strong>{name}</strong>
            <span class="soft one-line" title={folder.path}>{shown(folder.path)}</span>
          </p>
        </div>
        <div class="controls">
          <Segmented
            label="What assistants may do in {name}"
            options={ACCESS}
            value={folder.access}
            onchange={(access) => request("set_access", { path: folder.path, access })}
          />
          <Reveal path={folder.path} />
          <Button
            kind="quiet"
            icon={X}
            label="Stop sharing {name}"
            onclick={() => stopSharing(folder.path)}
          />
        </div>
      </div>
      {#if folder.state !== "ready"}
        <Notice tone="bad">
          {TROUBLE[folder.state]}
          {#snippet actions()}
            {#if folder.state === "blocked_by_macos"}
              <Button onclick={shell.openPrivacySettings}>Open System Settings</Button>
            {:else}
              <Button onclick={app.folders.refresh}>Check again</Button>
            {/if}
          {/snippet}
        </Notice>
      {/if}
    </li>
  {/each}
</ul>

<style>
  /* The controls go under the name rather than squeeze it. */
  .line {
    flex-wrap: wrap;
    row-gap: 8px;
  }
  .named {
    flex: 1 1 auto;
    min-width: 180px;
  }
  /* The path is cut to the room that is left, and asks for none. */
  .one-line {
    width: 0;
    min-width: 100%;
  }
  strong {
    overflow-wrap: anywhere;
  }
  .controls {
    display: flex;
    margin: 0 -8px 0 auto;
  }
  .controls > :global(:first-child) {
    margin-right: 8px;
  }
</style>
