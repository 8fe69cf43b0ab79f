<script lang="ts">
  import Select from "../../components/Select.svelte";
  import Setting from "../../components/Setting.svelte";
  import { savePreferences } from "../../lib/app.svelte";
  import { bytes } from "../../lib/format";

  const { limit }: { limit: number } = $props();

  const TITLE = "Space for readable copies";
</script>

<Setting title={TITLE} text="Those unused the longest go first, and are made again when needed.">
  {#snippet control()}
    <Select
      label={TITLE}
      options={[100e6, 250e6, 500e6, 1e9, 2e9, 5e9]}
      describe={bytes}
      value={limit}
      onchange={(cache_limit_bytes) => savePreferences({ cache_limit_bytes })}
    />
  {/snippet}
</Setting>
