<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Notice from "../../components/Notice.svelte";
  import type { Assistant, Connection } from "../../lib/api.gen";
  import { request, shell } from "../../lib/backend";
  import { count } from "../../lib/format";
  import { FolderPlus, RefreshCw } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import type { Tone } from "../../lib/tone";
  import { ACCESS, share } from "../folders/sharing";
  import { iconOf, isConfigured } from "./assistants";
  import ProgramLine from "./ProgramLine.svelte";

  const { assistant, onconnected }: { assistant: Assistant; onconnected?: () => void } = $props();

  const STATES: Record<Connection, { word: string; tone: Tone; button: string }> = {
    not_connected: { word: "Not connected", tone: "plain", button: "Connect" },
    restart_needed: { word: "Restart needed", tone: "warm", button: "Disconnect" },
    connected: { word: "Connected", tone: "good", button: "Disconnect" },
    needs_repair: { word: "Needs repair", tone: "bad", button: "Repair" },
  };

  const { id, name, connection, importable_folders: importable } = $derived(assistant);
  const { word, tone, button } = $derived(STATES[connection]);
  const configured = $derived(isConfigured(assistant));

  const described = (path: string) =>
    assistant.read_only_folders.includes(path) ? `${shown(path)} (${ACCESS.read_only})` : shown(path);

  async function shareImportable() {
    const paths = importable;
    const { known } = await request("assistants");
    // What was shown is shared, and as Look only if the other tool has it so now or had it so then.
    const now = known.find((other) => other.id === id)?.read_only_folders ?? [];
    await share(paths, [...assistant.read_only_folders, ...now]);
  }

  const disconnect = () => request("disconnect", { id });

  async function connect() {
    await request("connect", { id, hooks: null });
    onconnected?.();
  }
</script>

<li class="padded stack">
  <ProgramLine icon={iconOf(assistant)} {name} state={word} {tone}>
    {#if connection === "needs_repair"}
      <Button kind="quiet" label="Disconnect {name}" onclick={disconnect}>Disconnect</Button>
    {/if}
    <Button
      kind={configured ? "quiet" : "primary"}
      label="{button} {name}"
      onclick={configured ? disconnect : connect}
    >
      {button}
    </Button>
  </ProgramLine>

  {#if assistant.problem}
    {const [file] = $derived(assistant.config_files)}
    <Notice tone="bad">
      {shown(assistant.problem)}
      {#snippet actions()}
        {#if file}<Button onclick={() => shell.reveal(file)}>Show the file</Button>{/if}
      {/snippet}
    </Notice>
  {:else if connection === "needs_repair"}
    <Notice tone="bad">Porchlight’s entry in {name} is gone or out of date. Repair puts it right.</Notice>
  {:else if connection === "restart_needed"}
    <Notice icon={RefreshCw}>{assistant.restart_hint}</Notice>
  {/if}

  {#if assistant.may_overwrite && !configured}
    <Notice>{name} is open and could overwrite this change. It is safest to quit it first.</Notice>
  {/if}

  {#if importable.length > 0}
    <Notice tone="plain" icon={FolderPlus}>
      {name} already uses {count(importable.length, "folder")} through another tool:
      {importable.map(described).join(", ")}
      {#snippet actions()}
        <Button onclick={shareImportable}>Share here too</Button>
      {/snippet}
    </Notice>
  {/if}
</li>
