/** The files that the person has dropped or picked, and what has become of each. */
import type { CacheEntry, Problem } from "../../lib/api.gen";
import { asProblem, request } from "../../lib/backend";
import { askForPassword } from "./passwords.svelte";

export class Conversion {
  reading = $state(false);
  entry = $state.raw<CacheEntry>();
  problem = $state.raw<Problem>();

  constructor(readonly path: string) {}

  get finished() {
    return this.entry !== undefined || this.problem !== undefined;
  }

  get locked() {
    return !this.entry && this.problem?.code === "ERR_DOCUMENT_LOCKED";
  }

  async read() {
    this.reading = true;
    try {
      this.entry = await request("convert_file", { path: this.path, again: false });
    } catch (error) {
      this.problem = asProblem(error);
    }
  }

  async unlock() {
    this.entry = await askForPassword(this.path);
  }
}

/** Outlives the page, as the work does. */
export const conversions = $state<{ shown: Conversion[] }>({ shown: [] });

/** One that cannot be read does not hold up the others. Passwords are asked for at the end. */
export async function convertAll(paths: string[]) {
  const batch = paths.map((path) => new Conversion(path));
  conversions.shown = [...conversions.shown.filter(({ finished }) => !finished), ...batch];
  for (const conversion of batch) await conversion.read();
  for (const conversion of batch) if (conversion.locked) await conversion.unlock();
  return batch;
}

export function dismiss(batch: Conversion[]) {
  conversions.shown = conversions.shown.filter((conversion) => !batch.includes(conversion));
}
