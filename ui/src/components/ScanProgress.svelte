<!-- @component How far the download for reading scans has come, or how many files are still to be read. -->
<script lang="ts">
  import type { ScanReading } from "../lib/api.gen";
  import { count, list } from "../lib/format";
  import Meter from "./Meter.svelte";

  const DOWNLOADING = "Downloading what reads scans";

  const { reading }: { reading: ScanReading } = $props();
  const left = $derived(
    [
      reading.scans > 0 && count(reading.scans, "scan"),
      reading.pictures > 0 && count(reading.pictures, "picture"),
    ].filter((part) => part !== false),
  );
</script>

{#if reading.download_percent !== null}
  <p class="row">
    <span class="grow">{DOWNLOADING}</span>
    <span class="soft">{reading.download_percent}%</span>
  </p>
  <Meter label={DOWNLOADING} value={reading.download_percent} max={100} />
{:else if reading.on && left.length > 0}
  <p class="row">
    <span class="grow">Reading scans, after everything else</span>
    <span class="soft">{list(left)} to go</span>
  </p>
{/if}
