<!-- @component Before and after, line by line. -->
<script lang="ts">
  import type { DiffLine } from "../lib/api.gen";
  import { undisguised } from "../lib/text";

  const { lines }: { lines: DiffLine[] } = $props();
</script>

<div class="diff">
  {#each lines as line, index (index)}
    {#if line.kind === "added"}
      <ins data-tone="good"><span class="unseen">Added: </span>{undisguised(line.text)}</ins>
    {:else if line.kind === "removed"}
      <del data-tone="bad"><span class="unseen">Removed: </span>{undisguised(line.text)}</del>
    {:else if line.kind === "gap"}
      <div class="gap">Unchanged lines</div>
    {:else}
      <div>{undisguised(line.text)}</div>
    {/if}
  {/each}
</div>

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
  .gap {
    margin: 4px 0;
    background: var(--sunken);
    color: var(--ink-soft);
    font-family: var(--font);
  }
</style>
