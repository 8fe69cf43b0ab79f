/** The window's only door to the desktop shell and, through it, to the sidecar. */
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Event, Problem, Request, Results } from "./api.gen";

export type Method = Request["method"];
export type Params<M extends Method> = Extract<Request, { method: M }>["params"];
/** A method without parameters is called with none. */
export type Arguments<M extends Method> = keyof Params<M> extends symbol ? [] : [params: Params<M>];

export type Drag = { type: "enter" } | { type: "leave" } | { type: "drop"; paths: string[] };

/** Lets components come and go as listeners while Tauri sees one lasting subscription. */
function relay<T>() {
  const listeners = new Set<(value: T) => void>();
  return {
    send: (value: T) => [...listeners].forEach((listener) => listener(value)),
    subscribe: (listener: (value: T) => void) => {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

const events = relay<Event>();
const drags = relay<Drag>();
export const onEvent = events.subscribe;
export const onDrag = drags.subscribe;

const listening = Promise.all([
  listen<Event>("sidecar", ({ payload }) => events.send(payload)),
  listen("tauri://drag-enter", () => drags.send({ type: "enter" })),
  listen("tauri://drag-leave", () => drags.send({ type: "leave" })),
  listen<{ paths: string[] }>("tauri://drag-drop", ({ payload }) =>
    drags.send({ type: "drop", paths: payload.paths }),
  ),
]);

export async function request<M extends Method>(method: M, ...[params]: Arguments<M>): Promise<Results[M]> {
  // An answer that came before we were listening could go stale unnoticed.
  await listening;
  return invoke("request", { request: { method, params: params ?? {} } });
}

export const shell = {
  pickFolders: () => invoke<string[]>("pick_folders"),
  pickFile: () => invoke<string | null>("pick_file"),
  pickSavePath: (name: string) => invoke<string | null>("pick_save_path", { name }),
  reveal: (path: string) => invoke<null>("reveal", { path }),
  openOriginal: (path: string) => invoke<null>("open_original", { path }),
  openHomepage: (id: string) => invoke<null>("open_homepage", { id }),
  openPrivacySettings: () => invoke<null>("open_privacy_settings"),
  startAtLogin: () => invoke<boolean>("start_at_login"),
  setStartAtLogin: (enabled: boolean) => invoke<null>("set_start_at_login", { enabled }),
  canUpdate: () => invoke<boolean>("can_update"),
};

/** The shell rejects with a `Problem`; anything else that is thrown is dressed as one. */
export function asProblem(error: unknown): Problem {
  if (typeof error !== "object" || error === null || !("message" in error)) {
    return { code: "ERR_INTERNAL", message: String(error) };
  }
  const { code, remedy } = error as Partial<Problem>;
  return { code: String(code ?? "ERR_INTERNAL"), message: String(error.message), remedy };
}
