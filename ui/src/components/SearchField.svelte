<!-- @component Reports what was typed once the typing pauses. Ctrl+F or ⌘F comes here. -->
<script lang="ts">
  import { Search } from "../lib/icons";

  interface Props {
    label: string;
    value: string;
    autofocus?: boolean;
    onsearch: (text: string) => void;
  }

  const { label, value, autofocus, onsearch }: Props = $props();

  let input: HTMLInputElement;
  let pause: ReturnType<typeof setTimeout> | undefined;

  function typed() {
    clearTimeout(pause);
    const text = input.value;
    pause = setTimeout(() => onsearch(text), 150);
  }

  function focus() {
    input.focus();
    input.select();
  }

  function shortcut(event: KeyboardEvent) {
    if (event.key !== "f" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    focus();
  }

  $effect(() => {
    if (autofocus) focus();
  });
</script>

<svelte:window onkeydown={shortcut} />

<span class="grow">
  <Search size={15} />
  <input
    class="field"
    type="search"
    aria-label={label}
    placeholder={label}
    spellcheck="false"
    {value}
    oninput={typed}
    bind:this={input}
  />
</span>

<style>
  span {
    position: relative;
  }
  span :global(svg) {
    position: absolute;
    top: 9px;
    left: 10px;
    color: var(--ink-soft);
  }
  input {
    width: 100%;
    padding-left: 32px;
  }
  input::-webkit-search-cancel-button {
    filter: grayscale(1);
    opacity: 0.7;
  }
</style>
