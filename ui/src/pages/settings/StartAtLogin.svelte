<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { shell } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";

  const TITLE = "Start when I log in";

  const enabled = new Live([], shell.startAtLogin);

  async function change(on: boolean) {
    await shell.setStartAtLogin(on);
    enabled.refresh();
  }
</script>

<Setting
  title={TITLE}
  text={enabled.problem?.message ?? "Porchlight has to be running to ask you before a change."}
>
  {#snippet control()}<Switch label={TITLE} on={enabled.value ?? false} onchange={change} />{/snippet}
</Setting>
