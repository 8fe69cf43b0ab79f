/** The sidecar answers requests side by side, so changes keep their order only by taking turns here. */
import type { Request } from "./api.gen";

/** There are several, so that taking access away never waits for a long undo or conversion. */
export type Queue = "settings" | "history" | "copies";

/** Null for what goes at once. Every method is listed, so that a new one cannot be forgotten. */
export function queueOf(request: Request): Queue | null {
  switch (request.method) {
    case "set_paused":
      // Resume must not overtake the access that was taken away during the pause.
      return request.params.paused ? null : "settings";
    case "http_endpoint":
      return request.params.renew ? "settings" : null;
    default:
      return QUEUES[request.method];
  }
}

const QUEUES: Record<Exclude<Request["method"], "set_paused" | "http_endpoint">, Queue | null> = {
  add_folder: "settings",
  connect: "settings",
  disconnect: "settings",
  disconnect_everything: "settings",
  let_in: "settings",
  remove_folder: "settings",
  reset_settings: "settings",
  set_access: "settings",
  set_indexed: "settings",
  set_preferences: "settings",
  set_privacy_patterns: "settings",
  set_privacy_rule: "settings",
  share_again: "settings",
  share_folder: "settings",
  unshare_folder: "settings",
  use_free_port: "settings",

  free_undo_space: "history",
  repair_history: "history",
  restore_version: "history",
  undo: "history",
  undo_since: "history",

  clear_cache: "copies",
  convert_file: "copies",
  dismiss_locked: "copies",
  forget_document: "copies",
  remove_from_cache: "copies",
  unlock_document: "copies",

  answer_approval: null,
  end_allowance: null,
  turn_scans_off: null,
  turn_scans_on: null,

  activity: null,
  assistants: null,
  cache: null,
  cache_guide: null,
  cache_text: null,
  check_setup: null,
  compare: null,
  effects: null,
  export_activity: null,
  file_changes: null,
  folders: null,
  hidden_by: null,
  index_progress: null,
  locked_documents: null,
  preferences: null,
  preview_undo: null,
  privacy: null,
  scan_reading: null,
  search: null,
  status: null,
  undo_loss: null,
  undo_space: null,
  versions: null,
};

const lastIn: Partial<Record<Queue, Promise<unknown>>> = {};

/** Starts `work` once all that was queued before it has ended, well or badly. */
export function enqueue<T>(queue: Queue, work: () => Promise<T>): Promise<T> {
  const turn = (lastIn[queue] ?? Promise.resolve()).then(work, work);
  lastIn[queue] = turn;
  return turn;
}
