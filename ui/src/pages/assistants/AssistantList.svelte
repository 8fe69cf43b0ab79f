<!-- @component The assistants on this computer or, when there are none, where to get one. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import type { Assistant } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { shell } from "../../lib/backend";
  import { ExternalLink, MessageCircle } from "../../lib/icons";
  import AssistantRow from "./AssistantRow.svelte";
  import { isHere } from "./assistants";

  const { known, onconnected }: { known: Assistant[]; onconnected?: () => void } = $props();

  const here = $derived(known.filter(isHere));
</script>

{#if here.length > 0}
  <ul class="card divided" aria-label="Assistants on this computer">
    {#each here as assistant (assistant.id)}<AssistantRow {assistant} {onconnected} />{/each}
  </ul>
{:else}
  <Empty
    icon={MessageCircle}
    title="No assistant found yet"
    text="Claude Desktop is an easy one to start with. Install it, open it once, then come back here."
  >
    <Button kind="primary" icon={ExternalLink} onclick={() => shell.openHomepage("claude-desktop")}>
      Get Claude Desktop
    </Button>
    <Button onclick={app.assistants.refresh}>Look again</Button>
  </Empty>
{/if}
