<!-- @component Offers to read the scans that cannot be searched, and then shows how that is going. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ScanProgress from "../../components/ScanProgress.svelte";
  import { request } from "../../lib/backend";
  import { bytes, count } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";

  const live = new Live(["index", "settings"], () => request("scan_reading"));
  const reading = $derived(live.value);
</script>

{#if reading && (reading.on ? reading.scans + reading.pictures : reading.scans) > 0}
  <div class="card padded stack">
    {#if !reading.on}
      <div class="row">
        <p class="grow">
          <strong>{count(reading.scans, "scan")} cannot be searched.</strong>
          <span class="soft">
            Reading scans downloads {bytes(reading.download_bytes)} once, and happens on this computer.
          </span>
        </p>
        <Button kind="primary" onclick={() => request("turn_scans_on", { from: null })}>Read scans</Button>
      </div>
    {/if}
    <ScanProgress {reading} />
  </div>
{/if}
