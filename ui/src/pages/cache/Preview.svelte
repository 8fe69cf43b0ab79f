<!-- @component One readable copy, formatted or as exact text, with what assistants have had of it. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import CopyButton from "../../components/CopyButton.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Page from "../../components/Page.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import type { CacheEntry } from "../../lib/api.gen";
  import { request, shell } from "../../lib/backend";
  import { bytes } from "../../lib/format";
  import { ArrowLeft, ExternalLink, RefreshCw, Trash } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { toast } from "../../lib/messages.svelte";
  import { isWebAddress, shown } from "../../lib/text";
  import { factsOf, nameOf } from "./entries";
  import { loadExcerpt, type Excerpt } from "./excerpts";
  import GoTo from "./GoTo.svelte";
  import Passages from "./Passages.svelte";
  import Sent from "./Sent.svelte";

  interface Props {
    entry: CacheEntry;
    onreplace: (entry: CacheEntry) => void;
    onclose: () => unknown;
  }

  const { entry, onreplace, onclose }: Props = $props();

  const VIEWS = { formatted: "Formatted", exact: "Exact text" };

  let view = $state<keyof typeof VIEWS>("formatted");
  let scroller = $state<HTMLElement>();
  /** What is on show once the person has gone on from the opening. */
  let sought = $state.raw<Excerpt[]>();

  const guide = new Live(["cache", "activity"], () =>
    request("cache_guide", { source: entry.source, key: entry.key }),
  );
  const opening = new Live([], () => loadExcerpt(entry.key, 0));
  const excerpts = $derived(sought ?? (opening.value ? [opening.value] : []));
  const next = $derived(excerpts.at(-1)?.next ?? null);
  const isWhole = $derived(excerpts[0]?.start === 0 && next === null);

  async function showMore(offset: number) {
    sought = [...excerpts, await loadExcerpt(entry.key, offset)];
  }

  async function goTo(offset: number) {
    sought = [await loadExcerpt(entry.key, offset)];
    scroller?.scrollTo(0, 0);
  }

  async function convertAgain() {
    onreplace(await request("convert_file", { path: entry.source, again: true }));
    toast("Converted again.");
  }

  async function remove() {
    await request("forget_document", { source: entry.source });
    onclose();
  }

  function focusInside(element: HTMLElement) {
    element.querySelector("button")?.focus();
  }
</script>

<Page
  title={nameOf(entry)}
  lead="{factsOf(entry)} · {bytes(entry.bytes)} from {bytes(entry.source_bytes)}"
  bind:scroller
>
  {#snippet back()}
    <span class="back" {@attach focusInside}>
      <Button kind="quiet" icon={ArrowLeft} label="Back to all readable copies" onclick={onclose} />
    </span>
  {/snippet}
  {#snippet actions()}
    {#if !isWebAddress(entry.source)}
      <Button icon={ExternalLink} onclick={() => shell.openOriginal(entry.source)}>Open the original</Button>
    {/if}
  {/snippet}
  {#snippet toolbar()}
    <Segmented label="View" options={VIEWS} value={view} onchange={(chosen) => (view = chosen)} />
    {#if guide.value}<GoTo guide={guide.value} bytes={entry.bytes} ongo={goTo} />{/if}
    <span class="grow"></span>
    {#if !isWebAddress(entry.source)}
      <Button kind="quiet" icon={RefreshCw} label="Convert again" onclick={convertAgain} />
    {/if}
    <Button kind="quiet" icon={Trash} label="Remove this copy" onclick={remove} />
    <CopyButton
      text={excerpts.map(({ markdown }) => markdown).join("")}
      label={isWhole ? "Copy the text" : "Copy the text shown"}
    />
  {/snippet}

  <Loaded from={opening}>
    <Loaded from={guide}>
      {#snippet children(guide)}
        <div class="stack">
          <Sent {guide} bytes={entry.bytes} />
          <article class="card stack" aria-label="Text of {nameOf(entry)}">
            <Passages {excerpts} {guide} bytes={entry.bytes} formatted={view === "formatted"} />
          </article>
          <div class="row">
            <p class="soft grow">From {shown(entry.source)}</p>
            {#if next !== null}<Button onclick={() => showMore(next)}>Show more</Button>{/if}
          </div>
        </div>
      {/snippet}
    </Loaded>
  </Loaded>
</Page>

<style>
  .back {
    display: flex;
    margin: 0 -8px;
  }
  article {
    padding: 24px 28px;
    cursor: auto;
  }
</style>
