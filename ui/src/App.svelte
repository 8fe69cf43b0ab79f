<script lang="ts">
  import Loaded from "./components/Loaded.svelte";
  import Logo from "./components/Logo.svelte";
  import ApprovalDialog from "./frame/ApprovalDialog.svelte";
  import Banners from "./frame/Banners.svelte";
  import Messages from "./frame/Messages.svelte";
  import Sidebar from "./frame/Sidebar.svelte";
  import { app } from "./lib/app.svelte";
  import type { Live } from "./lib/live.svelte";
  import { navigation } from "./lib/navigation.svelte";
  import { pages } from "./pages";
  import PasswordPrompt from "./pages/cache/PasswordPrompt.svelte";
  import Welcome from "./pages/welcome/Welcome.svelte";

  const { status, preferences, folders, assistants } = app;

  const answered = ({ value, problem }: Live<unknown>) => Boolean(value ?? problem);
  const welcoming = $derived(preferences.value?.welcomed === false);
  // The welcome picks its step by what is shared and connected.
  const starting = $derived(!answered(preferences) || (welcoming && ![folders, assistants].every(answered)));

  const CurrentPage = $derived(pages[navigation.page].component);
  const approvals = $derived(status.value?.approvals ?? []);

  /** The web view's own menu offers Reload and Back, which make no sense here. Text keeps its menu. */
  function limitContextMenu(event: MouseEvent) {
    if (!(event.target instanceof HTMLInputElement) && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window oncontextmenu={limitContextMenu} />

<div class="window">
  {#if !status.value || starting}
    <main class="starting">
      <Logo size={88} lit={false} />
      <h1>Porchlight</h1>
      {#if status.problem}
        <Loaded from={status}>{null}</Loaded>
      {:else}
        <p class="soft" role="status">Starting…</p>
      {/if}
    </main>
  {:else if welcoming}
    <Welcome />
  {:else}
    <Sidebar status={status.value} />
    <main>
      <Banners />
      <CurrentPage />
    </main>
  {/if}
</div>

<Messages />
<PasswordPrompt />
{#each approvals.slice(0, 1) as approval (approval.id)}
  <ApprovalDialog {approval} waiting={approvals.length - 1} />
{/each}

<style>
  .window {
    display: flex;
    height: 100%;
  }
  main {
    --gutter: max(32px, (100vw - 1060px) / 2);
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .starting {
    align-items: center;
    justify-content: center;
    gap: 6px;
    animation: appear 0.4s 0.3s backwards;
  }
  @media (max-width: 820px) {
    main {
      --gutter: 20px;
    }
  }
</style>
