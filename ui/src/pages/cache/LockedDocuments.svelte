<!-- @component The documents that an assistant could not read for want of a password. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Notice from "../../components/Notice.svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import { request } from "../../lib/backend";
  import { Lock, X } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { fileName, shown } from "../../lib/text";

  const locked = new Live(["cache", "activity"], () => request("locked_documents"));
</script>

{#if locked.value?.length}
  <div class="stack">
    {#each locked.value as { path } (path)}
      {const name = $derived(shown(fileName(path)))}
      <Notice icon={Lock}>
        <strong title={path}>{name}</strong> is locked, so your assistant could not read it.
        {#snippet actions()}
          <RemedyButton remedy={{ type: "enter_password", path }} />
          <Button
            kind="quiet"
            icon={X}
            label="Dismiss the notice about {name}"
            onclick={() => request("dismiss_locked", { path })}
          />
        {/snippet}
      </Notice>
    {/each}
  </div>
{/if}
