<!-- @component Steps through a list that is longer than one page. -->
<script lang="ts">
  import { number } from "../lib/format";
  import Button from "./Button.svelte";

  interface Props {
    offset: number;
    size: number;
    total: number;
    onmove: (offset: number) => void;
  }

  const { offset, size, total, onmove }: Props = $props();

  const end = $derived(Math.min(offset + size, total));
</script>

{#if total > size}
  <div class="cluster">
    <p class="soft grow" role="status">{number(offset + 1)} to {number(end)} of {number(total)}</p>
    <Button kind="link" disabled={offset === 0} onclick={() => onmove(offset - size)}>Previous</Button>
    <Button kind="link" disabled={end === total} onclick={() => onmove(offset + size)}>Next</Button>
  </div>
{/if}
