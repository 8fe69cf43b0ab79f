<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Page from "../../components/Page.svelte";
  import SearchField from "../../components/SearchField.svelte";
  import Select from "../../components/Select.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { CacheEntry, CacheOrder } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { request, shell, type Params } from "../../lib/backend";
  import { count, day } from "../../lib/format";
  import { BookOpenText, FileUp, Search, Trash } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { lookOf } from "../../lib/looks";
  import { confirm } from "../../lib/messages.svelte";
  import { folderOf, isWebAddress, shown } from "../../lib/text";
  import CacheLimit from "./CacheLimit.svelte";
  import Conversions from "./Conversions.svelte";
  import { factsOf, nameOf, rowIdOf } from "./entries";
  import LockedDocuments from "./LockedDocuments.svelte";
  import Totals from "./Totals.svelte";

  interface Props {
    onconvert: (paths: string[]) => Promise<void>;
    onopen: (entry: CacheEntry) => void;
  }

  const { onconvert, onopen }: Props = $props();

  const PAGE = 50;
  const ORDERS: Record<CacheOrder, string> = {
    recent: "Recently used",
    name: "By name",
    size: "Largest first",
    hits: "Most used",
  };

  let query = $state.raw<Omit<Params<"cache">, "limit">>({ search: "", order: "recent", offset: 0 });
  let scroller = $state<HTMLElement>();

  // One more than a page, to learn whether there is a next.
  const listing = new Live(["cache"], () => request("cache", { ...query, limit: PAGE + 1 }));

  function show(changes: Partial<typeof query>) {
    query = { ...query, offset: 0, ...changes };
    scroller?.scrollTo(0, 0);
  }

  async function pickAndConvert() {
    const path = await shell.pickFile();
    if (path !== null) await onconvert([path]);
  }

  async function removeAll() {
    const agreed = await confirm({
      title: "Remove all readable copies?",
      text: "Your documents are not touched. A copy is made again the next time an assistant reads one.",
      yes: "Remove all",
      danger: true,
    });
    if (agreed) await request("clear_cache");
  }
</script>

<Page title="Readable copies" lead="Your documents as plain text, kept for assistants to read." bind:scroller>
  {#snippet actions()}
    <Button icon={FileUp} onclick={pickAndConvert}>Convert a file…</Button>
  {/snippet}

  <Conversions {onopen} />
  <LockedDocuments />

  <Loaded from={listing}>
    {#snippet children(listing)}
      {#if listing.count === 0}
        <Empty
          icon={BookOpenText}
          title="No readable copies yet"
          text="When an assistant reads a PDF, a Word file or a spreadsheet, its text is kept here for next time. Drop a document on this window to try it."
        />
      {:else}
        <Totals {listing} />
        <div class="stack">
          <div class="cluster">
            <SearchField label="Search copies" value={query.search} onsearch={(search) => show({ search })} />
            <Select
              label="Sort"
              options={Object.keys(ORDERS) as CacheOrder[]}
              describe={(order) => ORDERS[order]}
              value={query.order}
              onchange={(order) => show({ order })}
            />
            <Button kind="quiet" onclick={removeAll}>Remove all…</Button>
          </div>

          {#if listing.entries.length === 0}
            <Empty icon={Search} tone="plain" title="Nothing matches" text="Try a part of the file’s name." />
          {:else}
            <ul class="card divided" aria-label="Readable copies">
              {#each listing.entries.slice(0, PAGE) as entry (entry.source)}
                <li class="pressable">
                  <button id={rowIdOf(entry)} class="row grow" onclick={() => onopen(entry)}>
                    <Tile {...lookOf(entry.source, entry.format)} />
                    <span class="grow">
                      <strong class="one-line" title={entry.source}>{nameOf(entry)}</strong>
                      <span class="soft one-line">
                        {factsOf(entry)}{isWebAddress(entry.source)
                          ? ""
                          : ` · ${shown(folderOf(entry.source))}`}
                      </span>
                    </span>
                    <span class="use soft">
                      {day(entry.last_used)}
                      {#if entry.hits > 0}<br />Reused {count(entry.hits, "time")}{/if}
                    </span>
                  </button>
                  <Button
                    kind="quiet"
                    icon={Trash}
                    label="Remove the copy of {nameOf(entry)}"
                    onclick={() => request("forget_document", { source: entry.source })}
                  />
                </li>
              {/each}
            </ul>
          {/if}

          {#if query.offset > 0 || listing.entries.length > PAGE}
            <div class="pager cluster">
              <Button disabled={query.offset === 0} onclick={() => show({ offset: query.offset - PAGE })}>
                Previous
              </Button>
              <span class="soft">Page {query.offset / PAGE + 1}</span>
              <Button
                disabled={listing.entries.length <= PAGE}
                onclick={() => show({ offset: query.offset + PAGE })}
              >
                Next
              </Button>
            </div>
          {/if}
        </div>
        {#if app.preferences.value}
          <div class="card">
            <h2 class="unseen">Storage</h2>
            <CacheLimit limit={app.preferences.value.cache_limit_bytes} />
          </div>
        {/if}
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  ul {
    overflow: hidden;
  }
  li {
    display: flex;
    align-items: center;
    padding-right: 8px;
  }
  li > .row {
    padding: 10px 10px 10px 16px;
    border-radius: 11px;
    outline-offset: -2px;
  }
  .use {
    text-align: right;
  }
  .pager {
    justify-content: space-between;
  }
</style>
