<!-- @component The "Check my setup" button, and the findings it opens. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { Check as Finding } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { count } from "../../lib/format";
  import { Check, X } from "../../lib/icons";
  import { shown } from "../../lib/text";

  let findings = $state.raw<Finding[]>();

  const check = async () => (findings = await request("check_setup"));
  const close = () => (findings = undefined);
</script>

<Button onclick={check}>Check my setup</Button>

{#if findings}
  {const failed = $derived(findings.filter((finding) => !finding.passed).length)}
  <Dialog wide title={failed > 0 ? `${count(failed, "thing")} to fix` : "Everything works"} onclose={close}>
    <ul class="divided">
      {#each findings as { title, passed, detail }, index (index)}
        <li class="row">
          <Tile small icon={passed ? Check : X} tone={passed ? "good" : "bad"} />
          <div class="grow">
            <strong><span class="unseen">{passed ? "Passed:" : "Failed:"}</span> {shown(title)}</strong>
            <p class="soft">{shown(detail)}</p>
          </div>
        </li>
      {/each}
    </ul>
    {#snippet buttons()}
      <Button onclick={check}>Check again</Button>
      <Button kind="primary" autofocus onclick={close}>Done</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  li {
    padding: 10px 0;
  }
</style>
