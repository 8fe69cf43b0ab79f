<!-- @component A run of reads, folded into one line. -->
<script lang="ts">
  import Reveal from "../../components/Reveal.svelte";
  import { number, time } from "../../lib/format";
  import { Eye } from "../../lib/icons";
  import { fileName, shown } from "../../lib/text";
  import { summarizeRun, type Row } from "./feed";
  import Line from "./Line.svelte";

  const { row }: { row: Row } = $props();

  const NAMED = 3;
  const LISTED = 50;

  const names = $derived([...new Set(row.entries.flatMap((entry) => entry.paths))]);
  const note = $derived(names.slice(0, NAMED).map(fileName).join(", ") + (names.length > NAMED ? "…" : ""));
</script>

<Line
  icon={Eye}
  tone="plain"
  actor={row.newest.actor}
  summary={summarizeRun(row)}
  {note}
  at={row.newest.time}
>
  <ol>
    {#each row.entries.slice(0, LISTED) as entry (entry.id)}
      <li class="row">
        <span class="grow one-line" title={entry.paths.join("\n")}>{entry.actor} {shown(entry.summary)}</span>
        <span class="soft">{time(entry.time)}</span>
        {#if entry.paths[0]}<Reveal path={entry.paths[0]} />{/if}
      </li>
    {/each}
  </ol>
  {#if row.entries.length > LISTED}
    <p class="soft">And {number(row.entries.length - LISTED)} more. Choose Reads above to see each one.</p>
  {/if}
</Line>

<style>
  li {
    min-height: 32px;
    font-size: 13px;
  }
</style>
