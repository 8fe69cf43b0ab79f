<script lang="ts">
  import Loaded from "../../components/Loaded.svelte";
  import Section from "../../components/Section.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import WordList from "../../components/WordList.svelte";
  import type { PrivacyRule } from "../../lib/api.gen";
  import { request } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";
  import { confirm } from "../../lib/messages.svelte";

  const privacy = new Live(["settings"], () => request("privacy"));

  async function setRule({ id, title, patterns }: PrivacyRule, active: boolean) {
    const agreed =
      active ||
      (await confirm({
        title: `Stop hiding “${title}”?`,
        text: `Assistants will be able to read these in your shared folders: ${patterns.join(", ")}`,
        yes: "Stop hiding",
        danger: true,
      }));
    if (agreed) await request("set_privacy_rule", { id, active });
  }
</script>

<Section title="Hidden from assistants" lead="These stay out of sight, even inside a shared folder.">
  <Loaded small from={privacy}>
    {#snippet children({ rules, patterns })}
      <div class="card divided">
        {#each rules as rule (rule.id)}
          <div class="padded row">
            <div class="grow">
              <h3>{rule.title}</h3>
              <p class="soft one-line" title={rule.patterns.join(", ")}>{rule.patterns.join(", ")}</p>
            </div>
            <Switch label="Hide {rule.title}" on={rule.active} onchange={(active) => setRule(rule, active)} />
          </div>
        {/each}
        <Setting title="Anything else you name" text="A file or folder name. A star stands for any letters.">
          <WordList
            label="Name to hide"
            example="For example Diary, or *.tax"
            words={patterns}
            onchange={(patterns) => request("set_privacy_patterns", { patterns })}
          />
        </Setting>
      </div>
    {/snippet}
  </Loaded>
</Section>

<style>
  h3 {
    font-weight: 500;
  }
  .row {
    gap: 24px;
  }
</style>
