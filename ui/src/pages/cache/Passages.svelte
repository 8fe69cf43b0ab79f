<!-- @component Excerpts of a readable copy, with a line wherever what assistants had starts or ends. -->
<script lang="ts">
  import Markdown from "../../components/Markdown.svelte";
  import type { CacheGuide } from "../../lib/api.gen";
  import { passagesOf, standingAlone, type Excerpt, type Passage } from "./excerpts";

  interface Props {
    excerpts: Excerpt[];
    guide: CacheGuide;
    /** The size of the whole copy. */
    bytes: number;
    formatted: boolean;
  }

  const { excerpts, guide, bytes, formatted }: Props = $props();

  const partlySent = $derived(guide.sent.some(({ start, end }) => start > 0 || end < bytes));

  function markAbove({ start, sent }: Passage) {
    const replyEnded = guide.sent.some(({ end }) => end === start);
    const isEdge = replyEnded || guide.sent.some((stretch) => stretch.start === start);
    if (!partlySent || !(isEdge || start === excerpts[0]?.start)) return undefined;
    if (sent) return "An assistant was sent the text below.";
    const unless =
      guide.other_parts_sent.length > 0 ? ", unless it is in a part that was sent separately" : "";
    return `${replyEnded ? "A reply to an assistant ended here. " : ""}The text below was not sent${unless}.`;
  }
</script>

{#each excerpts as excerpt (excerpt)}
  {#each passagesOf(excerpt, guide.sent) as passage (passage.start)}
    {const mark = $derived(markAbove(passage))}
    {const markdown = $derived(passage.markdown)}
    {#snippet exact()}<pre>{markdown}</pre>{/snippet}
    {#if mark}<p role="note" data-tone={passage.sent ? "warm" : "calm"}>{mark}</p>{/if}
    {#if formatted}
      <!-- Text nested deeply enough to overflow the stack is still shown, unformatted. -->
      <svelte:boundary failed={exact}><Markdown source={standingAlone(markdown)} /></svelte:boundary>
    {:else}
      {@render exact()}
    {/if}
  {/each}
{/each}

<style>
  p {
    padding: 4px 10px;
    border-top: 2px solid var(--tone);
    background: var(--wash);
    color: var(--tone);
    font-size: 13px;
    font-weight: 500;
  }
  pre {
    white-space: pre-wrap;
  }
</style>
