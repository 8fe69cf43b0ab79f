<script lang="ts" module>
  import { EVERYTHING } from "./narrowing";

  /** They outlive the page, so that coming back finds the same results. */
  let query = $state("");
  let narrowing = $state.raw(EVERYTHING);
</script>

<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Page from "../../components/Page.svelte";
  import SearchField from "../../components/SearchField.svelte";
  import { app } from "../../lib/app.svelte";
  import { FolderPlus, Pause, Search } from "../../lib/icons";
  import { go } from "../../lib/navigation.svelte";
  import Filters from "./Filters.svelte";
  import Indexing from "./Indexing.svelte";
  import Results from "./Results.svelte";
  import Scans from "./Scans.svelte";
  import SearchedFolders from "./SearchedFolders.svelte";

  let scroller = $state<HTMLElement>();

  function search(text: string) {
    query = text;
    scroller?.scrollTo(0, 0);
  }
</script>

<Page title="Search" lead="Find a document by what it says, whatever it is called." bind:scroller>
  {#snippet toolbar()}
    <SearchField autofocus label="Search inside your documents" value={query} onsearch={search} />
  {/snippet}

  <Loaded from={app.folders}>
    {#snippet children({ shared })}
      {#if shared.length === 0}
        <Empty icon={FolderPlus} title="Nothing to search yet" text="Search looks in the folders you share.">
          <Button kind="primary" onclick={() => go("folders")}>Choose a folder</Button>
        </Empty>
      {:else if app.status.value?.paused}
        <Empty
          icon={Pause}
          tone="calm"
          title="Search is paused too"
          text="Porchlight opens none of your files until you resume."
        />
      {:else}
        <Indexing />
        <Scans />
        {#if query.trim()}
          <Filters
            folders={shared.map(({ path }) => path)}
            {narrowing}
            onchange={(chosen) => (narrowing = chosen)}
          />
          <Results {query} {narrowing} />
        {:else}
          <Empty
            icon={Search}
            title="What do you remember of it?"
            text="A name or a few of its words are enough, even misspelt. For an exact phrase, use quotation marks."
          />
        {/if}
        <SearchedFolders folders={shared} />
      {/if}
    {/snippet}
  </Loaded>
</Page>
