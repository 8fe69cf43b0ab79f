<script lang="ts">
  import Loaded from "../../components/Loaded.svelte";
  import Section from "../../components/Section.svelte";
  import Setting from "../../components/Setting.svelte";
  import WordList from "../../components/WordList.svelte";
  import { inTurn, request } from "../../lib/backend";
  import { Live } from "../../lib/live.svelte";
  import Matches from "./Matches.svelte";
  import RuleRow from "./RuleRow.svelte";

  const privacy = new Live(["settings"], () => request("privacy"));

  function editPatterns(edit: (patterns: string[]) => string[]) {
    return inTurn(async (send) => {
      await send("set_privacy_patterns", { patterns: edit((await send("privacy")).patterns) });
    });
  }
</script>

<Section title="Hidden from assistants" lead="These stay out of sight, even inside a shared folder.">
  <Loaded small from={privacy}>
    {#snippet children({ rules, patterns })}
      <div class="card divided">
        {#each rules as rule (rule.id)}<RuleRow {rule} />{/each}
        <Setting
          title="Anything else you name"
          text="A file or folder name, with any extension: Diary hides Diary.docx too. A star stands for any letters."
        >
          <WordList
            label="Name to hide"
            example="For example Diary, or *.tax"
            words={patterns}
            onedit={editPatterns}
          >
            {#snippet about(pattern)}<Matches ruleOrPattern={pattern} />{/snippet}
          </WordList>
        </Setting>
      </div>
    {/snippet}
  </Loaded>
</Section>
