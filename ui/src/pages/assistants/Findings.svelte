<!-- @component Checks the setup, offers the fix for each failure, and checks again after it. -->
<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import RemedyButton from "../../components/RemedyButton.svelte";
  import Tile from "../../components/Tile.svelte";
  import type { Check as Finding } from "../../lib/api.gen";
  import { app } from "../../lib/app.svelte";
  import { request } from "../../lib/backend";
  import { count, list } from "../../lib/format";
  import { Check, X } from "../../lib/icons";
  import { Live } from "../../lib/live.svelte";
  import { shown } from "../../lib/text";
  import { troubles } from "../../lib/troubles";
  import { awaitingRestart } from "./assistants";

  const { onclose }: { onclose: () => void } = $props();

  const toRestart = $derived(awaitingRestart(app.assistants.value?.known ?? []).map(({ name }) => name));
  /** The findings are renewed whenever this changes behind them. */
  const circumstances = $derived([...troubles(), ...toRestart].join("\n"));

  const findings = new Live([], async () => {
    const checked = { circumstances, all: await request("check_setup") };
    // So that the page behind agrees with them.
    for (const live of [app.assistants, app.folders, app.status]) live.refresh();
    return checked;
  });

  const failuresFirst = (all: Finding[]) => [...all].sort((a, b) => Number(a.passed) - Number(b.passed));

  const title = $derived.by(() => {
    if (findings.problem) return "The check did not finish";
    if (findings.loading || findings.value?.circumstances !== circumstances) return "Checking…";
    const failed = findings.value.all.filter((finding) => !finding.passed).length;
    if (failed > 0) return `${count(failed, "thing")} to fix`;
    if (troubles().length > 0) return "These work, but something else needs attention";
    return toRestart.length > 0 ? `Now restart ${list(toRestart)}` : "Everything works";
  });
</script>

<Dialog wide {title} {onclose}>
  <Loaded small from={findings}>
    {#snippet children({ all })}
      <ul class="divided">
        {#each failuresFirst(all) as { title, passed, detail, remedy }, index (`${index} ${title}`)}
          <li class="row">
            <Tile small icon={passed ? Check : X} tone={passed ? "good" : "bad"} />
            <div class="grow">
              <strong><span class="unseen">{passed ? "Passed:" : "Failed:"}</span> {shown(title)}</strong>
              <p class="soft">{shown(detail)}</p>
            </div>
            {#if remedy}<RemedyButton {remedy} ondone={findings.refresh} />{/if}
          </li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
  {#snippet buttons()}
    <Button busy={findings.loading} onclick={findings.refresh}>Check again</Button>
    <Button kind="primary" autofocus onclick={onclose}>Done</Button>
  {/snippet}
</Dialog>

<style>
  li {
    padding: 10px 0;
  }
</style>
