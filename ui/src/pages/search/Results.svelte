<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import type { SearchHit } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { count, number } from "../../lib/format";
  import { Search } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { shown } from "../../lib/text";
  import FoundFile from "./FoundFile.svelte";
  import { narrows, optionsOf, type Narrowing } from "./narrowing";

  const { query, narrowing }: { query: string; narrowing: Narrowing } = $props();

  const PASSAGES_AT_A_TIME = 40;

  /** "Show more" raises it, and another search starts again from the first page. */
  let page = $derived({ query, narrowing, limit: PASSAGES_AT_A_TIME });

  const results = new Live(["index", "settings"], () =>
    request("search", { query: page.query, options: optionsOf(page.narrowing, page.limit) }),
  );

  /** Each file once, in the order of its best passage. */
  function byFile(hits: SearchHit[]) {
    return hits
      .filter((hit, index) => hits.findIndex(({ path }) => path === hit.path) === index)
      .map(({ path, modified }) => ({ path, modified, passages: hits.filter((hit) => hit.path === path) }));
  }

  const files = $derived(byFile(results.value?.hits ?? []));
  const total = $derived(results.value?.has_more ? results.value.files : files.length);
  const tally = $derived(
    `${count(total, "file")} found${total > files.length ? `, of which the best ${number(files.length)} are shown` : ""}`,
  );
</script>

<p class={total === 0 ? "unseen" : "soft"} role="status">{results.value ? tally : ""}</p>
<Loaded from={results}>
  {#snippet children({ notes, remarks, has_more, cut_short })}
    <div class="stack">
      {#if notes.length > remarks}
        <details open={files.length === 0}>
          <summary>Not everything could be searched</summary>
          <ul class="soft">
            {#each notes.slice(remarks) as note, index (index)}<li>{shown(note)}</li>{/each}
          </ul>
        </details>
      {/if}
      {#if remarks > 0}
        <Notice tone="plain">{shown(notes.slice(0, remarks).join(" "))}</Notice>
      {/if}
      {#if files.length === 0}
        <Empty
          icon={Search}
          tone="plain"
          title="Nothing found"
          text={narrows(narrowing)
            ? "Try other words, or any kind, folder and time."
            : "Try fewer words, or other ones."}
        />
      {:else}
        <ol class="card divided" aria-label="Files found">
          {#each files as file (file.path)}<FoundFile
              {...file}
              hasMore={cut_short?.includes(file.path) ?? false}
            />{/each}
        </ol>
      {/if}
      {#if has_more}
        <p class="more">
          <Button onclick={() => (page = { ...page, limit: page.limit + PASSAGES_AT_A_TIME })}>
            Show more
          </Button>
        </p>
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  ul {
    margin-top: 6px;
    padding-left: 28px;
    list-style: disc;
    overflow-wrap: anywhere;
  }
  .more {
    text-align: center;
  }
</style>
