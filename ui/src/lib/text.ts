/** Names and sentences that come from outside, made fit to show. */
import { app } from "./app.svelte";

const onWindows = () => app.status.value?.platform === "windows";

export const isWebAddress = (source: string) => /^https?:\/\//i.test(source);

export function fileName(path: string) {
  if (isWebAddress(path)) return path.replace(/^https?:\/\//i, "");
  const parts = path.split(onWindows() ? /[\\/]/ : "/").filter(Boolean);
  return parts.at(-1) ?? path;
}

export function folderOf(path: string) {
  return path.slice(0, -fileName(path).length - 1) || "/";
}

export function isInside(path: string, folder: string) {
  const separator = onWindows() ? "\\" : "/";
  return path !== folder && path.startsWith(folder.endsWith(separator) ? folder : folder + separator);
}

/** Marks the unseen characters that reorder text, with which "gnp.exe" can pose as "exe.png". */
export function undisguised(text: string) {
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** A path, or a sentence that holds some. The home folder becomes `~`, except on Windows. */
export function shown(text: string) {
  const home = app.status.value?.home;
  if (!home || home === "/" || onWindows()) return undisguised(text);
  if (text === home) return "~";
  const atHome = (match: string, at: number) => (/^$|[\s“"'(`]/.test(text.charAt(at - 1)) ? "~/" : match);
  return undisguised(text.replaceAll(`${home}/`, atHome));
}
