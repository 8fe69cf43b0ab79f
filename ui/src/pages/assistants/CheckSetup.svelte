<!-- @component The "Check my setup" button, and the findings it opens. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import { onGo } from "../../lib/navigation.svelte";
  import Findings from "./Findings.svelte";

  let open = $state(false);
  const close = () => (open = false);

  $effect(() => onGo(close));
</script>

<Button onclick={() => (open = true)}>Check my setup</Button>

{#if open}<Findings onclose={close} />{/if}
