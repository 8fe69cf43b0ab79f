<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import type { UndoPreview } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { count, localInput, moment, startOfDay } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";
  import { undoSince } from "./undo";
  import UndoPlan from "./UndoPlan.svelte";

  interface Props {
    /** The time of the entry this was opened from. Without it, the person picks one. */
    since?: number;
    onclose: () => void;
  }

  const { since, onclose }: Props = $props();

  const now = Date.now();
  const SHORTCUTS = {
    "10 minutes ago": localInput(now - 10 * 60_000),
    "An hour ago": localInput(now - 60 * 60_000),
    "Start of today": localInput(startOfDay(now)),
  };

  let typed = $state(SHORTCUTS["10 minutes ago"]);
  const time = $derived(since ?? new Date(typed).getTime());

  /** A new one for each time, so that the plan for another time is never on show. */
  let plan = $state.raw<Live<UndoPreview>>();
  $effect(() => {
    const since = time;
    plan = Number.isNaN(since)
      ? undefined
      : new Live(["activity"], () => request("preview_undo", { id: null, since }));
  });
  const changes = $derived(plan?.value?.summary && !plan.problem ? plan.value.entry_count : 0);

  async function undoAll() {
    await undoSince(time);
    onclose();
  }
</script>

<Dialog
  wide
  title={since === undefined ? "Undo everything since…" : "Undo this and everything after?"}
  {onclose}
>
  {#if since === undefined}
    <div class="when cluster">
      <input class="field" type="datetime-local" aria-label="Date and time" bind:value={typed} />
      {#each Object.entries(SHORTCUTS) as [name, value] (name)}
        <Button kind="link" onclick={() => (typed = value)}>{name}</Button>
      {/each}
    </div>
  {/if}
  {#if plan}
    <p class="soft">Going back to: {moment(time)}. Your own edits are kept, and you can reverse the undo.</p>
    <Loaded small from={plan}>
      {#snippet children(preview)}<UndoPlan {...preview} />{/snippet}
    </Loaded>
  {:else}
    <p class="soft" role="status">Choose a date and a time.</p>
  {/if}
  {#snippet buttons()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={changes === 0} onclick={undoAll}>
      {changes === 0 ? "Undo" : `Undo ${count(changes, "change")}`}
    </Button>
  {/snippet}
</Dialog>

<style>
  .when {
    gap: 4px;
  }
</style>
