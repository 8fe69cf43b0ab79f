import { Action } from "./action.svelte";

/** What a control with several options shows: the last one picked while that is being saved, then the saved one. */
export class Selection<T> {
  #action = new Action();
  #saved: T;
  #picked: T;

  constructor(saved: () => T) {
    this.#saved = $derived(saved());
    this.#picked = $state.raw(saved());
  }

  get shown() {
    return this.#action.busy ? this.#picked : this.#saved;
  }

  /** `save` gives false if the person thought better of it. */
  pick(option: T, save: (option: T) => unknown) {
    this.#picked = option;
    void this.#action.run(async () => {
      if ((await save(option)) !== false) this.#saved = option;
    });
  }
}
