<script lang="ts">
  import type { CacheListing } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { bytes, duration, number, roughly } from "../../lib/format";

  const { listing }: { listing: CacheListing } = $props();

  const limit = $derived(app.preferences.value?.cache_limit_bytes);
  const totals = $derived([
    { figure: number(listing.count), name: listing.count === 1 ? "copy" : "copies" },
    {
      figure: roughly(listing.tokens),
      name: "tokens of text",
      hint: "A token is about three quarters of a word.",
    },
    { figure: duration(listing.saved_ms), name: "of waiting saved" },
    { figure: bytes(listing.bytes), name: limit === undefined ? "used" : `used of ${bytes(limit)}` },
  ]);
</script>

<ul class="card" aria-label="Totals">
  {#each totals as { figure, name, hint } (name)}
    <li title={hint}><strong>{figure}</strong> <span class="soft">{name}</span></li>
  {/each}
</ul>

<style>
  ul {
    display: flex;
    padding: 12px 0;
  }
  li {
    flex: 1 1 auto;
    padding: 0 16px;
  }
  li + li {
    border-left: 1px solid var(--line);
  }
  strong {
    display: block;
    font: 540 22px/1.25 var(--font-display);
  }
</style>
