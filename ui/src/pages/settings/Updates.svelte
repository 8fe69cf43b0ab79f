<!-- @component Absent from a build that cannot update itself. -->
<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { savePreferences } from "../../lib/app.svelte";
  import { shell } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";

  const { on }: { on: boolean } = $props();

  const TITLE = "Check for updates";

  const possible = new Live([], shell.canUpdate);
</script>

{#if possible.value}
  <Setting title={TITLE} text="Porchlight looks for a new version once a day, and asks before installing it.">
    {#snippet control()}
      <Switch label={TITLE} {on} onchange={(check_for_updates) => savePreferences({ check_for_updates })} />
    {/snippet}
  </Setting>
{/if}
