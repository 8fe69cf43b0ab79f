<script lang="ts">
  import { tick } from "svelte";
  import DropZone from "../../components/DropZone.svelte";
  import type { CacheEntry } from "../../lib/api.gen";
  import { asProblem, request } from "../../lib/backend";
  import { count } from "../../lib/format";
  import { FileUp } from "../../lib/icons";
  import { toast } from "../../lib/messages.svelte";
  import CacheList from "./CacheList.svelte";
  import PasswordDialog from "./PasswordDialog.svelte";
  import Preview from "./Preview.svelte";

  let opened = $state.raw<CacheEntry>();
  let locked = $state<string>();
  let converting = $state<string>();

  /** One that cannot be read does not hold up the others. */
  async function convert(paths: string[]) {
    const converted: CacheEntry[] = [];
    const failures: string[] = [];
    for (const path of paths) {
      converting = path;
      try {
        converted.push(await request("convert_file", { path, again: false }));
      } catch (error) {
        const { code, message } = asProblem(error);
        if (code === "ERR_DOCUMENT_LOCKED" && locked === undefined) locked = path;
        else failures.push(message);
      }
    }
    converting = undefined;
    opened = paths.length === 1 ? converted[0] : undefined;
    if (failures.length > 0) throw new Error(failures.join(" "));
    if (converted.length > 1) toast(`Made ${count(converted.length, "readable copy", "readable copies")}.`);
  }

  async function closePreview() {
    const key = opened?.key ?? "";
    opened = undefined;
    await tick();
    document.getElementById(`copy-${key}`)?.focus();
  }
</script>

<!-- The list stays on the page, so that coming back finds it as it was left. -->
<div class={{ behind: opened }}>
  <CacheList
    {converting}
    onconvert={convert}
    onopen={(entry) => (opened = entry)}
    onunlock={(path) => (locked = path)}
  />
</div>
{#each opened ? [opened] : [] as entry (entry)}
  <Preview {entry} onreplace={(entry) => (opened = entry)} onclose={closePreview} />
{/each}

{#if locked}
  <PasswordDialog
    path={locked}
    onunlocked={(entry) => (opened = entry)}
    onclose={() => (locked = undefined)}
  />
{/if}

<DropZone
  icon={FileUp}
  title="Drop to make a readable copy"
  text="See a document just as your assistant would. This does not share it."
  ondrop={convert}
/>

<style>
  div {
    display: contents;
  }
  .behind {
    display: none;
  }
</style>
