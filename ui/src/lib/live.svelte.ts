import type { Problem, Topic } from "./api.gen";
import { asProblem, onEvent } from "./backend";

/**
 * An answer from the sidecar that keeps itself fresh, without polling.
 *
 * It is asked for again when one of its topics changes, when the sidecar restarts, when the person
 * comes back to the window, and when state that `load` reads before its first `await` changes.
 */
export class Live<T> {
  value = $state.raw<T>();
  problem = $state.raw<Problem>();
  /** A newer answer is on its way. */
  loading = $state(true);
  #refresh: (() => void) | undefined;

  constructor(topics: Topic[], load: () => Promise<T>) {
    $effect(() => {
      let wanted = true;
      const refresh = coalesced(async () => {
        this.loading = true;
        try {
          const value = await load();
          if (wanted) [this.value, this.problem] = [value, undefined];
        } catch (error) {
          if (wanted) this.problem = asProblem(error);
        }
        if (wanted) this.loading = false;
      });
      this.#refresh = refresh;
      refresh();

      const stopListening = onEvent((event) => {
        if (event.type === "ready" || (event.type === "changed" && topics.includes(event.topic))) refresh();
      });
      // Disks and assistants' settings change behind the sidecar's back.
      window.addEventListener("focus", refresh);
      return () => {
        wanted = false;
        stopListening();
        window.removeEventListener("focus", refresh);
      };
    });
  }

  refresh = () => this.#refresh?.();
}

/** Runs `work` one at a time; any number of calls made meanwhile become one more run. */
function coalesced(work: () => Promise<void>) {
  let running = false;
  let again = false;
  return function run() {
    again = running;
    if (running) return;
    running = true;
    void work().finally(() => {
      running = false;
      if (again) run();
    });
  };
}
