<script lang="ts">
  import { Check, Copy } from "../lib/icons";
  import Button from "./Button.svelte";

  const { text, label, primary }: { text: string; label: string; primary?: boolean } = $props();

  let copied = $state(false);

  async function copy() {
    // WebKit only allows this straight from a click, so nothing may be awaited before it.
    await navigator.clipboard.writeText(text);
    copied = true;
    setTimeout(() => (copied = false), 2000);
  }
</script>

<Button kind={primary ? "primary" : "plain"} icon={copied ? Check : Copy} {label} onclick={copy}>
  {copied ? "Copied" : "Copy"}
</Button>
<span class="unseen" role="status">{copied ? "Copied to the clipboard" : ""}</span>
