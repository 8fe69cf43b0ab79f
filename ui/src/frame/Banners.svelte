<!-- @component What matters on every page: a restart, a pause, or something that needs attention. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { app } from "../lib/app.svelte";
  import { onEvent, request } from "../lib/backend";
  import { Pause, RefreshCw } from "../lib/icons";
  import { confirm } from "../lib/messages.svelte";
  import { go, navigation } from "../lib/navigation.svelte";
  import { shown } from "../lib/text";

  const status = $derived(app.status.value);
  const problem = $derived(app.status.problem ?? status?.attention);
  const needsRepair = $derived(problem?.code === "ERR_NEEDS_REPAIR");

  let restarting = $state(false);
  $effect(() => onEvent((event) => (restarting = event.type === "stopped")));

  async function resetSettings() {
    const agreed = await confirm({
      title: "Start with fresh settings?",
      text: "The damaged settings are set aside and you choose your folders again. Your files and activity stay as they are.",
      yes: "Start afresh",
    });
    if (agreed) await request("reset_settings");
  }
</script>

<div class="stack">
  {#if restarting}
    <div class="late">
      <Notice icon={RefreshCw} role="status">Porchlight is starting again. This takes a moment.</Notice>
    </div>
  {:else if problem?.code === "ERR_SETTINGS_DAMAGED"}
    <Notice tone="bad" role="alert">
      <span title={problem.message}>
        Porchlight’s settings are damaged, so no folder is shared. Your files are not affected.
      </span>
      {#snippet actions()}<Button onclick={resetSettings}>Reset settings…</Button>{/snippet}
    </Notice>
  {:else if problem && !(needsRepair && navigation.page === "assistants")}
    <Notice tone="bad" role="alert">
      {shown(problem.message)}
      {#snippet actions()}
        {#if needsRepair && app.preferences.value?.welcomed}
          <Button onclick={() => go("assistants")}>Go there</Button>
        {/if}
      {/snippet}
    </Notice>
  {:else if status?.paused}
    <Notice tone="calm" icon={Pause}>
      <strong>Paused.</strong> Assistants cannot read or change anything.
      {#snippet actions()}
        <Button onclick={() => request("set_paused", { paused: false })}>Resume</Button>
      {/snippet}
    </Notice>
  {/if}
</div>

<style>
  .stack > :global(*) {
    margin: 16px var(--gutter) -8px;
  }
  /* A restart that is over quickly passes unremarked. */
  .late {
    overflow: hidden;
    animation: unfold 0.2s 1.5s backwards;
  }
  @keyframes unfold {
    from {
      max-height: 0;
      margin-block: 0;
    }
  }
</style>
