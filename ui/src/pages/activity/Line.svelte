<!-- @component A sentence in the timeline that opens to show more. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { Remedy } from "../../lib/api.gen";
  import { time } from "../../lib/format";
  import { ChevronRight, type Icon } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import type { Tone } from "../../lib/tone";

  interface Props {
    icon: Icon;
    tone: Tone;
    actor: string;
    summary: string;
    note?: string | null;
    at: number;
    toggle?: HTMLElement;
    aside?: Snippet;
    /** Goes under the note. */
    remedy?: Remedy | null;
    children: Snippet;
  }

  let {
    icon,
    tone,
    actor,
    summary,
    note,
    at,
    toggle = $bindable(),
    aside,
    remedy,
    children,
  }: Props = $props();

  let open = $state(false);
</script>

<div class={["line row pressable", { open }]}>
  <Tile small {icon} {tone} />
  <div class="grow">
    <button class="toggle" aria-expanded={open} onclick={() => (open = !open)} bind:this={toggle}>
      <strong>{shown(actor)}</strong>
      {shown(summary)}
      {#if note}<span class={["note soft", { clipped: !open }]}>{shown(note)}</span>{/if}
    </button>
    {#if remedy}<div class="remedy"><RemedyButton {remedy} /></div>{/if}
  </div>
  {#if aside}<div class="aside cluster">{@render aside()}</div>{/if}
  <time class="soft" datetime={new Date(at).toISOString()}>{time(at)}</time>
  <ChevronRight size={14} />
</div>
{#if open}
  <div class="more stack">{@render children()}</div>
{/if}

<style>
  .line {
    position: relative;
    min-height: 48px;
    padding: 7px 12px;
  }
  .line > :global(svg) {
    margin-left: -6px;
    color: var(--control-edge);
    pointer-events: none;
    transition: transform 0.15s;
  }
  .open > :global(svg) {
    transform: rotate(90deg);
  }
  .toggle {
    display: block;
    width: 100%;
    outline: none;
  }
  /* The whole line is the button's target. */
  .toggle::after {
    content: "";
    position: absolute;
    inset: 0;
    border-radius: 11px;
  }
  .toggle:focus-visible::after {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .note {
    display: block;
  }
  .clipped {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .remedy {
    margin: 6px 0 2px;
  }
  .aside {
    flex: none;
    justify-content: flex-end;
    gap: 2px 8px;
    max-width: 28%;
  }
  time {
    min-width: 60px;
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }
  .more {
    gap: 6px;
    padding: 6px 12px 8px 52px;
  }
</style>
