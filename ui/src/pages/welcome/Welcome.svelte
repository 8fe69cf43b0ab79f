<!-- @component The first run: a folder, Continue, Connect, and then a prompt to try. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Button from "../../components/Button.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Tile from "../../components/Tile.svelte";
  import Banners from "../../frame/Banners.svelte";
  import { Action } from "../../lib/action.svelte";
  import { app, savePreferences } from "../../lib/app.svelte";
  import { request } from "../../lib/backend";
  import { moment } from "../../lib/format";
  import { Check } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { navigation, onGo, type PageId } from "../../lib/navigation.svelte";
  import { shown } from "../../lib/text";
  import AssistantList from "../assistants/AssistantList.svelte";
  import { isConfigured } from "../assistants/assistants";
  import StartAtLogin from "../settings/StartAtLogin.svelte";
  import ChooseFolders from "./ChooseFolders.svelte";
  import { rememberStep, stepToResume } from "./progress";
  import Step from "./Step.svelte";
  import TryIt from "./TryIt.svelte";

  const STEPS = ["Choose folders", "Connect", "Try it"];
  /** The steps that stand in for a page, for a button that leads there. */
  const STEP_FOR: Partial<Record<PageId, number>> = { folders: 0, assistants: 1 };

  const calls = new Live(["activity"], async () => {
    const entries = await request("activity", { filter: "all", search: "", before: null, limit: 200 });
    return entries.filter((entry) => entry.actor !== "You");
  });

  const known = $derived(app.assistants.value?.known ?? []);
  const hasFolder = $derived(Boolean(app.folders.value?.shared.length));
  const hasAssistant = $derived(known.some(isConfigured));

  let step = $state(stepToResume(untrack(() => [hasFolder, hasAssistant, false].indexOf(false))));
  $effect(() => rememberStep(step));

  // A call that once went through proves nothing while the next one would be refused.
  const wayIsOpen = $derived(
    hasFolder &&
      known.some(({ connection }) => connection === "connected") &&
      !app.status.value?.paused &&
      !calls.problem,
  );
  const proof = $derived(
    step === 2 && wayIsOpen ? calls.value?.find(({ outcome }) => outcome === "done") : undefined,
  );
  const stepDone = $derived(step === 0 ? hasFolder : hasAssistant);

  async function leaveFor(page: PageId) {
    navigation.page = page;
    await savePreferences({ welcomed: true });
  }
  const finish = () => leaveFor("activity");

  const leaving = new Action();
  $effect(() =>
    onGo((page) => {
      const standIn = STEP_FOR[page];
      if (standIn === undefined) void leaving.run(() => leaveFor(page));
      else step = standIn;
    }),
  );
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
    {:else if proof}
      {const { actor, summary, time: at } = $derived(proof)}
      <Step
        title="It works"
        lead="You can close this window whenever you like. The lantern by your clock opens it again."
      >
        <div class="card padded row">
          <Tile small icon={Check} tone="good" />
          <p class="grow"><strong>{shown(actor)}</strong> {shown(summary)}</p>
          <span class="soft">{moment(at)}</span>
        </div>
        <div class="card">
          <h2 class="unseen">One more choice</h2>
          <StartAtLogin />
        </div>
      </Step>
    {:else}
      <TryIt lastCall={calls.value?.[0]} />
    {/if}
  </div>

  <footer>
    <div>
      {#if step > 0 && !proof}<Button kind="quiet" onclick={() => (step -= 1)}>Back</Button>{/if}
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
        <Button large kind={proof ? "primary" : "plain"} onclick={finish}>
          {proof ? "Done" : "Try it later"}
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
