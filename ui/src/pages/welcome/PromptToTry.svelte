<script lang="ts">
  import CopyButton from "../../components/CopyButton.svelte";
  import { app } from "../../lib/app.svelte";
  import { shown } from "../../lib/text";

  const folder = $derived(app.folders.value?.shared[0]?.name ?? "shared");
  const prompt = $derived(
    `Use Porchlight to look through my ${shown(folder)} folder and tell me what is in it.`,
  );
</script>

<div class="card row">
  <p class="grow">{prompt}</p>
  <CopyButton primary text={prompt} label="Copy the prompt" />
</div>

<style>
  div {
    gap: 20px;
    padding: 16px 16px 16px 20px;
    text-align: left;
  }
  p {
    font: 420 17px/1.4 var(--font-display);
  }
</style>
