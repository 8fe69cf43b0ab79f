<!-- @component Each "Allow for an hour" that is still running, and the way to end it. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { app } from "../lib/app.svelte";
  import { request } from "../lib/backend";
  import { time } from "../lib/format";
  import { History } from "../lib/icons";
  import { fileName, shown } from "../lib/text";

  const SHORTEST_WAIT_MS = 1000;

  const allowances = $derived(app.status.value?.allowances ?? []);

  // No event says that one has run out.
  $effect(() => {
    if (allowances.length === 0) return;
    const firstEnd = Math.min(...allowances.map(({ until }) => until));
    const timer = setTimeout(app.status.refresh, Math.max(firstEnd - Date.now(), SHORTEST_WAIT_MS));
    return () => clearTimeout(timer);
  });
</script>

{#each allowances as { actor, folder, until } (`${actor}\n${folder}`)}
  {const name = $derived(shown(fileName(folder)))}
  <Notice icon={History}>
    Until {time(until)}, {shown(actor)} does not have to ask before changing
    <strong title={folder}>{name}</strong>.
    {#snippet actions()}
      <Button
        label="End now: {shown(actor)} in {name}"
        onclick={() => request("end_allowance", { actor, folder })}
      >
        End now
      </Button>
    {/snippet}
  </Notice>
{/each}
