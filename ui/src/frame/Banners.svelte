<!-- @component What matters on every page: a restart, a problem, a pause, and who need not ask. -->
<script lang="ts">
  import Notice from "../components/Notice.svelte";
  import ProblemNotice from "../components/ProblemNotice.svelte";
  import RemedyButton from "../components/RemedyButton.svelte";
  import { app } from "../lib/app.svelte";
  import { onEvent } from "../lib/backend";
  import { Pause, RefreshCw } from "../lib/icons";
  import { navigation } from "../lib/navigation.svelte";
  import Allowances from "./Allowances.svelte";

  const status = $derived(app.status.value);
  const problem = $derived(app.status.problem ?? status?.attention);
  const saidOnItsRow = $derived(
    problem?.code === "ERR_NEEDS_REPAIR" &&
      navigation.page === "assistants" &&
      app.preferences.value?.welcomed,
  );

  let restarting = $state(false);
  $effect(() => onEvent((event) => (restarting = event.type === "stopped")));
</script>

<div class="banners stack">
  {#if restarting}
    <div class="late">
      <Notice icon={RefreshCw} role="status">Porchlight is starting again. This takes a moment.</Notice>
    </div>
  {:else}
    {#if problem && !saidOnItsRow}<ProblemNotice {problem} />{/if}
    {#if status?.paused}
      <Notice tone="calm" icon={Pause}>
        <strong>Paused.</strong> Assistants cannot read or change anything.
        {#snippet actions()}<RemedyButton remedy={{ type: "resume" }} />{/snippet}
      </Notice>
    {/if}
    <Allowances />
  {/if}
</div>

<style>
  .banners {
    flex: none;
    gap: 6px;
    max-height: 40vh;
    overflow-y: auto;
  }
  .banners:has(> :global(.notice)),
  .late {
    margin: 16px var(--gutter) -8px;
  }
  /* A restart that is over quickly passes unremarked. */
  .late {
    margin-bottom: 0;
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
