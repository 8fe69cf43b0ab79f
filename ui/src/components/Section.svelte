<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, lead, children }: { title: string; lead?: string; children: Snippet } = $props();
</script>

<section class="stack">
  <div>
    <h2>{title}</h2>
    {#if lead}<p class="soft">{lead}</p>{/if}
  </div>
  {@render children()}
</section>
