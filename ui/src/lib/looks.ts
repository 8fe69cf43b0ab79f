import { FileSpreadsheet, FileText, Globe, Image, Mail, Presentation, type Icon } from "./icons";
import { isWebAddress } from "./text";
import type { Tone } from "./tone";

const LOOKS: [kind: RegExp, icon: Icon, tone: Tone][] = [
  [/pdf/i, FileText, "bad"],
  [/excel|sheet|^(xls.?|ods|csv|tsv)$/i, FileSpreadsheet, "good"],
  [/powerpoint|presentation|^(pptx?|odp)$/i, Presentation, "warm"],
  [/mail|outlook|^(eml|msg)$/i, Mail, "plain"],
  [/^(jpe?g|png|gif|webp|heic)$/i, Image, "plain"],
];

/** A document's tile, by the name of its format where that is known, else by its extension. */
export function lookOf(source: string, kind = source.split(".").at(-1) ?? ""): { icon: Icon; tone: Tone } {
  const [, icon = isWebAddress(source) ? Globe : FileText, tone = "calm"] =
    LOOKS.find(([pattern]) => pattern.test(kind)) ?? [];
  return { icon, tone };
}
