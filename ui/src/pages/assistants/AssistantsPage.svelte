<script lang="ts">
  import Button from "../../components/Button.svelte";
  import CopyButton from "../../components/CopyButton.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import Page from "../../components/Page.svelte";
  import Section from "../../components/Section.svelte";
  import Setting from "../../components/Setting.svelte";
  import { app } from "../../lib/app.svelte";
  import { shell } from "../../lib/backend";
  import { ExternalLink } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import AssistantList from "./AssistantList.svelte";
  import { isHere } from "./assistants";
  import ByHandList from "./ByHandList.svelte";
  import CheckSetup from "./CheckSetup.svelte";

  // One may have been installed since the list was last asked for.
  app.assistants.refresh();
</script>

<Page title="Assistants" lead="The apps that may work in your shared folders.">
  {#snippet actions()}<CheckSetup />{/snippet}

  <Loaded from={app.assistants}>
    {#snippet children({ known, by_hand, refuses_newcomers, snippet })}
      {const elsewhere = $derived(known.filter((assistant) => !isHere(assistant)))}
      {#if known.some(isHere) || by_hand.length === 0}<AssistantList {known} />{/if}

      {#if by_hand.length > 0 || refuses_newcomers}
        <Section
          title="Set up by hand"
          lead="Each works in your shared folders, or in those that you named when you set it up."
        >
          {#if by_hand.length > 0}<ByHandList programs={by_hand} />{/if}
          {#if refuses_newcomers}
            <Notice tone="calm">
              Since you disconnected everything, a new program is refused at first. Once it has tried, it is
              listed here and you can let it in.
            </Notice>
          {/if}
        </Section>
      {/if}

      {#if elsewhere.length > 0}
        <Section
          title="Also works with"
          lead="Not found on this computer. Each button opens a download page."
        >
          <div class="cluster">
            {#each elsewhere as { id, name } (id)}
              <Button icon={ExternalLink} label="Get {name}" onclick={() => shell.openHomepage(id)}>
                {name}
              </Button>
            {/each}
          </div>
        </Section>
      {/if}

      <Section title="Another assistant">
        <div class="card">
          <Setting
            title="Connect it by hand"
            text="Copy these settings and paste them where it lists its tools."
          >
            {#snippet control()}<CopyButton text={snippet} label="Copy the settings" />{/snippet}
            <details>
              <summary>Details</summary>
              <div class="stack">
                <p class="soft">Porchlight is an MCP server. This is its entry, as JSON:</p>
                <pre class="code">{snippet}</pre>
                {#each known.filter(isHere) as { id, name, config_files } (id)}
                  <p class="soft">{name} keeps its entries in {config_files.map(shown).join(" and ")}</p>
                {/each}
              </div>
            </details>
          </Setting>
        </div>
      </Section>
    {/snippet}
  </Loaded>
</Page>

<style>
  details .stack {
    margin-top: 8px;
  }
</style>
