<script lang="ts">
  import Diff from "../../components/Diff.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import { request } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";
  import { shown } from "../../lib/text";

  const { step }: { step: number } = $props();

  const comparison = new Live([], () => request("compare", { step }));
</script>

<Loaded small from={comparison}>
  {#snippet children({ lines, note })}
    {#if lines.length > 0}<Diff {lines} />{/if}
    {#if note !== null || lines.length === 0}
      <Notice tone="plain">{shown(note ?? "The text is the same before and after.")}</Notice>
    {/if}
  {/snippet}
</Loaded>
