<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import { localInput, moment, startOfDay } from "../../lib/format";
  import { undoSince } from "./undo";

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

  async function undoAll() {
    await undoSince(time);
    onclose();
  }
</script>

<Dialog title={since === undefined ? "Undo everything since…" : "Undo this and everything after?"} {onclose}>
  <p>
    Every change made through Porchlight from then on is taken back. Your own edits are kept, and you can
    reverse the undo too.
  </p>
  {#if since === undefined}
    <input class="field" type="datetime-local" aria-label="Date and time" bind:value={typed} />
    <div class="cluster">
      {#each Object.entries(SHORTCUTS) as [name, value] (name)}
        <Button onclick={() => (typed = value)}>{name}</Button>
      {/each}
    </div>
  {/if}
  <p class="soft" role="status">
    {Number.isNaN(time) ? "Choose a date and a time." : `Going back to: ${moment(time)}`}
  </p>
  {#snippet buttons()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={Number.isNaN(time)} onclick={undoAll}>Undo these changes</Button>
  {/snippet}
</Dialog>
