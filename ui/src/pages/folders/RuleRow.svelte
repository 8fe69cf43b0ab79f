<!-- @component A built-in rule that hides one kind of secret. -->
<script lang="ts">
  import Switch from "../../components/Switch.svelte";
  import type { PrivacyRule } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { confirm } from "../../lib/messages.svelte";
  import Matches from "./Matches.svelte";

  const { rule }: { rule: PrivacyRule } = $props();

  const { id, title } = $derived(rule);
  const patterns = $derived(rule.patterns.join(", "));

  // Finding the matches means going through every shared folder, so it waits to be asked for.
  let open = $state(false);

  async function setActive(active: boolean) {
    const agreed =
      active ||
      (await confirm({
        title: `Stop hiding “${title}”?`,
        text: `Assistants will be able to read these in your shared folders: ${patterns}`,
        yes: "Stop hiding",
        danger: true,
      }));
    if (agreed) await request("set_privacy_rule", { id, active });
  }
</script>

<div class="padded row">
  <div class="grow">
    <h3>{title}</h3>
    <details bind:open>
      <summary aria-label="What it matches: {title}">What it matches</summary>
      {#if open}
        <div class="stack">
          <p class="soft">{patterns}</p>
          <Matches ruleOrPattern="rule:{id}" />
        </div>
      {/if}
    </details>
  </div>
  <Switch label="Hide {title}" on={rule.active} onchange={setActive} />
</div>

<style>
  h3 {
    font-weight: 500;
  }
  .row {
    align-items: start;
    gap: 24px;
  }
  .row > :global(button) {
    margin-top: 8px;
  }
  .stack {
    gap: 4px;
    margin-top: 4px;
  }
</style>
