<!-- @component The frame of a page: a heading that stays put above a body that scrolls. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    lead: string;
    /** Goes before the title. */
    back?: Snippet;
    actions?: Snippet;
    toolbar?: Snippet;
    scroller?: HTMLElement;
    children: Snippet;
  }

  let { title, lead, back, actions, toolbar, scroller = $bindable(), children }: Props = $props();
</script>

<header>
  <div class="row">
    {@render back?.()}
    <h1 class="grow one-line">{title}</h1>
    {#if actions}<div class="cluster">{@render actions()}</div>{/if}
  </div>
  <p>{lead}</p>
  {#if toolbar}<div class="toolbar row">{@render toolbar()}</div>{/if}
</header>
<!-- Focusable, since WebKit does not otherwise let the keyboard scroll it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="body" role="group" aria-label={title} tabindex="0" bind:this={scroller}>
  <div class="content">{@render children()}</div>
</div>

<style>
  header {
    padding: 26px var(--gutter) 14px;
  }
  h1 {
    line-height: 34px;
  }
  p {
    color: var(--ink-soft);
    overflow-wrap: anywhere;
  }
  .toolbar {
    gap: 8px;
    margin-top: 16px;
  }
  .body {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    outline-offset: -3px;
  }
  .content {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 22px;
    padding: 4px var(--gutter) 32px;
  }
</style>
