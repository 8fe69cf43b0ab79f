<script lang="ts">
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import type { SearchHit } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { count } from "../../lib/format";
  import { Search } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { shown } from "../../lib/text";
  import FoundFile from "./FoundFile.svelte";

  const { query }: { query: string } = $props();

  const results = new Live(["index", "settings"], () => request("search", { query }));

  /** Each file once, in the order of its best passage. */
  function byFile(hits: SearchHit[]) {
    return hits
      .filter((hit, index) => hits.findIndex(({ path }) => path === hit.path) === index)
      .map(({ path, modified }) => ({ path, modified, passages: hits.filter((hit) => hit.path === path) }));
  }

  const files = $derived(byFile(results.value?.hits ?? []));
</script>

<p class="unseen" role="status">{results.value ? `${count(files.length, "file")} found` : ""}</p>
<Loaded from={results}>
  {#snippet children({ notes })}
    <div class="stack">
      {#if notes.length > 0}
        <Notice tone="plain">
          {#each notes as note, index (index)}<span>{shown(note)}</span>{/each}
        </Notice>
      {/if}
      {#if files.length === 0}
        <Empty icon={Search} tone="plain" title="Nothing found" text="Try fewer words, or other ones." />
      {:else}
        <ol class="card divided" aria-label="Files found">
          {#each files as file (file.path)}<FoundFile {...file} />{/each}
        </ol>
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  span {
    display: block;
  }
</style>
