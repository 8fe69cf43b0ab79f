<!-- @component A file that matches, with the passages in which it does. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Marked from "../../components/Marked.svelte";
  import Reveal from "../../components/Reveal.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { SearchHit } from "../../lib/api.gen";
  import { shell } from "../../lib/backend";
  import { day } from "../../lib/format";
  import { lookOf } from "../../lib/looks";
  import { fileName, folderOf, shown, undisguised } from "../../lib/text";

  interface Props {
    path: string;
    modified: number;
    passages: SearchHit[];
    /** Further passages match, and are not shown. */
    hasMore: boolean;
  }

  const { path, modified, passages, hasMore }: Props = $props();

  const name = $derived(shown(fileName(path)));
</script>

<li class="padded stack">
  <div class="row">
    <Tile {...lookOf(path)} />
    <p class="grow" title={path}>
      <strong class="one-line">{name}</strong>
      <span class="soft one-line">{shown(folderOf(path))} · {day(modified)}</span>
    </p>
    <div class="tools">
      <Button kind="link" label="Open {name}" onclick={() => shell.openOriginal(path)}>Open</Button>
      <Reveal {path} />
    </div>
  </div>
  {#each passages.filter(({ snippet }) => snippet.length > 0) as { place, snippet }, index (index)}
    <blockquote>
      {#if place}<span class="soft one-line">{undisguised(place)}</span>{/if}
      <Marked parts={snippet} />
    </blockquote>
  {/each}
  {#if hasMore}<p class="soft further">There are more matches in this file.</p>{/if}
</li>

<style>
  .tools {
    display: flex;
    align-items: center;
    margin-right: -8px;
  }
  .further {
    margin-left: 62px;
  }
  blockquote {
    margin: 0 0 0 48px;
    padding-left: 12px;
    border-left: 2px solid var(--line-strong);
  }
  blockquote :global(mark) {
    border-radius: 3px;
    background: var(--accent-wash);
    box-shadow: 0 0 0 2px var(--accent-wash);
    color: var(--accent);
    font-weight: 600;
  }
</style>
