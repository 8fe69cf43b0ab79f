<script lang="ts">
  import Button from "../../components/Button.svelte";
  import type { Activity, ActivityKind, Outcome } from "../../lib/api.gen";
  import { Ban, CircleAlert, Eye, Globe, Pencil, Search, Undo, type Icon } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import type { Tone } from "../../lib/tone";
  import EntryDetails from "./EntryDetails.svelte";
  import Line from "./Line.svelte";
  import { undoEntry } from "./undo";

  const { entry, search = "" }: { entry: Activity; search?: string } = $props();

  const KINDS: Record<ActivityKind, { icon: Icon; tone: Tone }> = {
    read: { icon: Eye, tone: "plain" },
    search: { icon: Search, tone: "plain" },
    web: { icon: Globe, tone: "plain" },
    change: { icon: Pencil, tone: "warm" },
    undo: { icon: Undo, tone: "calm" },
  };

  const OUTCOMES: Record<Outcome, { badge: string; tone: Tone; icon?: Icon } | undefined> = {
    done: undefined,
    running: { badge: "Working", tone: "warm" },
    partial: { badge: "Partly done", tone: "warm", icon: CircleAlert },
    refused: { badge: "Refused", tone: "bad", icon: Ban },
    failed: { badge: "Failed", tone: "bad", icon: CircleAlert },
  };

  const outcome = $derived(OUTCOMES[entry.outcome]);
  const undoing = $derived(entry.partly_undone ? "Undo the rest" : "Undo");
  let toggle = $state<HTMLElement>();

  async function undo() {
    // The button is about to go, and the keyboard's place should not go with it.
    toggle?.focus({ preventScroll: true });
    await undoEntry(entry.id);
  }
</script>

<Line
  icon={outcome?.icon ?? KINDS[entry.kind].icon}
  tone={outcome?.tone ?? KINDS[entry.kind].tone}
  actor={entry.actor}
  summary={entry.summary}
  note={entry.explanation}
  remedy={entry.remedy}
  at={entry.time}
  bind:toggle
>
  {#snippet aside()}
    {#if outcome}<span class="badge" data-tone={outcome.tone}>{outcome.badge}</span>{/if}
    {#if entry.undo === "undone"}
      <span class="badge" data-tone="calm">Undone</span>
    {:else if entry.partly_undone}
      <span class="badge" data-tone="warm">Partly undone</span>
    {/if}
    {#if entry.undo === "available" && entry.outcome !== "running"}
      <Button kind="link" icon={Undo} label="{undoing}: {entry.actor} {shown(entry.summary)}" onclick={undo}>
        {undoing}
      </Button>
    {/if}
  {/snippet}
  <EntryDetails {entry} {search} />
</Line>
