<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Form from "../../components/Form.svelte";
  import type { CacheEntry } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { fileName } from "../../lib/text";

  interface Props {
    path: string;
    onunlocked: (entry: CacheEntry) => void;
    onclose: () => void;
  }

  const { path, onunlocked, onclose }: Props = $props();

  let password = $state("");

  async function unlock() {
    onunlocked(await request("unlock_document", { path, password }));
    onclose();
  }
</script>

<Dialog title="Unlock {fileName(path)}" {onclose}>
  <p>
    The password is kept in this computer’s keychain. Your assistant can then read the document, but never
    sees the password.
  </p>
  <Form primary button="Unlock" onsubmit={unlock}>
    <input
      class="field grow"
      type="password"
      aria-label="Password"
      placeholder="Password"
      autocomplete="off"
      required
      bind:value={password}
    />
  </Form>
  {#snippet buttons()}<Button onclick={onclose}>Cancel</Button>{/snippet}
</Dialog>
