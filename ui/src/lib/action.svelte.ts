import { getContext, setContext } from "svelte";
import { asProblem } from "./backend";
import { toastFailure } from "./messages.svelte";

type Reporter = (message: string) => void;
const REPORTER = Symbol();

/** Sends the failures of every action below this component to `reporter` instead of a toast. */
export function reportFailuresTo(reporter: Reporter) {
  setContext(REPORTER, reporter);
}

/** Something the person set going: it is busy until it ends, and a failure is always shown. */
export class Action {
  #running = $state(0);
  #report = getContext<Reporter | undefined>(REPORTER) ?? toastFailure;

  get busy() {
    return this.#running > 0;
  }

  /** Resolves to whether it succeeded. */
  async run(work: () => unknown): Promise<boolean> {
    this.#running += 1;
    try {
      await work();
      return true;
    } catch (error) {
      this.#report(asProblem(error).message);
      return false;
    } finally {
      this.#running -= 1;
    }
  }
}
