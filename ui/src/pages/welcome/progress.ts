/** How far the first run has come, kept by the web view so that a restart goes on from there. */

const KEY = "welcome step";

export function rememberStep(step: number) {
  localStorage.setItem(KEY, String(step));
}

/** Never past `firstUndone`, since folders and assistants may have gone meanwhile. */
export function stepToResume(firstUndone: number) {
  const remembered = Number.parseInt(localStorage.getItem(KEY) ?? "");
  return remembered >= 0 ? Math.min(remembered, firstUndone) : firstUndone;
}
