import type { CacheEntry } from "../../lib/api.gen";
import { count, roughly } from "../../lib/format";
import { FileSpreadsheet, FileText, Globe, Mail, Presentation, type Icon } from "../../lib/icons";
import { fileName, isWebAddress, shown } from "../../lib/text";
import type { Tone } from "../../lib/tone";

const LOOKS: [format: RegExp, icon: Icon, tone: Tone][] = [
  [/pdf/i, FileText, "bad"],
  [/excel|sheet|csv|tsv/i, FileSpreadsheet, "good"],
  [/powerpoint|presentation/i, Presentation, "warm"],
  [/mail|outlook/i, Mail, "plain"],
];

export function lookOf({ format, source }: CacheEntry): { icon: Icon; tone: Tone } {
  const [, icon = isWebAddress(source) ? Globe : FileText, tone = "calm"] =
    LOOKS.find(([pattern]) => pattern.test(format)) ?? [];
  return { icon, tone };
}

export const nameOf = ({ source }: CacheEntry) => shown(fileName(source));

/** Such as "PDF · 12 pages · 4.1K tokens". */
export function factsOf({ format, part, pages, tokens }: CacheEntry) {
  return [format, part ?? (pages && count(pages, "page")), `${roughly(tokens)} tokens`]
    .filter(Boolean)
    .join(" · ");
}
