<!-- @component A short list of patterns or names that the person adds to and removes from. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { X } from "../lib/icons";
  import { shown } from "../lib/text";
  import Button from "./Button.svelte";
  import Form from "./Form.svelte";

  interface Props {
    label: string;
    example: string;
    words: string[];
    /** Applies `edit` to the list as it is saved, which `words` may be behind. */
    onedit: (edit: (saved: string[]) => string[]) => unknown;
    /** Goes under each word. */
    about?: Snippet<[string]>;
  }

  const { label, example, words, onedit, about }: Props = $props();

  let typed = $state("");

  async function add() {
    const word = typed.trim();
    if (word) await onedit((saved) => (saved.includes(word) ? saved : [...saved, word]));
    if (typed.trim() === word) typed = "";
  }

  const remove = (word: string) => onedit((saved) => saved.filter((other) => other !== word));
</script>

{#if words.length > 0}
  <ul class={about ? "stack" : "cluster"}>
    {#each new Set(words) as word (word)}
      <li>
        <div class="grow">
          <code>{shown(word)}</code>
          {@render about?.(word)}
        </div>
        <Button kind="quiet" icon={X} label="Remove {shown(word)}" onclick={() => remove(word)} />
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
    align-items: start;
    max-width: 100%;
    padding-left: 12px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }
  .grow {
    padding-block: 6px;
    overflow-wrap: anywhere;
  }
</style>
