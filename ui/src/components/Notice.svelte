<!-- @component A sentence that stands out, with the way forward beside it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { CircleAlert, CircleCheck, Info, type Icon } from "../lib/icons";
  import type { Tone } from "../lib/tone";

  interface Props {
    tone?: Tone;
    icon?: Icon;
    role?: "alert" | "status";
    children: Snippet;
    actions?: Snippet;
  }

  const { tone = "warm", icon, role, children, actions }: Props = $props();

  const Glyph = $derived(icon ?? (tone === "bad" ? CircleAlert : tone === "good" ? CircleCheck : Info));
</script>

<div class="notice" data-tone={tone} {role}>
  <Glyph size={16} />
  <p class="grow">{@render children()}</p>
  {@render actions?.()}
</div>

<style>
  .notice {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 8px 8px 12px;
    border-radius: 10px;
    background: var(--wash);
    color: var(--tone);
    font-size: 13px;
  }
  p {
    padding: 2px 4px 2px 0;
    color: var(--ink);
    white-space: pre-line;
  }
  .notice :global(.plain) {
    color: var(--ink);
  }
</style>
