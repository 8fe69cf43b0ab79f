/** The window's only door to the desktop shell and, through it, to the sidecar. */
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Event, Problem, Request, Results } from "./api.gen";
import { enqueue, queueOf, type Queue } from "./queues";
import { relay } from "./relay";

export type Method = Request["method"];
export type Params<M extends Method> = Extract<Request, { method: M }>["params"];
/** A method without parameters is called with none. */
export type Arguments<M extends Method> = keyof Params<M> extends symbol ? [] : [params: Params<M>];

export type Drag = { type: "enter" } | { type: "leave" } | { type: "drop"; paths: string[] };

// Components come and go as listeners, while Tauri sees one lasting subscription.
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

const changes = relay<Promise<unknown>>();
/** Hears of each change as it is asked for, with the promise of its outcome. */
export const onChange = changes.subscribe;

type Send = <M extends Method>(method: M, ...params: Arguments<M>) => Promise<Results[M]>;

const sendAtOnce: Send = async (method, ...[params]) => {
  // An answer that came before we were listening could go stale unnoticed.
  await listening;
  return invoke("request", { request: { method, params: params ?? {} } });
};

/** A change waits for those that were asked for before it. */
export const request: Send = (method, ...params) => {
  const queue = queueOf({ method, params: params[0] ?? {} } as Request);
  return queue ? inTurn((send) => send(method, ...params), queue) : sendAtOnce(method, ...params);
};

/**
 * For a change that is built on how things stand: no other change comes between the requests of `work`.
 * It must make them with `send`, since `request` would wait for `work` itself.
 */
export function inTurn<T>(work: (send: Send) => Promise<T>, queue: Queue = "settings"): Promise<T> {
  const outcome = enqueue(queue, () => work(sendAtOnce));
  changes.send(outcome);
  return outcome;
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
  return { code: code ?? "ERR_INTERNAL", message: String(error.message), remedy };
}
