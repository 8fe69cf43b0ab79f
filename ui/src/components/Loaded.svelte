<!-- @component Shows a live answer, or that it is on its way, or why it is not coming. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import { CircleAlert } from "../lib/icons";
  import type { Live } from "../lib/live.svelte";
  import { shown } from "../lib/text";
  import Button from "./Button.svelte";
  import Empty from "./Empty.svelte";
  import ProblemNotice from "./ProblemNotice.svelte";
  import RemedyButton from "./RemedyButton.svelte";

  interface Props {
    from: Live<T>;
    /** For a part of a page rather than the whole of it. */
    small?: boolean;
    children: Snippet<[T]>;
  }

  const { from, small, children }: Props = $props();
</script>

{#snippet retry()}
  <Button onclick={from.refresh}>Try again</Button>
{/snippet}

{#if from.problem && small}
  <ProblemNotice problem={from.problem} onremedied={from.refresh} children={retry} />
{:else if from.problem}
  <div role="alert">
    <Empty icon={CircleAlert} tone="bad" title="This could not be shown" text={shown(from.problem.message)}>
      {#if from.problem.remedy}<RemedyButton remedy={from.problem.remedy} ondone={from.refresh} />{/if}
      {@render retry()}
    </Empty>
  </div>
{:else if from.value === undefined}
  <div class={["loading", { "card divided": !small, small }]} role="status" aria-label="Loading">
    {#each small ? [1] : [1, 2, 3, 4] as line (line)}
      <div class="row padded"><i></i><i></i></div>
    {/each}
  </div>
{:else}
  {@render children(from.value)}
{/if}

<style>
  /* Delayed, so that a quick answer does not flash. */
  .loading {
    animation: appear 0.3s 0.2s backwards;
  }
  .small .padded {
    padding: 2px 0;
  }
  i {
    width: 28px;
    height: 28px;
    border-radius: 14px;
    background: var(--line);
  }
  i + i {
    width: 45%;
    height: 10px;
  }
  .row:nth-child(even) i + i {
    width: 30%;
  }
</style>
