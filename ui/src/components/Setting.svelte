<!-- @component A title, one sentence and one control. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    text: string;
    control?: Snippet;
    /** Goes underneath. */
    children?: Snippet;
  }

  const { title, text, control, children }: Props = $props();
</script>

<div class="padded stack">
  <div class="row">
    <div class="grow">
      <h3>{title}</h3>
      <p class="soft">{text}</p>
    </div>
    {@render control?.()}
  </div>
  {@render children?.()}
</div>

<style>
  .row {
    gap: 24px;
  }
  h3 {
    font-weight: 500;
  }
</style>
