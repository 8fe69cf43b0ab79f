<!-- @component A modal that is open for as long as it is on the page. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { reportFailuresTo } from "../lib/action.svelte";
  import type { Problem } from "../lib/api.gen";
  import { shown } from "../lib/text";
  import Button from "./Button.svelte";
  import ProblemNotice from "./ProblemNotice.svelte";

  interface Props {
    title: string;
    /** Called on Escape, and by the Close button of a dialog with no `buttons`. */
    onclose: () => void;
    wide?: boolean;
    urgent?: boolean;
    children: Snippet;
    buttons?: Snippet;
  }

  const { title, onclose, wide, urgent, children, buttons }: Props = $props();
  const id = $props.id();

  // A toast would be hidden behind the dialog.
  let failure = $state.raw<Problem>();
  reportFailuresTo((problem) => {
    failure = problem;
    return () => {
      if (failure === problem) failure = undefined;
    };
  });

  function open(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    return () => {
      // After Escape the browser has given the focus back already, and the person may have moved on.
      const isAdrift = document.activeElement === document.body || dialog.contains(document.activeElement);
      if (isAdrift && opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog
  class={{ wide }}
  role={urgent ? "alertdialog" : undefined}
  aria-labelledby="{id}-title"
  aria-describedby={urgent ? `${id}-body` : undefined}
  {onclose}
  {@attach open}
>
  <h2 id="{id}-title">{shown(title)}</h2>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div id="{id}-body" class="body stack" tabindex={wide ? 0 : undefined}>
    {@render children()}
    {#if failure}<ProblemNotice problem={failure} onremedied={() => (failure = undefined)} />{/if}
  </div>
  <div class="buttons cluster">
    {#if buttons}{@render buttons()}{:else}<Button autofocus onclick={onclose}>Close</Button>{/if}
  </div>
</dialog>

<style>
  dialog {
    width: 440px;
    max-width: calc(100vw - 48px);
    max-height: calc(100vh - 48px);
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: 16px;
    background: var(--card);
    box-shadow: var(--shadow-high);
    color: inherit;
    animation: rise 0.16s ease-out;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  .wide {
    width: 640px;
  }
  h2 {
    flex: none;
    max-height: 30vh;
    padding: 22px 24px 6px;
    overflow: hidden;
    font: 540 20px/1.3 var(--font-display);
  }
  .body {
    position: relative;
    gap: 12px;
    padding: 4px 24px;
    overflow-y: auto;
    outline-offset: -3px;
  }
  .buttons {
    justify-content: flex-end;
    padding: 16px 24px 20px;
  }
</style>
