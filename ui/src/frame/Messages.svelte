<!-- @component Shows the toast, question and report of lib/messages. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import { CircleAlert, CircleCheck, X } from "../lib/icons";
  import { messages } from "../lib/messages.svelte";
  import { shown } from "../lib/text";

  const TOAST_MS = 7000;

  const { toast, question, report } = $derived(messages);

  /** The pointer or the keyboard is on the toast. */
  let held = $state(false);

  function dismiss() {
    messages.toast = undefined;
    held = false;
  }

  function act(run: () => unknown) {
    dismiss();
    return run();
  }

  $effect(() => {
    if (!toast || toast.failure || held) return;
    const timer = setTimeout(dismiss, TOAST_MS);
    return () => clearTimeout(timer);
  });
</script>

<section
  aria-label="Messages"
  aria-live="polite"
  onpointerenter={() => (held = true)}
  onpointerleave={() => (held = false)}
  onfocusin={() => (held = true)}
  onfocusout={() => (held = false)}
>
  {#each toast ? [toast] : [] as current (current)}
    {const { text, failure, action } = $derived(current)}
    <div class="toast row" data-tone={failure ? "bad" : "good"}>
      {#if failure}<CircleAlert size={17} />{:else}<CircleCheck size={17} />{/if}
      <p class="grow">{shown(text)}</p>
      {#if action}<Button onclick={() => act(action.run)}>{action.label}</Button>{/if}
      <Button kind="quiet" icon={X} label="Dismiss" onclick={dismiss} />
    </div>
  {/each}
</section>

{#each question ? [question] : [] as current (current)}
  <Dialog urgent title={current.title} onclose={() => current.answer(false)}>
    <p>{shown(current.text)}</p>
    {#snippet buttons()}
      <Button autofocus onclick={() => current.answer(false)}>Cancel</Button>
      <Button kind={current.danger ? "danger" : "primary"} onclick={() => current.answer(true)}>
        {current.yes}
      </Button>
    {/snippet}
  </Dialog>
{/each}

{#if report}
  <Dialog wide urgent title={report.title} onclose={() => (messages.report = undefined)}>
    {#each report.lines as line, index (index)}<p>{shown(line)}</p>{/each}
  </Dialog>
{/if}

<style>
  section {
    position: fixed;
    z-index: 2;
    right: 20px;
    bottom: 20px;
    max-width: min(520px, 100vw - 40px);
  }
  .toast {
    gap: 10px;
    padding: 8px 8px 8px 14px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow-high);
    animation: rise 0.2s ease-out;
  }
  .toast > :global(svg) {
    color: var(--tone);
  }
</style>
