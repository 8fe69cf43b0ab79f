<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ScanProgress from "../../components/ScanProgress.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import { request, shell } from "../../lib/backend";
  import { bytes } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";
  import { confirm } from "../../lib/messages.svelte";

  const TITLE = "Read scans and photographed papers";

  const live = new Live(["index", "settings"], () => request("scan_reading"));
  const reading = $derived(live.value);
  const download = $derived(
    reading && !reading.on ? ` It downloads ${bytes(reading.download_bytes)} once.` : "",
  );

  async function change(on: boolean) {
    if (on) await request("turn_scans_on", { from: null });
    else if (await agreesToStop()) await request("turn_scans_off");
    live.refresh();
  }

  const agreesToStop = () =>
    confirm({
      title: "Stop reading scans?",
      text: "Porchlight forgets the text it has recognised, so your scans can no longer be searched. Your files are not touched.",
      yes: "Stop reading scans",
    });

  async function takeFromFolder() {
    const [from] = await shell.pickFolders();
    if (from) await request("turn_scans_on", { from });
  }
</script>

<Setting
  title={TITLE}
  text={live.problem?.message ?? `Makes their text searchable, without it leaving this computer.${download}`}
>
  {#snippet control()}<Switch label={TITLE} on={reading?.on ?? false} onchange={change} />{/snippet}
  {#if reading}
    <ScanProgress {reading} />
    {#if !reading.on && reading.download_percent === null}
      <p><Button kind="link" onclick={takeFromFolder}>I have the files in a folder…</Button></p>
    {/if}
  {/if}
</Setting>
