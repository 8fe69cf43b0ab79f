<!-- @component A change that waits for the person's yes. Escape, like silence, is a no. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Diff from "../components/Diff.svelte";
  import PlannedEffects from "../components/effects/PlannedEffects.svelte";
  import { Action } from "../lib/action.svelte";
  import type { Answer, Approval } from "../lib/api.gen";
  import { request } from "../lib/backend";
  import { count } from "../lib/format";
  import { fileName, shown } from "../lib/text";
  import { Stillness } from "./stillness.svelte";

  const { approval, waiting }: { approval: Approval; waiting: number } = $props();

  /** As many as the sidecar works out. */
  const MOST_DIFFERENCES = 50;

  const escape = new Action();
  const answer = (answer: Answer) => request("answer_approval", { id: approval.id, answer });

  const stillness = new Stillness();
  const disabled = $derived(!stillness.reached);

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
  <!-- The focus starts here and not on a button, which a slow typist's next Enter or space would press. -->
  <!-- svelte-ignore a11y_autofocus -->
  <div class="stack" tabindex="-1" autofocus>
    <PlannedEffects {...approval.effects} />
    {#each approval.differences as { path, comparison }, index (index)}
      <h3 title={path}>{shown(fileName(path))}</h3>
      <Diff {...comparison} />
    {/each}
    {#if approval.differences.length === MOST_DIFFERENCES}
      <p class="soft">The text is compared for the first {MOST_DIFFERENCES} files only.</p>
    {/if}
  </div>

  {#snippet buttons()}
    <p class="soft grow" role="timer">
      Denied in {secondsLeft} s unless you answer
      {#if waiting > 0}<br />{count(waiting, "more request")} waiting{/if}
    </p>
    <Button {disabled} onclick={() => answer("deny")}>Deny</Button>
    {#if approval.can_allow_for_an_hour}
      <Button {disabled} onclick={() => answer("allow_for_an_hour")}>Allow for an hour</Button>
    {/if}
    <Button kind="primary" {disabled} onclick={() => answer("allow_once")}>Allow once</Button>
  {/snippet}
</Dialog>

<style>
  div {
    outline: none;
  }
  h3 {
    margin-bottom: -4px;
    font-size: 13px;
  }
  p {
    font-variant-numeric: tabular-nums;
  }
</style>
