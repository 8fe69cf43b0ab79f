<script lang="ts">
  import Section from "../../components/Section.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import type { Preferences } from "../../lib/api.gen";
  import { app, savePreferences } from "../../lib/app.svelte";
  import { inTurn } from "../../lib/backend";
  import { isConfigured } from "../assistants/assistants";
  import Endpoint from "./Endpoint.svelte";

  const { preferences }: { preferences: Preferences } = $props();

  const HTTP_TITLE = "Let other programs connect";

  const withHooks = $derived(
    app.assistants.value?.known.filter((assistant) => assistant.hooks !== null && isConfigured(assistant)) ??
      [],
  );

  function setHooks(id: string, hooks: boolean) {
    return inTurn(async (send) => {
      // Hooks are set by connecting, which must not let back in one that has been disconnected meanwhile.
      const assistant = (await send("assistants")).known.find((known) => known.id === id);
      if (!assistant || !isConfigured(assistant)) {
        throw new Error(
          `${assistant?.name ?? "That assistant"} is no longer connected, so nothing was changed.`,
        );
      }
      await send("connect", { id, hooks });
    });
  }
</script>

<Section title="Advanced">
  <div class="card divided">
    {#each withHooks as { id, name, hooks } (id)}
      {const title = $derived(`Convert documents for ${name}`)}
      <Setting {title} text="Adds hooks, so it gets a readable copy even when it opens a document by itself.">
        {#snippet control()}
          <Switch label={title} on={hooks === true} onchange={(hooks) => setHooks(id, hooks)} />
        {/snippet}
      </Setting>
    {/each}
    <Setting title={HTTP_TITLE} text="For tools on this computer that ask for an address and a token.">
      {#snippet control()}
        <Switch
          label={HTTP_TITLE}
          on={preferences.http_enabled}
          onchange={(http_enabled) => savePreferences({ http_enabled })}
        />
      {/snippet}
      {#if preferences.http_enabled}<Endpoint port={preferences.http_port} />{/if}
    </Setting>
  </div>
</Section>
