<script lang="ts">
  import Button from "../components/Button.svelte";
  import Logo from "../components/Logo.svelte";
  import type { Status } from "../lib/api.gen";
  import { app } from "../lib/app.svelte";
  import { request } from "../lib/backend";
  import { count } from "../lib/format";
  import { Pause, Play } from "../lib/icons";
  import { go, navigation, type PageId } from "../lib/navigation.svelte";
  import { shown } from "../lib/text";
  import type { Tone } from "../lib/tone";
  import { pages } from "../pages";

  const { status }: { status: Status } = $props();

  const ids = Object.keys(pages) as PageId[];
  const shared = $derived(app.folders.value?.shared ?? []);

  const flagged: Partial<Record<PageId, boolean>> = $derived({
    folders: shared.some((folder) => folder.state !== "ready"),
    assistants: app.assistants.value?.known.some((assistant) => assistant.connection === "needs_repair"),
  });

  const state: { title: string; text: string; tone: Tone } = $derived.by(() => {
    const [work] = status.work;
    if (status.paused) return { title: "Paused", text: "Nothing is shared", tone: "plain" };
    if (status.approvals.length > 0)
      return { title: "Needs attention", text: "Waiting for you", tone: "bad" };
    if (status.attention) return { title: "Needs attention", text: "See the red note", tone: "bad" };
    if (work) return { title: "Working", text: shown(work.message), tone: "warm" };
    const text = shared.length > 0 ? `Sharing ${count(shared.length, "folder")}` : "No folders shared";
    return { title: "Ready", text, tone: "good" };
  });

  function shortcut(event: KeyboardEvent) {
    const page = event.key === "," ? "settings" : ids[Number(event.key) - 1];
    if (!page || !(event.metaKey || event.ctrlKey) || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    go(page);
    document.getElementById(`go-${page}`)?.focus();
  }
</script>

<svelte:window onkeydown={shortcut} />

<aside aria-label="Porchlight">
  <p class="brand"><Logo size={36} lit={!status.paused} />Porchlight</p>
  <nav aria-label="Pages">
    {#each ids as id (id)}
      {const { title, icon: Glyph } = $derived(pages[id])}
      <button
        id="go-{id}"
        class="pressable"
        aria-current={navigation.page === id ? "page" : undefined}
        onclick={() => go(id)}
      >
        <Glyph size={17} strokeWidth={1.8} />
        <span class="grow">{title}</span>
        {#if flagged[id]}<span class="dot" data-tone="bad" role="img" aria-label="needs attention"
          ></span>{/if}
      </button>
    {/each}
  </nav>
  <div class="state card stack">
    <div>
      <p class="row" role="status"><span class="dot" data-tone={state.tone}></span>{state.title}</p>
      <p class="soft one-line">{state.text}</p>
    </div>
    <Button
      icon={status.paused ? Play : Pause}
      onclick={() => request("set_paused", { paused: !status.paused })}
    >
      {status.paused ? "Resume" : "Pause"}
    </Button>
  </div>
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    width: 212px;
    padding: 25px 12px 12px;
    border-right: 1px solid var(--line);
    background: radial-gradient(220px 150px at 30px 40px, var(--glow), transparent) var(--sidebar);
  }
  .brand {
    display: flex;
    align-items: center;
    gap: 7px;
    margin: 0 0 20px 2px;
    font: 560 19px var(--font-display);
  }
  nav {
    display: grid;
    gap: 2px;
    margin-bottom: auto;
  }
  nav button {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 36px;
    padding: 0 10px;
    border: 1px solid transparent;
    border-radius: 9px;
    color: var(--ink-soft);
    font-weight: 500;
    white-space: nowrap;
  }
  nav [aria-current],
  nav [aria-current]:hover {
    border-color: var(--line);
    background: var(--card);
    box-shadow: var(--shadow);
    color: var(--ink);
  }
  [aria-current] :global(svg) {
    color: var(--accent);
  }
  .dot {
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--tone);
    box-shadow: 0 0 0 3px var(--wash);
  }
  .state {
    padding: 12px;
  }
  .state .row {
    gap: 9px;
    padding-left: 3px;
    font-weight: 600;
  }
  .state .soft {
    padding-left: 20px;
  }
  @media (max-width: 820px) {
    aside {
      width: 186px;
    }
  }
</style>
