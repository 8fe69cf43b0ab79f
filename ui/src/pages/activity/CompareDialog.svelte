<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import { fileName, shown } from "../../lib/text";
  import Comparison from "./Comparison.svelte";

  const { path, step, onclose }: { path: string; step: number; onclose: () => void } = $props();
</script>

<Dialog wide title="{fileName(path)}, before and after" {onclose}>
  <p class="soft">{shown(path)}</p>
  <Comparison {step} />
</Dialog>
