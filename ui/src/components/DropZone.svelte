<!-- @component While it is on the page, the whole window takes dropped files and folders. -->
<script lang="ts">
  import { Action } from "../lib/action.svelte";
  import { onDrag } from "../lib/backend";
  import type { Icon } from "../lib/icons";
  import Empty from "./Empty.svelte";

  interface Props {
    icon: Icon;
    title: string;
    text: string;
    ondrop: (paths: string[]) => unknown;
  }

  const { ondrop, ...invitation }: Props = $props();

  const action = new Action();
  let hovering = $state(false);

  $effect(() =>
    onDrag((drag) => {
      hovering = drag.type === "enter";
      if (drag.type === "drop") void action.run(() => ondrop(drag.paths));
    }),
  );
</script>

{#if hovering}
  <div><Empty {...invitation} /></div>
{/if}

<style>
  div {
    position: fixed;
    z-index: 3;
    inset: 12px;
    display: grid;
    place-items: center;
    padding-bottom: 7vh;
    border: 2px dashed var(--lamp-edge);
    border-radius: 18px;
    background: var(--ground);
    box-shadow: 0 0 0 20px var(--ground);
    animation: appear 0.12s;
  }
</style>
