<!-- @component A short list of patterns or names that the person adds to and removes from. -->
<script lang="ts">
  import { X } from "../lib/icons";
  import Button from "./Button.svelte";
  import Form from "./Form.svelte";

  interface Props {
    label: string;
    example: string;
    words: string[];
    onchange: (words: string[]) => unknown;
  }

  const { label, example, words, onchange }: Props = $props();

  let typed = $state("");

  async function add() {
    const word = typed.trim();
    if (word && !words.includes(word)) await onchange([...words, word]);
    typed = "";
  }
</script>

{#if words.length > 0}
  <ul class="cluster">
    {#each new Set(words) as word (word)}
      <li>
        <code class="one-line">{word}</code>
        <Button
          kind="quiet"
          icon={X}
          label="Remove {word}"
          onclick={() => onchange(words.filter((other) => other !== word))}
        />
      </li>
    {/each}
  </ul>
{/if}
<Form button="Add" onsubmit={add}>
  <input
    class="field grow"
    aria-label={label}
    placeholder={example}
    spellcheck="false"
    autocapitalize="off"
    bind:value={typed}
  />
</Form>

<style>
  li {
    display: flex;
    align-items: center;
    max-width: 100%;
    padding-left: 12px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }
</style>
