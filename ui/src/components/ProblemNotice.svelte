<!-- @component A problem, with the button that helps. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Problem } from "../lib/api.gen";
  import { shown } from "../lib/text";
  import Notice from "./Notice.svelte";
  import RemedyButton from "./RemedyButton.svelte";

  interface Props {
    problem: Problem;
    onremedied?: () => unknown;
    /** More buttons. */
    children?: Snippet;
  }

  const { problem, onremedied, children }: Props = $props();
</script>

<Notice tone="bad" role="alert">
  {shown(problem.message)}
  {#snippet actions()}
    {#if problem.remedy}<RemedyButton remedy={problem.remedy} ondone={onremedied} />{/if}
    {@render children?.()}
  {/snippet}
</Notice>
