<!-- @component The port, address and token of the HTTP endpoint. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import CopyButton from "../../components/CopyButton.svelte";
  import Form from "../../components/Form.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import { savePreferences } from "../../lib/app.svelte";
  import { request } from "../../lib/backend";
  import { Eye, EyeOff } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { confirm } from "../../lib/messages.svelte";

  const { port }: { port: number } = $props();
  const id = $props.id();

  const endpoint = new Live(["settings"], () => request("http_endpoint", { renew: false }));

  // By way of a plain number, so that what is being typed is only replaced when the port really changes.
  const savedPort = $derived(port);
  let typedPort = $derived(savedPort);
  let revealed = $state(false);

  async function renew() {
    const agreed = await confirm({
      title: "Make a new token?",
      text: "Programs that use the old one stop working until you give them the new one.",
      yes: "Make a new token",
    });
    if (!agreed) return;
    await request("http_endpoint", { renew: true });
    endpoint.refresh();
  }
</script>

<Form button="Change" onsubmit={() => savePreferences({ http_port: typedPort })}>
  <label class="name soft" for={id}>Port</label>
  <input {id} class="field" type="number" min="1024" max="65535" required bind:value={typedPort} />
</Form>
<Loaded small from={endpoint}>
  {#snippet children({ url, token })}
    <div class="cluster">
      <span class="name soft">Address</span>
      <code class="code grow">{url}</code>
      <CopyButton text={url} label="Copy the address" />
    </div>
    <div class="cluster">
      <span class="name soft">Token</span>
      <code class="code grow">{revealed ? token : "•".repeat(16)}</code>
      <Button
        kind="quiet"
        icon={revealed ? EyeOff : Eye}
        label={revealed ? "Hide the token" : "Show the token"}
        onclick={() => (revealed = !revealed)}
      />
      <Button onclick={renew}>Renew…</Button>
      <CopyButton text={token} label="Copy the token" />
    </div>
  {/snippet}
</Loaded>

<style>
  .name {
    width: 60px;
  }
  input {
    width: 96px;
  }
  code {
    padding-block: 6px;
  }
</style>
