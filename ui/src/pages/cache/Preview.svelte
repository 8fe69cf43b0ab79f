<!-- @component One readable copy, formatted or exactly as the assistant gets it. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import CopyButton from "../../components/CopyButton.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Markdown from "../../components/Markdown.svelte";
  import Page from "../../components/Page.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import type { CacheEntry, CacheText } from "../../lib/api.gen";
  import { request, shell } from "../../lib/backend";
  import { bytes } from "../../lib/format";
  import { ArrowLeft, ExternalLink, RefreshCw, Trash } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { toast } from "../../lib/messages.svelte";
  import { isWebAddress, shown } from "../../lib/text";
  import { factsOf, nameOf } from "./entries";

  interface Props {
    entry: CacheEntry;
    onreplace: (entry: CacheEntry) => void;
    onclose: () => unknown;
  }

  const { entry, onreplace, onclose }: Props = $props();

  const VIEWS = { formatted: "Formatted", exact: "Exact text" };

  let view = $state<keyof typeof VIEWS>("formatted");
  let rest = $state.raw<CacheText[]>([]);

  const first = new Live([], () => request("cache_text", { key: entry.key, offset: 0 }));
  const stretches = $derived(first.value ? [first.value, ...rest] : []);
  const markdown = $derived(stretches.map((stretch) => stretch.markdown).join(""));
  const next = $derived(stretches.at(-1)?.next ?? null);

  async function showMore(offset: number) {
    const stretch = await request("cache_text", { key: entry.key, offset });
    rest = [...rest, stretch];
  }

  async function convertAgain() {
    onreplace(await request("convert_file", { path: entry.source, again: true }));
    toast("Converted again.");
  }

  async function remove() {
    await request("remove_from_cache", { key: entry.key });
    onclose();
  }

  function focusInside(element: HTMLElement) {
    element.querySelector("button")?.focus();
  }
</script>

{#snippet exact()}<pre>{markdown}</pre>{/snippet}

<Page title={nameOf(entry)} lead="{factsOf(entry)} · {bytes(entry.bytes)} from {bytes(entry.source_bytes)}">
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
    <span class="grow"></span>
    {#if !isWebAddress(entry.source)}
      <Button kind="quiet" icon={RefreshCw} onclick={convertAgain}>Convert again</Button>
    {/if}
    <Button kind="quiet" icon={Trash} label="Remove this copy" onclick={remove} />
    <CopyButton text={markdown} label={next === null ? "Copy the text" : "Copy the text shown so far"} />
  {/snippet}

  <Loaded from={first}>
    <div class="stack">
      <article class="card" aria-label="Text of {nameOf(entry)}">
        {#if view === "exact"}
          {@render exact()}
        {:else}
          <!-- Text nested deeply enough to overflow the stack is still shown, unformatted. -->
          <svelte:boundary failed={exact}><Markdown source={markdown} /></svelte:boundary>
        {/if}
      </article>
      <div class="row">
        <p class="soft grow">From {shown(entry.source)}</p>
        {#if next !== null}<Button onclick={() => showMore(next)}>Show more</Button>{/if}
      </div>
    </div>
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
  pre {
    white-space: pre-wrap;
  }
</style>
