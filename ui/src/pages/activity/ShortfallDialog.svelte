<!-- @component Says what an undo did not put back, and what can be done about it. -->
<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import { shown } from "../../lib/text";
  import EntryEffects from "./EntryEffects.svelte";
  import type { Shortfall } from "./shortfall.svelte";

  const { report, entry, onclose }: Shortfall & { onclose: () => void } = $props();

  const title = $derived(
    report.undone.length === 0 ? "Nothing was put back" : "Not everything is back as it was",
  );
  const reasons = $derived(
    report.conflicts.length > 0 ? report.conflicts : [entry?.explanation ?? "There was nothing to undo."],
  );
</script>

<Dialog wide urgent {title} {onclose}>
  {#each reasons as reason, index (index)}<p>{shown(reason)}</p>{/each}
  {#if entry}<EntryEffects id={entry.id} />{/if}
</Dialog>
