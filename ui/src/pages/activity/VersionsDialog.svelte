<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import { request, shell } from "../../lib/backend";
  import { bytes, moment } from "../../lib/format";
  import { Live } from "../../lib/live.svelte";
  import { fileName, folderOf, shown } from "../../lib/text";
  import Comparison from "./Comparison.svelte";

  const { path, onclose }: { path: string; onclose: () => void } = $props();

  const versions = new Live(["activity"], () => request("versions", { path }));

  let compared = $state<number>();
  let restored = $state.raw<{ step: number; path: string }>();

  async function restore(step: number) {
    restored = { step, path: await request("restore_version", { step }) };
  }
</script>

<Dialog wide title="Earlier versions of {fileName(path)}" {onclose}>
  <p class="soft">A version comes back as a copy, so nothing is replaced.</p>
  <Loaded small from={versions}>
    {#snippet children(versions)}
      {#if versions.length === 0}
        <Notice tone="plain">No earlier version of this file is saved.</Notice>
      {:else}
        <ol class="card divided">
          {#each versions as { step, time, actor, summary, bytes: size } (step)}
            <li class="padded stack">
              <div class="row">
                <p class="grow">
                  <strong>{moment(time)}</strong><br />
                  <span class="soft">{bytes(size)} · before {actor} {shown(summary)}</span>
                </p>
                <Button kind="link" onclick={() => (compared = compared === step ? undefined : step)}>
                  {compared === step ? "Hide" : "What changed"}
                </Button>
                <Button onclick={() => restore(step)}>Restore a copy</Button>
              </div>
              {#if restored?.step === step}
                {const copy = $derived(restored.path)}
                <Notice tone="good" role="status">
                  Saved as <strong>{shown(fileName(copy))}</strong> in {shown(folderOf(copy))}
                  {#snippet actions()}
                    <Button onclick={() => shell.reveal(copy)}>Show in folder</Button>
                  {/snippet}
                </Notice>
              {/if}
              {#if compared === step}<Comparison {step} />{/if}
            </li>
          {/each}
        </ol>
      {/if}
    {/snippet}
  </Loaded>
</Dialog>
