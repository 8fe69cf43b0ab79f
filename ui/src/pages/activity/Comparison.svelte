<script lang="ts">
  import Diff from "../../components/Diff.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import { request } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";

  const { step }: { step: number } = $props();

  const comparison = new Live([], () => request("compare", { step }));
</script>

<Loaded small from={comparison}>
  {#snippet children(comparison)}<Diff {...comparison} />{/snippet}
</Loaded>
