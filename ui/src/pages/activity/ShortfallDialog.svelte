<!-- @component Says what an undo did not put back, and what can be done about it. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import { shown } from "../../lib/text";
  import type { Shortfall } from "./shortfall.svelte";

  const { anyUndone, reasons, remedy, onclose }: Shortfall & { onclose: () => void } = $props();
</script>

<Dialog wide urgent title={anyUndone ? "Not everything is back as it was" : "Nothing was put back"} {onclose}>
  {#each reasons as reason, index (index)}<p>{shown(reason)}</p>{/each}
  {#snippet buttons()}
    <Button autofocus onclick={onclose}>Close</Button>
    {#if remedy}<RemedyButton {remedy} />{/if}
  {/snippet}
</Dialog>
