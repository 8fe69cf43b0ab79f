<!-- @component Waits for an assistant's first call, and says why if one did not go through. -->
<script lang="ts">
  import Notice from "../../components/Notice.svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import type { Activity } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { time } from "../../lib/format";
  import { RefreshCw } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import { awaitingRestart } from "../assistants/assistants";
  import CheckSetup from "../assistants/CheckSetup.svelte";
  import PromptToTry from "./PromptToTry.svelte";
  import Step from "./Step.svelte";

  const { lastCall }: { lastCall?: Activity } = $props();

  const toRestart = $derived(awaitingRestart(app.assistants.value?.known ?? []));

  let remedied = $state<number>();
  const unsuccessful = $derived(lastCall && !["done", "running"].includes(lastCall.outcome));
  // A pause has its own banner, which goes when the pause does.
  const needsExplaining = $derived(
    unsuccessful && lastCall?.id !== remedied && lastCall?.remedy?.type !== "resume",
  );
</script>

<Step title="Now give it a try" lead="Paste this into a new chat with your assistant.">
  {#each toRestart as { id, restart_hint } (id)}
    <Notice icon={RefreshCw}><strong>First:</strong> {restart_hint}</Notice>
  {/each}
  <PromptToTry />
  {#if lastCall && needsExplaining}
    {const { id, actor, summary, explanation, remedy, time: at } = $derived(lastCall)}
    <Notice tone="bad" role="alert">
      {shown(`At ${time(at)}, ${actor} ${summary}. ${explanation ?? ""}`)}
      {#snippet actions()}
        {#if remedy}<RemedyButton {remedy} ondone={() => (remedied = id)} />{/if}
      {/snippet}
    </Notice>
  {/if}
  <div class="waiting row">
    <p class="soft grow" role="status">
      {unsuccessful
        ? "That did not go through. Ask your assistant again."
        : "Waiting to hear from your assistant…"}
    </p>
    <CheckSetup />
  </div>
</Step>

<style>
  .waiting {
    padding: 0 17px 0 21px;
  }
</style>
