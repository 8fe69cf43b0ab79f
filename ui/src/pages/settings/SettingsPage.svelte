<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Page from "../../components/Page.svelte";
  import Section from "../../components/Section.svelte";
  import Setting from "../../components/Setting.svelte";
  import Switch from "../../components/Switch.svelte";
  import WordList from "../../components/WordList.svelte";
  import { app, savePreferences } from "../../lib/app.svelte";
  import { request } from "../../lib/backend";
  import { confirm, toast } from "../../lib/messages.svelte";
  import CheckSetup from "../assistants/CheckSetup.svelte";
  import Advanced from "./Advanced.svelte";
  import ReadScans from "./ReadScans.svelte";
  import StartAtLogin from "./StartAtLogin.svelte";
  import Storage from "./Storage.svelte";
  import Updates from "./Updates.svelte";

  async function disconnectEverything() {
    const agreed = await confirm({
      title: "Disconnect everything?",
      text: "Every assistant and program is refused from now on, even one that is open, was set up by hand or is new. Porchlight is taken out of the settings of those it connected. Your files are not touched, and you can let each in again on the Assistants page.",
      yes: "Disconnect everything",
      danger: true,
    });
    if (!agreed) return;
    await request("disconnect_everything");
    toast("Everything is disconnected. Nothing gets in until you connect it or let it in.");
  }
</script>

<Page title="Settings" lead="Changes are saved as you make them.">
  <Loaded from={app.preferences}>
    {#snippet children(preferences)}
      <Section title="General">
        <div class="card divided">
          <StartAtLogin />
          <Updates on={preferences.check_for_updates} />
          <ReadScans />
          <Setting
            title="Let assistants read the web"
            text="Off at first, because a web address can carry what is in your files to someone else."
          >
            {#snippet control()}
              <Switch
                label="Let assistants read the web"
                on={preferences.web_access}
                onchange={(web_access) => savePreferences({ web_access })}
              />
            {/snippet}
          </Setting>
          {#if preferences.web_access}
            <Setting
              title="Addresses on your own network"
              text="Your router, printer and the like stay out of reach unless you list them here."
            >
              <WordList
                label="Address to allow"
                example="For example wiki.local, or wiki.local:8080"
                words={preferences.allowed_hosts}
                onedit={(edit) => savePreferences((saved) => ({ allowed_hosts: edit(saved.allowed_hosts) }))}
              />
            </Setting>
          {/if}
        </div>
      </Section>
      <Storage {preferences} />
      <Advanced {preferences} />
    {/snippet}
  </Loaded>

  <Section title="Help">
    <div class="card divided">
      <Setting
        title="Is something not working?"
        text="Porchlight tries each connection and says what to fix."
      >
        {#snippet control()}<CheckSetup />{/snippet}
      </Setting>
      <Setting
        title="Shut everything out"
        text="Disconnects every assistant and program. Do this before you uninstall."
      >
        {#snippet control()}
          <Button kind="danger" onclick={disconnectEverything}>Disconnect everything…</Button>
        {/snippet}
      </Setting>
    </div>
  </Section>

  <p class="soft">Porchlight {app.status.value?.version} · No account and no tracking</p>
</Page>

<style>
  p {
    text-align: center;
  }
</style>
