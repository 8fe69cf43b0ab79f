<!-- @component Says why the list is empty, and names the step that is missing. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import { app } from "../../lib/app.svelte";
  import { CircleCheck, FolderPlus, History, MessageCircle, Search } from "../../lib/icons";
  import { go } from "../../lib/navigation.svelte";
  import PromptToTry from "../welcome/PromptToTry.svelte";
  import type { Query } from "./feed";

  const { query, onreset }: { query: Query; onreset: () => void } = $props();
</script>

{#if query.filter === "problems" && !query.search}
  <Empty icon={CircleCheck} tone="good" title="No problems" text="Nothing has failed or been refused." />
{:else if query.search || query.filter !== "all"}
  <Empty icon={Search} tone="plain" title="Nothing matches" text="Try other words, or look at everything.">
    <Button onclick={onreset}>Show all activity</Button>
  </Empty>
{:else if app.folders.value?.shared.length === 0}
  <Empty
    icon={FolderPlus}
    title="Start with a folder"
    text="Share a folder, and whatever your assistant does in it appears here."
  >
    <Button kind="primary" onclick={() => go("folders")}>Choose a folder</Button>
  </Empty>
{:else if app.assistants.value?.known.every((assistant) => assistant.connection === "not_connected")}
  <Empty
    icon={MessageCircle}
    title="Now for an assistant"
    text="Connect one, and whatever it does with your files appears here."
  >
    <Button kind="primary" onclick={() => go("assistants")}>Connect an assistant</Button>
  </Empty>
{:else}
  <Empty icon={History} title="All quiet so far" text="Ask your assistant this, and watch it appear here.">
    <PromptToTry />
  </Empty>
{/if}
