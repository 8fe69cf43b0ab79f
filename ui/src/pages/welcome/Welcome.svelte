<!-- @component The first run: a folder, Continue, Connect, and then a prompt to try. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import Tile from "../../components/Tile.svelte";
  import Banners from "../../frame/Banners.svelte";
  import { app, savePreferences } from "../../lib/app.svelte";
  import { request } from "../../lib/backend";
  import { time } from "../../lib/format";
  import { Check, RefreshCw } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { shown } from "../../lib/text";
  import AssistantList from "../assistants/AssistantList.svelte";
  import { isConfigured } from "../assistants/assistants";
  import CheckSetup from "../assistants/CheckSetup.svelte";
  import StartAtLogin from "../settings/StartAtLogin.svelte";
  import ChooseFolders from "./ChooseFolders.svelte";
  import PromptToTry from "./PromptToTry.svelte";
  import Step from "./Step.svelte";

  const STEPS = ["Choose folders", "Connect", "Try it"];

  let step = $state(0);

  const firstCall = new Live(["activity"], async () => {
    const entries = await request("activity", { filter: "all", search: "", before: null, limit: 50 });
    return entries.findLast((entry) => entry.actor !== "You") ?? null;
  });

  const configured = $derived(app.assistants.value?.known.filter(isConfigured) ?? []);
  const works = $derived(step === 2 && Boolean(firstCall.value));
  const stepDone = $derived(step === 0 ? Boolean(app.folders.value?.shared.length) : configured.length > 0);

  const finish = () => savePreferences({ welcomed: true });
</script>

<main>
  <Banners />
  <div class="scroller">
    {#if step === 0}
      <ChooseFolders />
    {:else if step === 1}
      <Step
        title="Connect your assistant"
        lead="Porchlight adds itself to its settings and changes nothing else."
      >
        <Loaded from={app.assistants}>
          {#snippet children({ known })}<AssistantList {known} onconnected={() => (step = 2)} />{/snippet}
        </Loaded>
      </Step>
    {:else if firstCall.value}
      {const { actor, summary, time: at } = $derived(firstCall.value)}
      <Step
        title="It works"
        lead="You can close this window whenever you like. The lantern by your clock opens it again."
      >
        <div class="card padded row">
          <Tile small icon={Check} tone="good" />
          <p class="grow"><strong>{actor}</strong> {shown(summary)}</p>
          <span class="soft">{time(at)}</span>
        </div>
        <div class="card">
          <h2 class="unseen">One more choice</h2>
          <StartAtLogin />
        </div>
      </Step>
    {:else}
      <Step title="Now give it a try" lead="Paste this into a new chat with your assistant.">
        {#each configured.filter(({ connection }) => connection === "restart_needed") as assistant (assistant.id)}
          <Notice icon={RefreshCw}><strong>First:</strong> {assistant.restart_hint}</Notice>
        {/each}
        <PromptToTry />
        <div class="waiting row">
          <p class="soft grow" role="status">Waiting to hear from your assistant…</p>
          <CheckSetup />
        </div>
      </Step>
    {/if}
  </div>

  <footer>
    <div>
      {#if step > 0 && !works}<Button kind="quiet" onclick={() => (step -= 1)}>Back</Button>{/if}
    </div>
    <ol aria-label="Steps">
      {#each STEPS as name, index (name)}
        <li class={{ reached: index <= step }} aria-current={index === step ? "step" : undefined}>{name}</li>
      {/each}
    </ol>
    <div class="forward cluster">
      {#if step < 2}
        <Button kind="quiet" onclick={finish}>Skip</Button>
        <Button large kind="primary" disabled={!stepDone} onclick={() => (step += 1)}>Continue</Button>
      {:else}
        <Button large kind={works ? "primary" : "plain"} onclick={finish}>
          {works ? "Done" : "Try it later"}
        </Button>
      {/if}
    </div>
  </footer>
</main>

<style>
  main {
    --gutter: 24px;
    display: flex;
    flex: 1;
    flex-direction: column;
    background: radial-gradient(560px 340px at 50% 16vh, var(--glow), transparent);
  }
  .scroller {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  .waiting {
    padding: 0 17px 0 21px;
  }
  footer {
    display: grid;
    grid-template-columns: 1fr auto 1fr;
    align-items: center;
    padding: 14px 20px;
    border-top: 1px solid var(--line);
  }
  ol {
    display: flex;
    gap: 8px;
  }
  li {
    width: 96px;
    color: var(--ink-soft);
    font-size: 12px;
    text-align: center;
  }
  li::before {
    content: "";
    display: block;
    height: 4px;
    margin-bottom: 6px;
    border-radius: 2px;
    background: var(--line-strong);
    transition: background 0.3s;
  }
  .reached::before {
    background: var(--lamp);
  }
  [aria-current] {
    color: var(--ink);
    font-weight: 500;
  }
  .forward {
    justify-content: flex-end;
  }
</style>
