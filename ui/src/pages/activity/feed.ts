/** Turns the sidecar's pages of activity into one stretch of rows, short enough to keep on screen. */
import type { Activity, ActivityFilter, ActivityKind } from "../../lib/api.gen";
import { request } from "../../lib/backend";
import { count, startOfDay } from "../../lib/format";

export const ROWS_SHOWN = 120;
/** Bounds the work when thousands of reads fold into a single row. */
const MOST_ENTRIES = 2000;
const PAGE = 200;
const SHORTEST_RUN = 3;
/** An entry names no more than this. One that may have more keeps its own line, which counts them all. */
const MOST_PATHS = 1000;
const LOOKING: ActivityKind[] = ["read", "search"];

export interface Query {
  filter: ActivityFilter;
  search: string;
  /** The stretch starts below this id, or at the newest entry. */
  before: number | null;
}

/** One entry, or a run of reads folded into one line. */
export interface Row {
  newest: Activity;
  /** Its id names the row, as it stays the same while a run grows. */
  oldest: Activity;
  entries: Activity[];
  /** The run may go on beyond the entries that were loaded. */
  cutShort?: boolean;
}

export interface Stretch {
  query: Query;
  rows: Row[];
  hasOlder: boolean;
}

const single = (entry: Activity): Row => ({ newest: entry, oldest: entry, entries: [entry] });
const isLook = (entry: Activity) =>
  LOOKING.includes(entry.kind) && entry.outcome === "done" && entry.paths.length < MOST_PATHS;

export function foldReads(entries: Activity[]): Row[] {
  const rows: Row[] = [];
  for (const entry of entries) {
    const run = rows.at(-1);
    const continues =
      run &&
      isLook(entry) &&
      isLook(run.oldest) &&
      entry.actor === run.oldest.actor &&
      startOfDay(entry.time) === startOfDay(run.oldest.time);
    if (continues) {
      run.entries.push(entry);
      run.oldest = entry;
    } else {
      rows.push(single(entry));
    }
  }
  return rows.flatMap((row) => (row.entries.length < SHORTEST_RUN ? row.entries.map(single) : row));
}

export async function loadStretch(query: Query): Promise<Stretch> {
  // Someone who searches, or asks for the reads, wants to see each one.
  const folding = query.filter === "all" && !query.search;
  const entries: Activity[] = [];
  for (;;) {
    const before = entries.at(-1)?.id ?? query.before;
    const page = await request("activity", { ...query, before, limit: PAGE });
    entries.push(...page);
    const rows = folding ? foldReads(entries) : entries.map(single);
    const atEnd = page.length < PAGE;
    if (atEnd || rows.length > ROWS_SHOWN || entries.length >= MOST_ENTRIES) {
      const last = rows.at(-1);
      if (last && !atEnd) last.cutShort = true;
      return { query, rows: rows.slice(0, ROWS_SHOWN), hasOlder: !atEnd || rows.length > ROWS_SHOWN };
    }
  }
}

export function byDay(rows: Row[]): { day: number; rows: Row[] }[] {
  const days = new Map<number, Row[]>();
  for (const row of rows) {
    const day = startOfDay(row.newest.time);
    days.set(day, [...(days.get(day) ?? []), row]);
  }
  return [...days].map(([day, rows]) => ({ day, rows }));
}

/** Follows the actor, as an entry's own summary does. */
export function summarizeRun({ entries, cutShort }: Row) {
  const orMore = cutShort ? " or more" : "";
  const reads = entries.filter((entry) => entry.kind === "read");
  const items = new Set(reads.flatMap((entry) => entry.paths)).size;
  const searches = entries.length - reads.length;
  const parts = [
    items > 0 && `looked at ${count(items, "item")}${orMore}`,
    searches > 0 && `made ${count(searches, "search", "searches")}${orMore}`,
  ];
  return parts.filter(Boolean).join(" and ") || "looked around";
}
