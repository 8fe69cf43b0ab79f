<script lang="ts">
  import Section from "../../components/Section.svelte";
  import Switch from "../../components/Switch.svelte";
  import type { Folder } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { shown } from "../../lib/text";

  const { folders }: { folders: Folder[] } = $props();
</script>

<Section
  title="Where to search"
  lead="A folder that is switched off stays shared, but is left out of searches."
>
  <ul class="card divided">
    {#each folders as { path, name, indexed } (path)}
      <li class="padded row">
        <p class="grow one-line" title={path}>
          <strong>{shown(name)}</strong>
          <span class="soft">{shown(path)}</span>
        </p>
        <Switch
          label="Search in {shown(name)}"
          on={indexed}
          onchange={(indexed) => request("set_indexed", { path, indexed })}
        />
      </li>
    {/each}
  </ul>
</Section>

<style>
  strong {
    margin-right: 6px;
  }
</style>
