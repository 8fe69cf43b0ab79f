<!-- @component A button that shows it is busy while `onclick` runs, and reports a failure. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Action } from "../lib/action.svelte";
  import type { Icon } from "../lib/icons";

  interface Props {
    onclick?: () => unknown;
    kind?: "plain" | "primary" | "quiet" | "link" | "danger";
    large?: boolean;
    icon?: Icon;
    /** The full name, where the visible text is missing or repeats down a list. */
    label?: string;
    submit?: boolean;
    busy?: boolean;
    disabled?: boolean;
    autofocus?: boolean;
    children?: Snippet;
  }

  const {
    onclick,
    kind = "plain",
    large,
    icon: Glyph,
    label,
    submit,
    busy,
    disabled,
    autofocus,
    children,
  }: Props = $props();

  const action = new Action();
  const working = $derived(busy || action.busy);

  function click(event: MouseEvent) {
    // The second half of a double click would land on whatever the first half brought here.
    if (working || disabled || event.detail > 1) event.preventDefault();
    else if (onclick) void action.run(onclick);
  }
</script>

<!-- `aria-disabled` rather than `disabled`, which would drop the keyboard's focus. -->
<!-- svelte-ignore a11y_autofocus -->
<button
  type={submit ? "submit" : "button"}
  class={[kind, { large, working, disabled, square: !children }]}
  aria-label={label}
  aria-disabled={working || disabled}
  title={children ? undefined : label}
  {autofocus}
  onclick={click}
>
  {#if Glyph}<Glyph size={15} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    position: relative;
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: 32px;
    padding: 0 12px;
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-small);
    background: var(--raised);
    box-shadow: var(--shadow);
    font-size: 13px;
    font-weight: 500;
    white-space: nowrap;
  }
  button:hover {
    background-image: linear-gradient(var(--hover), var(--hover));
  }
  button:active {
    box-shadow: none;
    opacity: 0.85;
  }
  .primary {
    border-color: var(--lamp-edge);
    background: var(--lamp);
    color: var(--on-lamp);
    font-weight: 600;
  }
  .primary:hover {
    background: var(--lamp-bright);
  }
  .danger {
    color: var(--bad);
  }
  .quiet,
  .link {
    padding: 0 8px;
    border-color: transparent;
    background: none;
    box-shadow: none;
    color: var(--ink-soft);
  }
  .link {
    color: var(--accent);
  }
  .quiet:hover {
    color: var(--ink);
  }
  .large {
    height: 40px;
    padding: 0 22px;
    border-radius: 10px;
    font-size: 14px;
  }
  .square {
    width: 32px;
    padding: 0;
  }
  .disabled {
    opacity: 0.45;
    pointer-events: none;
  }
  /* Delayed, so that quick work shows nothing. */
  .working::after {
    content: "";
    position: absolute;
    inset: auto 100% 0 auto;
    width: 50%;
    height: 2px;
    background: currentColor;
    animation: sweep 1s 0.2s ease-in-out infinite;
  }
  @keyframes sweep {
    to {
      transform: translateX(300%);
    }
  }
</style>
