<script lang="ts">
  import { Action } from "../lib/action.svelte";

  const { on, label, onchange }: { on: boolean; label: string; onchange: (on: boolean) => unknown } =
    $props();

  const action = new Action();
</script>

<button
  type="button"
  role="switch"
  aria-checked={on}
  aria-label={label}
  onclick={() => action.run(() => onchange(!on))}
></button>

<style>
  button {
    flex: none;
    width: 40px;
    height: 24px;
    padding: 2px;
    border: 1px solid transparent;
    border-radius: 12px;
    background: var(--control-edge);
    transition: background 0.15s;
  }
  button::before {
    content: "";
    display: block;
    width: 18px;
    height: 18px;
    border: 1px solid transparent;
    border-radius: 50%;
    background: #fff;
    box-shadow: 0 1px 3px rgb(0 0 0 / 35%);
    transition: transform 0.15s;
  }
  [aria-checked="true"] {
    border-color: var(--lamp-edge);
    background: var(--lamp);
  }
  [aria-checked="true"]::before {
    transform: translateX(16px);
  }
</style>
