<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Page from "../../components/Page.svelte";
  import SearchField from "../../components/SearchField.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import type { ActivityFilter } from "../../lib/api.gen";
  import { request, shell } from "../../lib/backend";
  import { count } from "../../lib/format";
  import { Download, Undo } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { toast } from "../../lib/messages.svelte";
  import { fileName } from "../../lib/text";
  import { loadStretch, type Query } from "./feed";
  import NoActivity from "./NoActivity.svelte";
  import { shortfall } from "./shortfall.svelte";
  import ShortfallDialog from "./ShortfallDialog.svelte";
  import Timeline from "./Timeline.svelte";
  import UndoSinceDialog from "./UndoSinceDialog.svelte";
  import WorkInProgress from "./WorkInProgress.svelte";

  const FILTERS: Record<ActivityFilter, string> = {
    all: "All",
    changes: "Changes",
    reads: "Reads",
    problems: "Problems",
  };

  let query = $state.raw<Query>({ filter: "all", search: "", before: null });
  let scroller = $state<HTMLElement>();
  let undoingSince = $state(false);

  const feed = new Live(["activity"], () => loadStretch(query));

  function narrow(changes: Partial<Query>) {
    query = { ...query, ...changes, before: null };
  }

  async function exportActivity() {
    const path = await shell.pickSavePath("Porchlight activity.csv");
    if (path === null) return;
    const saved = await request("export_activity", { filter: query.filter, search: query.search, path });
    toast(`Saved ${count(saved, "entry", "entries")} to ${fileName(path)}.`, {
      label: "Show in folder",
      run: () => shell.reveal(path),
    });
  }
</script>

<Page title="Activity" lead="Everything your assistants do with your files." bind:scroller>
  {#snippet actions()}
    <Button kind="quiet" icon={Download} onclick={exportActivity}>Export…</Button>
    <Button icon={Undo} onclick={() => (undoingSince = true)}>Undo since…</Button>
  {/snippet}
  {#snippet toolbar()}
    <Segmented
      label="Show"
      options={FILTERS}
      value={query.filter}
      onchange={(filter) => narrow({ filter })}
    />
    <SearchField label="Search activity" value={query.search} onsearch={(search) => narrow({ search })} />
  {/snippet}

  <WorkInProgress />
  <Loaded from={feed}>
    {#snippet children(stretch)}
      {#if stretch.rows.length === 0 && stretch.query.before === null}
        <NoActivity query={stretch.query} onreset={() => narrow({ filter: "all", search: "" })} />
      {:else if scroller}
        {#key `${stretch.query.filter} ${stretch.query.search}`}
          <Timeline {stretch} {scroller} onmove={(before) => (query = { ...query, before })} />
        {/key}
      {/if}
    {/snippet}
  </Loaded>
</Page>

{#if undoingSince}<UndoSinceDialog onclose={() => (undoingSince = false)} />{/if}
{#each shortfall.current ? [shortfall.current] : [] as current (current)}
  <ShortfallDialog {...current} onclose={() => (shortfall.current = undefined)} />
{/each}
