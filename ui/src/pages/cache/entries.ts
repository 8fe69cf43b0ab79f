import type { CacheEntry } from "../../lib/api.gen";
import { count, roughly } from "../../lib/format";
import { fileName, shown } from "../../lib/text";

export const nameOf = ({ source }: CacheEntry) => shown(fileName(source));

/** Such as "PDF · 12 pages · 4.1K tokens". */
export function factsOf({ format, part, pages, tokens }: CacheEntry) {
  return [format, part ?? (pages && count(pages, "page")), `${roughly(tokens)} tokens`]
    .filter(Boolean)
    .join(" · ");
}

export const rowIdOf = ({ source }: CacheEntry) => `copy-${encodeURIComponent(source)}`;
