<!-- @component Before and after, line by line. -->
<script lang="ts">
  import type { Comparison } from "../lib/api.gen";
  import { shown, undisguised } from "../lib/text";
  import Marked from "./Marked.svelte";
  import Notice from "./Notice.svelte";

  const { lines, marked, note }: Comparison = $props();

  const partsByLine = $derived(new Map(marked.map(({ line, parts }) => [line, parts])));
</script>

{#if lines.length > 0}
  <div class="diff">
    {#each lines as { kind, text }, index (index)}
      {const parts = $derived(partsByLine.get(index) ?? [{ text, matched: false }])}
      {#if kind === "added"}
        <ins data-tone="good"><span class="unseen">Added: </span><Marked {parts} /></ins>
      {:else if kind === "removed"}
        <del data-tone="bad"><span class="unseen">Removed: </span><Marked {parts} /></del>
      {:else if kind === "gap"}
        <div class="gap">Unchanged lines</div>
      {:else}
        <div>{undisguised(text)}</div>
      {/if}
    {/each}
  </div>
{/if}
{#if note !== null || lines.length === 0}
  <Notice tone="plain">{shown(note ?? "The text is the same before and after.")}</Notice>
{/if}

<style>
  .diff {
    padding: 6px 0;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    font: 12px/22px var(--font-mono);
  }
  .diff > * {
    position: relative;
    display: block;
    min-height: 22px;
    padding: 0 12px 0 30px;
    overflow-wrap: anywhere;
    text-decoration: none;
    white-space: pre-wrap;
  }
  ins,
  del {
    background: var(--wash);
  }
  ins::before,
  del::before {
    content: "+";
    position: absolute;
    left: 12px;
    color: var(--tone);
    font-weight: 700;
  }
  del::before {
    content: "−";
  }
  .diff :global(mark) {
    border-radius: 2px;
    background: var(--tone);
    box-shadow: 0 0 0 2px var(--tone);
    color: var(--card);
  }
  .gap {
    margin: 4px 0;
    background: var(--sunken);
    color: var(--ink-soft);
    font-family: var(--font);
  }
</style>
