import { getContext, setContext } from "svelte";
import type { Problem } from "./api.gen";
import { asProblem } from "./backend";
import { messages, toastFailure, withdraw } from "./messages.svelte";

/** Shows a failure, and returns the function that takes it away again. */
type Reporter = (problem: Problem) => () => void;
const REPORTER = Symbol();

/** Sends the failures of every action below this component to `reporter` instead of a toast. */
export function reportFailuresTo(reporter: Reporter) {
  setContext(REPORTER, reporter);
}

const reportInToast: Reporter = (problem) => {
  toastFailure(problem);
  const { toast } = messages;
  return () => withdraw(toast);
};

/** Something the person set going: it is busy until it ends, and a failure is shown until it works. */
export class Action {
  #running = $state(0);
  #report = getContext<Reporter | undefined>(REPORTER) ?? reportInToast;
  #withdrawFailure: (() => void) | undefined;

  get busy() {
    return this.#running > 0;
  }

  /** Resolves to whether it succeeded. */
  async run(work: () => unknown): Promise<boolean> {
    const withdrawEarlierFailure = this.#withdrawFailure;
    this.#running += 1;
    try {
      await work();
      withdrawEarlierFailure?.();
      return true;
    } catch (error) {
      this.#withdrawFailure = this.#report(asProblem(error));
      return false;
    } finally {
      this.#running -= 1;
    }
  }
}
