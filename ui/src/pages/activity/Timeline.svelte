<!--
  @component
  One stretch of activity under day headings. Scrolling near either end slides the stretch along
  the history, so the page holds the same number of rows however long that is.
-->
<script lang="ts">
  import { onMount, untrack } from "svelte";
  import Button from "../../components/Button.svelte";
  import { day } from "../../lib/format";
  import { ArrowUp } from "../../lib/icons";
  import { shown } from "../../lib/text";
  import EntryRow from "./EntryRow.svelte";
  import { byDay, ROWS_SHOWN, type Stretch } from "./feed";
  import RunRow from "./RunRow.svelte";

  interface Props {
    stretch: Stretch;
    scroller: HTMLElement;
    onmove: (before: number | null) => void;
  }

  const { stretch, scroller, onmove }: Props = $props();

  const SLIDE_ROWS = ROWS_SHOWN / 3;
  const NEAR_PX = 600;

  /** Where the newer stretches began. History is only paged backwards, so this is the way home. */
  let trail: (number | null)[] = [];
  /** Set from asking for another stretch until it is shown. */
  let moving: { before: number | null; keepPlace: boolean } | undefined;
  /** The row the person is looking at, and where it is on screen. */
  let anchor: { id: string | undefined; top: number } | undefined;
  let lastScrollTop = 0;

  const latest = $derived(stretch.query.before === null ? stretch.rows[0]?.newest : undefined);
  const full = $derived(stretch.rows.length === ROWS_SHOWN);

  function move(before: number | null, keepPlace = true) {
    moving = { before, keepPlace };
    onmove(before);
  }

  function older() {
    const lastDropped = full ? stretch.rows[SLIDE_ROWS - 1] : stretch.rows.at(-1);
    if (moving || !lastDropped) return;
    trail.push(stretch.query.before);
    move(lastDropped.oldest.id);
  }

  function newer() {
    if (!moving) move(trail.pop() ?? null);
  }

  function newest() {
    trail = [];
    scroller.scrollTop = 0;
    move(null, false);
  }

  function slideNearEnds() {
    const below = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    const upwards = scroller.scrollTop < lastScrollTop;
    lastScrollTop = scroller.scrollTop;
    if (!upwards && below < NEAR_PX && stretch.hasOlder && full) older();
    else if (upwards && scroller.scrollTop < NEAR_PX && trail.length > 0) newer();
  }

  const rowElements = () => [...scroller.querySelectorAll<HTMLElement>("[data-row]")];

  function noteAnchor() {
    const edge = scroller.getBoundingClientRect().top;
    const row = rowElements().find((row) => row.getBoundingClientRect().top >= edge);
    // At the very top of a live list, new rows should push the old ones down.
    const following = scroller.scrollTop === 0 && stretch.query.before === null && !moving?.keepPlace;
    anchor = row && !following ? { id: row.dataset.row, top: row.getBoundingClientRect().top } : undefined;
  }

  /** WebKit has no scroll anchoring, so it is done by hand, the same way everywhere. */
  function restoreAnchor() {
    const arrived = moving?.before === stretch.query.before;
    const row = rowElements().find((row) => row.dataset.row === anchor?.id);
    if (row && anchor) scroller.scrollTop += row.getBoundingClientRect().top - anchor.top;
    else if (arrived) scroller.scrollTop = 0;
    if (arrived) moving = undefined;
    lastScrollTop = scroller.scrollTop;
  }

  $effect.pre(() => {
    if (stretch.rows.length > 0) untrack(noteAnchor);
  });
  $effect(restoreAnchor);

  onMount(() => {
    scroller.scrollTop = 0;
    scroller.addEventListener("scroll", slideNearEnds, { passive: true });
    return () => scroller.removeEventListener("scroll", slideNearEnds);
  });
</script>

<p class="unseen" role="status">{latest ? `Latest: ${latest.actor} ${shown(latest.summary)}` : ""}</p>

<div class="timeline">
  {#if stretch.query.before !== null}
    <div class="newest"><Button icon={ArrowUp} onclick={newest}>Back to the latest</Button></div>
    <div class="end"><Button kind="link" onclick={newer}>Show newer</Button></div>
  {/if}
  {#each byDay(stretch.rows) as group (group.day)}
    <section>
      <h2>{day(group.day)}</h2>
      <ol class="card divided">
        {#each group.rows as row (row.oldest.id)}
          <li data-row={row.oldest.id}>
            {#if row.entries.length > 1}<RunRow {row} />{:else}<EntryRow
                entry={row.newest}
                search={stretch.query.search}
              />{/if}
          </li>
        {/each}
      </ol>
    </section>
  {/each}
  {#if stretch.hasOlder}
    <div class="end"><Button kind="link" onclick={older}>Show older</Button></div>
  {/if}
</div>

<style>
  .timeline {
    margin-top: -4px;
    overflow-anchor: none;
  }
  section + section {
    margin-top: 14px;
  }
  h2 {
    position: sticky;
    z-index: 1;
    top: 0;
    margin: 0 -4px;
    padding: 6px 6px 8px;
    background: var(--ground);
    color: var(--ink-soft);
    font-size: 13px;
  }
  ol {
    overflow: hidden;
  }
  .end {
    padding: 10px;
    text-align: center;
  }
  .newest {
    position: fixed;
    z-index: 2;
    right: calc(var(--gutter) + 12px);
    bottom: 20px;
    border-radius: var(--radius-small);
    box-shadow: var(--shadow-high);
  }
</style>
