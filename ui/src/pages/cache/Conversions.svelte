<!-- @component Says what became of each file that was dropped or picked. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { CacheEntry } from "../../lib/api.gen";
  import { count, number } from "../../lib/format";
  import { Check, CircleAlert, Lock, RefreshCw, X } from "../../lib/icons";
  import { fileName, shown } from "../../lib/text";
  import { conversions, dismiss, type Conversion } from "./conversions.svelte";

  const { onopen }: { onopen: (entry: CacheEntry) => void } = $props();

  const all = $derived(conversions.shown);
  const finished = $derived(all.every(({ finished }) => finished));
  const made = $derived(all.filter(({ entry }) => entry).length);

  function stateOf({ entry, locked, problem, reading }: Conversion) {
    if (entry) return { icon: Check, tone: "good", text: "Converted." } as const;
    if (locked) return { icon: Lock, tone: "warm", text: "Locked. It needs its password." } as const;
    if (problem) return { icon: CircleAlert, tone: "bad", text: problem.message } as const;
    return { icon: RefreshCw, tone: "plain", text: reading ? "Reading…" : "Waiting…" } as const;
  }
</script>

{#if all.length > 0}
  <section class="card divided" aria-label="Files you added">
    <div class="row">
      <p class="grow" role="status">
        <strong>{number(made)} of {count(all.length, "file")} converted</strong>
      </p>
      {#if finished}<Button
          kind="quiet"
          icon={X}
          label="Dismiss this list"
          onclick={() => dismiss(all)}
        />{/if}
    </div>
    <ul class="divided">
      {#each all as conversion (conversion)}
        {const { path, entry, locked, problem } = $derived(conversion)}
        {const { icon, tone, text } = $derived(stateOf(conversion))}
        {const name = $derived(shown(fileName(path)))}
        <li class="row">
          <Tile small {icon} {tone} />
          <p class="grow">
            <strong class="one-line" title={path}>{name}</strong>
            <span class="soft">{shown(text)}</span>
          </p>
          {#if entry}
            <Button kind="link" label="See the text of {name}" onclick={() => onopen(entry)}>
              See the text
            </Button>
          {:else if locked}
            <Button onclick={() => conversion.unlock()}>Enter the password…</Button>
          {:else if problem?.remedy}
            <RemedyButton remedy={problem.remedy} />
          {/if}
        </li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  .row {
    min-height: 44px;
    padding: 6px 8px 6px 16px;
  }
</style>
