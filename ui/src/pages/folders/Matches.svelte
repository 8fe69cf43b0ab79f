<!-- @component What a rule or a name matches in the shared folders. -->
<script lang="ts">
  import Loaded from "../../components/Loaded.svelte";
  import { request } from "../../lib/backend";
  import { count, number } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";
  import { shown } from "../../lib/text";

  const { ruleOrPattern }: { ruleOrPattern: string } = $props();

  const FIRST_FEW = 3;

  const wanted = $derived(ruleOrPattern);
  const matches = new Live(["settings"], () => request("hidden_by", { rule_or_pattern: wanted }));
</script>

{#snippet listed(paths: string[])}
  <ul>
    {#each paths as path, index (index)}<li>{shown(path)}</li>{/each}
  </ul>
{/snippet}

<Loaded small from={matches}>
  {#snippet children({ count: found, paths, complete })}
    <div class="soft">
      {#if found === 0 && complete}
        <p>Matches nothing in your shared folders now.</p>
      {:else if found === 0}
        <p>No match so far, but there was too much to look through it all.</p>
      {:else}
        <p>Matches {complete ? "" : "at least"} {count(found, "item")}:</p>
        {@render listed(paths.slice(0, FIRST_FEW))}
        {#if found > FIRST_FEW}
          <details>
            <summary>{number(found - FIRST_FEW)} more</summary>
            {@render listed(paths.slice(FIRST_FEW))}
            {#if found > paths.length}<p>and {number(found - paths.length)} that are not listed</p>{/if}
          </details>
        {/if}
      {/if}
    </div>
  {/snippet}
</Loaded>

<style>
  li {
    color: var(--ink);
    overflow-wrap: anywhere;
  }
</style>
