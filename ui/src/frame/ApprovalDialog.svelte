<!-- @component A change that waits for the person's yes. Escape, like silence, is a no. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Diff from "../components/Diff.svelte";
  import { Action } from "../lib/action.svelte";
  import type { Answer, Approval } from "../lib/api.gen";
  import { request } from "../lib/backend";
  import { count } from "../lib/format";
  import { shown } from "../lib/text";

  const { approval, waiting }: { approval: Approval; waiting: number } = $props();

  const escape = new Action();
  const answer = (answer: Answer) => request("answer_approval", { id: approval.id, answer });

  let now = $state(Date.now());
  const secondsLeft = $derived(Math.max(0, Math.round((approval.expires - now) / 1000)));

  $effect(() => {
    const ticker = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(ticker);
  });
</script>

<Dialog
  wide
  urgent
  title="{approval.actor} wants to {approval.summary}"
  onclose={() => void escape.run(() => answer("deny"))}
>
  <ul>
    {#each approval.details as detail, index (index)}<li>{shown(detail)}</li>{/each}
  </ul>
  {#if approval.diff.length > 0}<Diff lines={approval.diff} />{/if}

  {#snippet buttons()}
    <p class="soft grow" role="timer">
      Denied in {secondsLeft} s unless you answer
      {#if waiting > 0}<br />{count(waiting, "more request")} waiting{/if}
    </p>
    <Button autofocus onclick={() => answer("deny")}>Deny</Button>
    {#if approval.can_allow_for_an_hour}
      <Button onclick={() => answer("allow_for_an_hour")}>Allow for an hour</Button>
    {/if}
    <Button kind="primary" onclick={() => answer("allow_once")}>Allow once</Button>
  {/snippet}
</Dialog>

<style>
  li {
    padding: 1px 0;
    color: var(--ink-soft);
  }
  p {
    font-variant-numeric: tabular-nums;
  }
</style>
