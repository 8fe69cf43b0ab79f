<!-- @component Text in which some words stand out. -->
<script lang="ts">
  import type { SnippetPart } from "../lib/api.gen";
  import { undisguised } from "../lib/text";

  const { parts }: { parts: SnippetPart[] } = $props();
</script>

{#each parts as { text, matched }, index (index)}
  {#if matched}<mark>{undisguised(text)}</mark>{:else}{undisguised(text)}{/if}
{/each}
