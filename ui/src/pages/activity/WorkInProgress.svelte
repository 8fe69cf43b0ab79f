<script lang="ts">
  import Meter from "../../components/Meter.svelte";
  import { app } from "../../lib/app.svelte";
  import { shown } from "../../lib/text";

  const work = $derived(app.status.value?.work ?? []);
</script>

{#if work.length > 0}
  <ul class="card divided" aria-label="In progress">
    {#each work as { id, actor, message, done, total } (id)}
      <li class="padded stack">
        <p class="row">
          <span class="grow one-line"><strong>{actor}</strong> · {shown(message)}</span>
          {#if total}<span class="soft">{Math.floor((done / total) * 100)}%</span>{/if}
        </p>
        <Meter label={shown(message)} value={done} max={total} />
      </li>
    {/each}
  </ul>
{/if}
