<script lang="ts">
  import Button from "./Button.svelte";
  import { shell } from "../lib/backend";
  import { FolderOpen } from "../lib/icons";
  import { fileName, isWebAddress, shown } from "../lib/text";

  const { path }: { path: string } = $props();
</script>

{#if !isWebAddress(path)}
  <Button
    kind="quiet"
    icon={FolderOpen}
    label="Show {shown(fileName(path))} in its folder"
    onclick={() => shell.reveal(path)}
  />
{/if}
