<!-- @component A run of reads, folded into one line. -->
<script lang="ts">
  import Pager from "../../components/Pager.svelte";
  import { Eye } from "../../lib/icons";
  import { fileName } from "../../lib/text";
  import EntryRow from "./EntryRow.svelte";
  import { summarizeRun, type Row } from "./feed";
  import Line from "./Line.svelte";

  const { row }: { row: Row } = $props();

  const NAMED = 3;
  const PAGE = 20;

  const names = $derived([...new Set(row.entries.flatMap((entry) => entry.paths))]);
  const note = $derived(names.slice(0, NAMED).map(fileName).join(", ") + (names.length > NAMED ? "…" : ""));

  let offset = $state(0);
</script>

<Line
  icon={Eye}
  tone="plain"
  actor={row.newest.actor}
  summary={summarizeRun(row)}
  {note}
  at={row.newest.time}
>
  <Pager {offset} size={PAGE} total={row.entries.length} onmove={(to) => (offset = to)} />
  <ol class="divided">
    {#each row.entries.slice(offset, offset + PAGE) as entry (entry.id)}
      <li><EntryRow {entry} /></li>
    {/each}
  </ol>
</Line>

<style>
  ol {
    margin: 0 -12px -8px;
    font-size: 13px;
  }
</style>
