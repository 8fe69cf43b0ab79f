/** The choices by which a search is narrowed, and what each asks of the sidecar. */
import type { SearchOptions } from "../../lib/api.gen";

export const KINDS: Record<string, string> = {
  "": "Any kind",
  pdf: "PDFs",
  word: "Word documents",
  spreadsheet: "Spreadsheets",
  slides: "Presentations",
  mail: "Mail",
  picture: "Pictures",
  text: "Text files",
};

const DAY_MS = 86_400_000;
const YEARS_OFFERED = 6;

export interface Narrowing {
  kind: string;
  /** Empty for all. */
  folder: string;
  /** A key of `periods`. */
  period: string;
}

export const EVERYTHING: Narrowing = { kind: "", folder: "", period: "Any time" };

type Period = Partial<Pick<SearchOptions, "after" | "before">>;

export function periods(now = Date.now()): Map<string, Period> {
  const thisYear = new Date(now).getFullYear();
  const startOf = (year: number) => new Date(year, 0, 1).getTime();
  const years = Array.from({ length: YEARS_OFFERED }, (_, back) => thisYear - back);
  const first = thisYear - YEARS_OFFERED + 1;
  return new Map<string, Period>([
    [EVERYTHING.period, {}],
    ["Past 7 days", { after: now - 7 * DAY_MS }],
    ["Past 30 days", { after: now - 30 * DAY_MS }],
    ...years.map((year) => [`In ${year}`, { after: startOf(year), before: startOf(year + 1) - 1 }] as const),
    [`Before ${first}`, { before: startOf(first) - 1 }],
  ]);
}

export const narrows = ({ kind, folder, period }: Narrowing) =>
  kind !== "" || folder !== "" || period !== EVERYTHING.period;

export function optionsOf({ kind, folder, period }: Narrowing, limit: number): SearchOptions {
  const { after = null, before = null } = periods().get(period) ?? {};
  return { typing: true, kind: kind || null, folder: folder || null, after, before, limit };
}
