<!-- @component What an undo would do, told before it is made. -->
<script lang="ts">
  import PlannedEffects from "../../components/effects/PlannedEffects.svelte";
  import Notice from "../../components/Notice.svelte";
  import type { UndoPreview } from "../../lib/api.gen";
  import { count, moment, number } from "../../lib/format";
  import { shown } from "../../lib/text";

  const { entries, entry_count, summary, effects, conflicts }: UndoPreview = $props();
</script>

<p role="status">
  <strong>
    {#if summary !== null}
      This will {shown(summary)}.
    {:else if entry_count === 0}
      There is nothing to undo from then on.
    {:else}
      Undoing would change no file.
    {/if}
  </strong>
</p>
{#if conflicts.length > 0}<Notice>{conflicts.map(shown).join("\n")}</Notice>{/if}
{#if entry_count > 0}
  <details>
    <summary>{count(entry_count, "change")} to take back</summary>
    <ol class="soft">
      {#each entries as { id, time, actor, summary } (id)}
        <li>{moment(time)}: {shown(actor)} {shown(summary)}</li>
      {/each}
      {#if entry_count > entries.length}<li>And {number(entry_count - entries.length)} earlier</li>{/if}
    </ol>
  </details>
{/if}
<PlannedEffects {...effects} />

<style>
  li {
    margin: 4px 0 0 14px;
  }
</style>
