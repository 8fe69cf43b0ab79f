<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Meter from "../../components/Meter.svelte";
  import Section from "../../components/Section.svelte";
  import Select from "../../components/Select.svelte";
  import Setting from "../../components/Setting.svelte";
  import type { Preferences } from "../../lib/api.gen";
  import { inTurn, request } from "../../lib/backend";
  import { bytes, count } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";
  import { confirm, toast } from "../../lib/messages.svelte";
  import CacheLimit from "../cache/CacheLimit.svelte";
  import { setUndoLimit } from "./undoLimits";

  const { preferences }: { preferences: Preferences } = $props();

  const space = new Live(["activity", "settings"], () => request("undo_space"));

  async function free(held: number) {
    const agreed = await confirm({
      title: `Free ${bytes(held)}?`,
      text: "Every saved version, and every file an assistant deleted, is removed for good. Changes made so far can no longer be undone.",
      yes: "Remove for good",
      danger: true,
    });
    if (!agreed) return;
    const freed = await inTurn(async (send) => {
      const before = await send("undo_space");
      await send("free_undo_space");
      return before.bytes - (await send("undo_space")).bytes;
    }, "history");
    toast(`Freed ${bytes(Math.max(freed, 0))}.`);
  }
</script>

<Section title="Undo and storage">
  <div class="card divided">
    <Setting title="Keep earlier versions for" text="A change can be undone for this long.">
      {#snippet control()}
        <Select
          label="Keep earlier versions for"
          options={[7, 14, 30, 90, 365]}
          describe={(days) => count(days, "day")}
          value={preferences.undo_days}
          onchange={(undo_days) => setUndoLimit({ undo_days })}
        />
      {/snippet}
    </Setting>
    <Setting title="Space for earlier versions" text="The oldest go first, but never any from the last day.">
      {#snippet control()}
        <Select
          label="Space for earlier versions"
          options={[1e9, 5e9, 10e9, 25e9, 50e9, 100e9]}
          describe={bytes}
          value={preferences.undo_budget_bytes}
          onchange={(undo_budget_bytes) => setUndoLimit({ undo_budget_bytes })}
        />
      {/snippet}
      <Loaded small from={space}>
        {#snippet children(held)}
          <div class="row">
            <div class="grow">
              <Meter label="Space held" value={held.bytes} max={preferences.undo_budget_bytes} />
            </div>
            <p class="soft">{bytes(held.bytes)} held in saved copies</p>
            <Button disabled={held.items === 0} onclick={() => free(held.bytes)}>Free up…</Button>
          </div>
        {/snippet}
      </Loaded>
    </Setting>
    <CacheLimit limit={preferences.cache_limit_bytes} />
  </div>
</Section>
