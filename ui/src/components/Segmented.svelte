<!-- @component A few choices side by side. If `onchange` fails or gives false, the old one comes back. -->
<script lang="ts" generics="T extends string">
  import { Selection } from "../lib/selection.svelte";

  interface Props {
    label: string;
    options: Record<T, string>;
    value: T;
    onchange: (value: T) => unknown;
  }

  const { label, options, value, onchange }: Props = $props();
  const name = $props.id();

  const keys = $derived(Object.keys(options).filter((key): key is T => key in options));
  const selection = new Selection(() => value);
</script>

<div role="radiogroup" aria-label={label}>
  {#each keys as option (option)}
    <label>
      <input
        type="radio"
        {name}
        checked={selection.shown === option}
        onchange={() => selection.pick(option, onchange)}
      />
      <span>{options[option]}</span>
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 9px;
    background: var(--sunken);
    -webkit-user-select: none;
    user-select: none;
  }
  label {
    position: relative;
  }
  input {
    position: absolute;
    width: 100%;
    height: 100%;
    opacity: 0;
  }
  span {
    display: block;
    padding: 0 11px;
    border-radius: 6px;
    color: var(--ink-soft);
    font-size: 13px;
    font-weight: 500;
    line-height: 26px;
  }
  label:hover span {
    color: var(--ink);
  }
  :checked + span {
    background: var(--raised);
    box-shadow:
      0 0 0 1px var(--line-strong),
      var(--shadow);
    color: var(--ink);
  }
  :focus-visible + span {
    outline: 2px solid var(--accent);
  }
  @media (forced-colors: active) {
    :checked + span {
      text-decoration: underline;
    }
  }
</style>
