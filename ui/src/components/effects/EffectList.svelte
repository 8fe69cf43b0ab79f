<!-- @component What happened, or would happen, to each item. -->
<script lang="ts" module>
  export const EFFECTS_PER_PAGE = 20;
</script>

<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Effect } from "../../lib/api.gen";
  import { shown } from "../../lib/text";
  import RemedyButton from "../RemedyButton.svelte";
  import { placesOf, sizesOf, verbOf } from "./wording";

  interface Props {
    effects: Effect[];
    /** Buttons for one item. */
    tools?: Snippet<[Effect]>;
  }

  const { effects, tools }: Props = $props();
</script>

{#if effects.length > 0}
  <ul class="divided" aria-label="Items">
    {#each effects as effect, index (index)}
      {const { problem } = $derived(effect)}
      {const { item, journey } = $derived(placesOf(effect))}
      {const facts = $derived([journey, sizesOf(effect)].filter(Boolean).join(" · "))}
      <li>
        <div class="text">
          <p>
            <strong class={{ stopped: problem }}>{verbOf(effect)}</strong>
            <span title={item}>{shown(item)}</span>
          </p>
          {#if facts}<p class="soft">{shown(facts)}</p>{/if}
          {#if problem}<p class="soft">{shown(problem.message)}</p>{/if}
        </div>
        <div class="tools">
          {#if problem?.remedy}<RemedyButton remedy={problem.remedy} />{/if}
          {@render tools?.(effect)}
        </div>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    border-radius: var(--radius-small);
    background: var(--sunken);
    font-size: 13px;
  }
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    min-height: 38px;
    padding: 3px 4px 3px 12px;
  }
  .text {
    flex: 1 1 220px;
    min-width: 0;
    padding: 4px 8px 4px 0;
  }
  .stopped {
    color: var(--bad);
  }
  .tools {
    display: flex;
    margin-left: auto;
  }
</style>
