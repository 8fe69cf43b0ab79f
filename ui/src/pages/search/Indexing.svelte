<!-- @component How far the background reading has come, for as long as any is left. -->
<script lang="ts">
  import Meter from "../../components/Meter.svelte";
  import { request } from "../../lib/backend";
  import { count, number } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";

  const TITLE = "Getting your documents ready to search";

  const progress = new Live(["index", "settings"], () => request("index_progress"));
  const { files, waiting } = $derived(progress.value ?? { files: 0, waiting: 0 });
</script>

{#if waiting > 0}
  <div class="card padded stack">
    <p class="row">
      <span class="grow">{TITLE}</span>
      <span class="soft">{number(files - waiting)} of {count(files, "file")}</span>
    </p>
    <Meter label={TITLE} value={files - waiting} max={files} />
  </div>
{/if}
