/** How long hands must rest before a question that came up by itself takes an answer. */
const REST_MS = 800;

/**
 * Whether the person has stopped typing and clicking since this was made. Until then their keys and
 * clicks were meant for whatever they were doing before.
 */
export class Stillness {
  reached = $state(false);
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    $effect(() => {
      const listening = new AbortController();
      const options = { capture: true, signal: listening.signal };
      window.addEventListener("keydown", this.#keyPressed, options);
      window.addEventListener("pointerdown", this.#stirred, options);
      // The question may have been waiting in a hidden window, which now comes up under their hands.
      document.addEventListener("visibilitychange", this.#startOver, options);
      this.#startOver();
      return () => {
        listening.abort();
        clearTimeout(this.#timer);
      };
    });
  }

  #startOver = () => {
    this.reached = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.reached = true), REST_MS);
  };

  #stirred = () => {
    if (!this.reached) this.#startOver();
  };

  #keyPressed = (event: KeyboardEvent) => {
    const held = event.repeat && ["Enter", "Escape", " "].includes(event.key);
    if (held || !this.reached) event.preventDefault();
    this.#stirred();
  };
}
