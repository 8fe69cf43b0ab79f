<!-- @component Shows the toast, question and report of lib/messages. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import RemedyButton from "../components/RemedyButton.svelte";
  import { messages } from "../lib/messages.svelte";
  import { shown } from "../lib/text";
  import Toast from "./Toast.svelte";

  const { questions, report } = $derived(messages);

  const closeReport = () => (messages.report = undefined);
</script>

<Toast />

{#each questions.slice(0, 1) as question (question)}
  {const { title, text, items, yes, other, danger, answer } = $derived(question)}
  <Dialog urgent wide={Boolean(items)} {title} onclose={() => answer("cancel")}>
    <p>{shown(text)}</p>
    {#if items}
      <ul class="soft">
        {#each items as item, index (index)}<li>{shown(item)}</li>{/each}
      </ul>
    {/if}
    {#snippet buttons()}
      <Button autofocus onclick={() => answer("cancel")}>Cancel</Button>
      {#if other}<Button onclick={() => answer("other")}>{other}</Button>{/if}
      <Button kind={danger ? "danger" : "primary"} onclick={() => answer("yes")}>{yes}</Button>
    {/snippet}
  </Dialog>
{/each}

{#if report}
  <Dialog wide urgent title={report.title} onclose={closeReport}>
    {#each report.lines as line, index (index)}<p>{shown(line)}</p>{/each}
    {#snippet buttons()}
      {#if report.remedy}<RemedyButton remedy={report.remedy} />{/if}
      <Button autofocus onclick={closeReport}>Close</Button>
    {/snippet}
  </Dialog>
{/if}
