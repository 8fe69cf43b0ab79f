/** A readable copy in pieces that are quick to draw. Offsets are in bytes, as the sidecar's are. */
import type { Stretch } from "../../lib/api.gen";
import { request } from "../../lib/backend";

const MOST_LINES = 300;
const MOST_CHARACTERS = 30_000;

export interface Excerpt {
  start: number;
  markdown: string;
  /** Where the next one starts; null at the end. */
  next: number | null;
}

/** Text of which assistants have had either all or nothing. */
export interface Passage {
  start: number;
  markdown: string;
  sent: boolean;
}

const encode = (text: string) => new TextEncoder().encode(text);
const decode = (bytes: Uint8Array) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

export async function loadExcerpt(key: string, start: number): Promise<Excerpt> {
  const { markdown, next } = await request("cache_text", { key, offset: start });
  let kept = "";
  for (const line of markdown.split("\n", MOST_LINES)) {
    if (kept.length < MOST_CHARACTERS) kept += `${line}\n`;
  }
  return kept.length < markdown.length
    ? { start, markdown: kept, next: start + encode(kept).length }
    : { start, markdown, next };
}

/** Cuts an excerpt wherever a stretch that was sent starts or ends. */
export function passagesOf({ start, markdown }: Excerpt, sent: Stretch[]): Passage[] {
  const bytes = encode(markdown);
  const edges = sent.flatMap((stretch) => [stretch.start, stretch.end]);
  const starts = [start, ...new Set(edges.filter((edge) => edge > start && edge < start + bytes.length))];
  return starts.map((from, index) => ({
    start: from,
    markdown: decode(bytes.subarray(from - start, (starts[index + 1] ?? Infinity) - start)),
    sent: sent.some((stretch) => stretch.start <= from && from < stretch.end),
  }));
}

const isRule = (line = "") => /^\|[|: -]*---[|: -]*$/.test(line);

/** Gives rows that were cut off from their table's heading an empty one, without which they are no table. */
export function standingAlone(markdown: string): string {
  const lines = markdown.split("\n");
  const [first = "", second] = lines;
  const rest = lines.slice(1).join("\n");
  if (!first.startsWith("|")) {
    const isEndOfRow = (first === "" || first.endsWith("|")) && second?.startsWith("|");
    return isEndOfRow ? `${first}\n\n${standingAlone(rest)}` : markdown;
  }
  if (isRule(second)) return markdown;

  const cellsIn = (row: string) => row.replaceAll("\\|", "").split("|").length - 2;
  const end = lines.findIndex((line) => !line.startsWith("|"));
  const columns = Math.max(1, ...lines.slice(0, end < 0 ? undefined : end).map(cellsIn));
  return `|${" |".repeat(columns)}\n|${"---|".repeat(columns)}\n${isRule(first) ? rest : markdown}`;
}
