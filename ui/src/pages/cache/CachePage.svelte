<script lang="ts">
  import { tick } from "svelte";
  import DropZone from "../../components/DropZone.svelte";
  import type { CacheEntry } from "../../lib/api.gen";
  import { FileUp } from "../../lib/icons";
  import CacheList from "./CacheList.svelte";
  import { convertAll, dismiss } from "./conversions.svelte";
  import { rowIdOf } from "./entries";
  import Preview from "./Preview.svelte";

  let opened = $state.raw<CacheEntry>();

  async function convert(paths: string[]) {
    opened = undefined;
    const batch = await convertAll(paths);
    if (batch.length === 1 && batch[0]?.entry) {
      opened = batch[0].entry;
      dismiss(batch);
    }
  }

  async function closePreview(entry: CacheEntry) {
    opened = undefined;
    await tick();
    document.getElementById(rowIdOf(entry))?.focus();
  }
</script>

<!-- The list stays on the page, so that coming back finds it as it was left. -->
<div class={{ behind: opened }}>
  <CacheList onconvert={convert} onopen={(entry) => (opened = entry)} />
</div>
{#each opened ? [opened] : [] as entry (entry)}
  <Preview {entry} onreplace={(entry) => (opened = entry)} onclose={() => closePreview(entry)} />
{/each}

<DropZone
  icon={FileUp}
  title="Drop to make a readable copy"
  text="See the text that Porchlight finds in a document. This does not share it."
  ondrop={convert}
/>

<style>
  div {
    display: contents;
  }
  .behind {
    display: none;
  }
</style>
