<!-- @component The passing remark of lib/messages, for as long as it is true. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Button from "../components/Button.svelte";
  import RemedyButton from "../components/RemedyButton.svelte";
  import { app } from "../lib/app.svelte";
  import { onChange } from "../lib/backend";
  import { CircleAlert, CircleCheck, X } from "../lib/icons";
  import { messages, withdraw, type Toast } from "../lib/messages.svelte";
  import { shown } from "../lib/text";
  import { troubles } from "../lib/troubles";

  const TOAST_MS = 7000;

  const { toast } = $derived(messages);
  const failure = () => (messages.toast?.failure ? messages.toast : undefined);

  /** The one that the pointer or the keyboard is on. */
  let held = $state.raw<Toast>();

  function act(toast: Toast, run: () => unknown) {
    withdraw(toast);
    return run();
  }

  $effect(() => {
    if (!toast || toast.failure || held === toast) return;
    const timer = setTimeout(withdraw, TOAST_MS, toast);
    return () => clearTimeout(timer);
  });

  // A failure is overcome when a change made after it works, or when something that was wrong comes right.
  $effect(() =>
    onChange((outcome) => {
      const earlier = failure();
      outcome.then(
        () => withdraw(earlier),
        () => undefined,
      );
    }),
  );
  let wasWrong: string[] = [];
  $effect(() => {
    const isWrong = troubles();
    if (wasWrong.some((trouble) => !isWrong.includes(trouble))) untrack(() => withdraw(failure()));
    wasWrong = isWrong;
  });
</script>

<section
  class={{ "above-footer": app.preferences.value?.welcomed === false }}
  aria-label="Messages"
  aria-live="polite"
  onpointerenter={() => (held = toast)}
  onpointerleave={() => (held = undefined)}
  onfocusin={() => (held = toast)}
  onfocusout={() => (held = undefined)}
>
  {#each toast ? [toast] : [] as current (current)}
    {const { text, failure, action, remedy } = $derived(current)}
    <div class="toast row" data-tone={failure ? "bad" : "good"}>
      {#if failure}<CircleAlert size={17} />{:else}<CircleCheck size={17} />{/if}
      <p class="grow">{shown(text)}</p>
      {#if action}<Button onclick={() => act(current, action.run)}>{action.label}</Button>{/if}
      {#if remedy}<RemedyButton {remedy} ondone={() => withdraw(current)} />{/if}
      <Button kind="quiet" icon={X} label="Dismiss" onclick={() => withdraw(current)} />
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    z-index: 2;
    right: 20px;
    bottom: 20px;
    max-width: min(520px, 100vw - 40px);
  }
  .above-footer {
    bottom: 80px;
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
