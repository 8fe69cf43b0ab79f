<!-- @component A drop-down list. If `onchange` fails or gives false, the old choice comes back. -->
<script lang="ts" generics="T extends string | number">
  import { ChevronRight } from "../lib/icons";
  import { Selection } from "../lib/selection.svelte";

  interface Props {
    label: string;
    options: T[];
    describe: (option: T) => string;
    value: T;
    onchange: (value: T) => unknown;
  }

  const { label, options, describe, value, onchange }: Props = $props();

  const selection = new Selection(() => value);
</script>

<span>
  <select
    class="field"
    aria-label={label}
    bind:value={() => selection.shown, (option) => selection.pick(option, onchange)}
  >
    {#each options.includes(value) ? options : [value, ...options] as option (option)}
      <option value={option}>{describe(option)}</option>
    {/each}
  </select>
  <ChevronRight size={14} />
</span>

<style>
  span {
    position: relative;
    flex: none;
  }
  select {
    min-width: 108px;
    padding-right: 30px;
    background: var(--raised);
    box-shadow: var(--shadow);
    font-weight: 500;
  }
  span :global(svg) {
    position: absolute;
    top: 9px;
    right: 9px;
    transform: rotate(90deg);
    color: var(--ink-soft);
    pointer-events: none;
  }
</style>
