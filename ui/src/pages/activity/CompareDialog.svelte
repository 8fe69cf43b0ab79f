<script lang="ts">
  import Dialog from "../../components/Dialog.svelte";
  import type { FileChange } from "../../lib/api.gen";
  import { fileName, shown } from "../../lib/text";
  import Comparison from "./Comparison.svelte";

  const { change, onclose }: { change: FileChange; onclose: () => void } = $props();
</script>

<Dialog wide title="{fileName(change.path)}, before and after" {onclose}>
  <p class="soft">{shown(change.path)}</p>
  <Comparison step={change.step} />
</Dialog>
