<!-- @component Stands where there is nothing to show, and invites the first step. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "../lib/icons";
  import type { Tone } from "../lib/tone";

  interface Props {
    icon: Icon;
    title: string;
    text: string;
    tone?: Tone;
    children?: Snippet;
  }

  const { icon: Glyph, title, text, tone = "warm", children }: Props = $props();
</script>

<div class="empty">
  <span data-tone={tone}><Glyph size={26} strokeWidth={1.6} /></span>
  <h2>{title}</h2>
  <p>{text}</p>
  {#if children}<div class="cluster">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    max-width: 440px;
    margin: 0 auto;
    padding: 7vh 16px 28px;
    text-align: center;
  }
  span {
    display: grid;
    place-items: center;
    width: 64px;
    height: 64px;
    margin: 0 auto 20px;
    border-radius: 50%;
    background: var(--wash);
    color: var(--tone);
  }
  [data-tone="warm"] {
    box-shadow: 0 0 44px 6px var(--glow);
  }
  h2 {
    margin-bottom: 6px;
    font: 540 20px/1.25 var(--font-display);
  }
  p {
    color: var(--ink-soft);
    text-wrap: balance;
  }
  .cluster {
    justify-content: center;
    margin-top: 20px;
  }
</style>
