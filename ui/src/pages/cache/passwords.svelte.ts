/** The locked documents whose passwords are being asked for, one at a time. */
import type { CacheEntry } from "../../lib/api.gen";

export interface Asking {
  path: string;
  settle: (unlocked?: CacheEntry) => void;
}

let waiting = $state.raw<Asking[]>([]);

export const nextPassword = () => waiting[0];

/** Resolves to the document's readable copy, or to nothing if the person cancels. */
export function askForPassword(path: string): Promise<CacheEntry | undefined> {
  return new Promise((resolve) => {
    const asking: Asking = {
      path,
      settle(unlocked) {
        waiting = waiting.filter((other) => other !== asking);
        resolve(unlocked);
      },
    };
    waiting = [...waiting, asking];
  });
}
