<!-- @component How far the background reading has come, for as long as any is left, or why it has stopped. -->
<script lang="ts">
  import Meter from "../../components/Meter.svelte";
  import Notice from "../../components/Notice.svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import { request } from "../../lib/backend";
  import { count, list, number } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";
  import { fileName, shown } from "../../lib/text";

  const TITLE = "Getting your documents ready to search";

  const progress = new Live(["index", "settings"], () => request("index_progress"));
  const { files, waiting } = $derived(progress.value ?? { files: 0, waiting: 0 });
  const away = $derived((progress.value?.away ?? []).map((folder) => shown(fileName(folder))));
  const problem = $derived(progress.problem ?? progress.value?.problem);
</script>

{#if problem}
  <Notice tone="bad" role="alert">
    <strong>Searches may miss some documents.</strong>
    {shown(problem.message)}
    {#snippet actions()}
      {#if problem.remedy}<RemedyButton remedy={problem.remedy} />{/if}
    {/snippet}
  </Notice>
{:else if waiting > 0}
  <div class="card padded stack">
    <p class="row">
      <span class="grow">{TITLE}</span>
      <span class="soft">{number(files - waiting)} of {count(files, "file")}</span>
    </p>
    <Meter label={TITLE} value={files - waiting} max={files} />
    {#if away.length > 0}
      <p class="soft">
        Waiting for {list(away)}, which cannot be opened now. The Folders page says why.
      </p>
    {/if}
  </div>
{/if}
