<!-- @component Shows the question of `askForPassword`. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Form from "../../components/Form.svelte";
  import { request } from "../../lib/backend";
  import { toast } from "../../lib/messages.svelte";
  import { fileName, folderOf, shown } from "../../lib/text";
  import { nextPassword, type Asking } from "./passwords.svelte";

  const asking = $derived(nextPassword());

  async function unlock({ path, settle }: Asking, password: string) {
    settle(await request("unlock_document", { path, password }));
    toast(`${fileName(path)} is unlocked.`);
  }
</script>

{#each asking ? [asking] : [] as current (current)}
  <Dialog title="Unlock {fileName(current.path)}" onclose={() => current.settle()}>
    {let password = $state("")}
    <p class="soft">In {shown(folderOf(current.path))}</p>
    <p>
      The password is kept in this computer’s keychain. If the document is in a shared folder, your assistant
      can then read it, but never sees the password.
    </p>
    <Form primary button="Unlock" onsubmit={() => unlock(current, password)}>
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
    {#snippet buttons()}<Button onclick={() => current.settle()}>Cancel</Button>{/snippet}
  </Dialog>
{/each}
