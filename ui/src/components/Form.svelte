<!-- @component One line of fields with the button that sends them. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { Action } from "../lib/action.svelte";
  import Button from "./Button.svelte";

  interface Props {
    button: string;
    primary?: boolean;
    onsubmit: () => unknown;
    children: Snippet;
  }

  const { button, primary, onsubmit, children }: Props = $props();

  const action = new Action();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(onsubmit);
  }
</script>

<form class="cluster" onsubmit={submit}>
  {@render children()}
  <Button submit kind={primary ? "primary" : "plain"} busy={action.busy}>{button}</Button>
</form>
