// Generated from crates/api by `cargo xtask generate`.

/**
 * Ordered from least to most allowed.
 */
export type Access = "read_only" | "ask" | "read_write";

/**
 * One call. It never holds a file's contents.
 */
export type Activity = { id: number, time: number,
/**
 * "Claude", "Cursor", or "You".
 */
actor: string, tool: string, kind: ActivityKind, outcome: Outcome,
/**
 * Follows the actor to make a sentence: "edited Budget.xlsx", "tried to read pay.txt".
 */
summary: string,
/**
 * Full paths or web addresses, the first 20.
 */
paths: Array<string>,
/**
 * Why it was refused or failed, or what an undo left alone.
 */
explanation: string | null, undo: UndoState, };

export type ActivityFilter = "all" | "changes" | "reads" | "problems";

export type ActivityKind = "read" | "search" | "web" | "change" | "undo";

export type Answer = "allow_once" | "allow_for_an_hour" | "deny";

/**
 * A change that waits for the person's answer.
 */
export type Approval = { id: number, actor: string,
/**
 * Follows "Claude wants to": "delete 15,000 files".
 */
summary: string,
/**
 * A sentence for each thing that would change.
 */
details: Array<string>,
/**
 * The lines an edit would change.
 */
diff: Array<DiffLine>,
/**
 * False for a large delete, which always asks.
 */
can_allow_for_an_hour: boolean,
/**
 * When silence becomes a no.
 */
expires: number, };

export type Assistant = {
/**
 * Such as `claude-desktop`.
 */
id: string, name: string, installed: boolean,
/**
 * It is running now and could overwrite a change to its configuration.
 */
may_overwrite: boolean, connection: Connection,
/**
 * What the person does to make it pick up the change.
 */
restart_hint: string,
/**
 * Where to get it.
 */
homepage: string, config_files: Array<string>,
/**
 * Why its configuration cannot be read, with the line at fault.
 */
problem: string | null,
/**
 * Folders of a filesystem, conduit or fileport entry that are not shared yet.
 */
importable_folders: Array<string>,
/**
 * Whether Porchlight's hooks are installed; null where the assistant has no hooks.
 */
hooks: boolean | null, };

export type Assistants = { known: Array<Assistant>,
/**
 * JSON to paste into any other assistant.
 */
snippet: string, };

/**
 * A document's readable copy.
 */
export type CacheEntry = { key: string,
/**
 * The path or web address it was made from.
 */
source: string,
/**
 * Such as "PDF" or "Word".
 */
format: string,
/**
 * Which part of the document, such as "pages 3-5"; null for all of it.
 */
part: string | null, pages: number | null, source_bytes: number, bytes: number,
/**
 * Estimated at four bytes a token.
 */
tokens: number, hits: number,
/**
 * Conversion time that the hits did not have to spend.
 */
saved_ms: number, last_used: number, };

/**
 * The totals cover the whole cache, whatever was searched for.
 */
export type CacheListing = { entries: Array<CacheEntry>, count: number, bytes: number, tokens: number, saved_ms: number, };

export type CacheOrder = "recent" | "name" | "size" | "hits";

/**
 * A stretch of a readable copy, exactly as the assistant gets it.
 */
export type CacheText = { markdown: string,
/**
 * The offset of the next stretch; null at the end.
 */
next: number | null, };

export type ChangeKind = "created" | "edited" | "moved" | "deleted" | "restored" | "touched";

/**
 * One line of "Check my setup".
 */
export type Check = { title: string, passed: boolean,
/**
 * What was found and, after a failure, what to do.
 */
detail: string, };

/**
 * Before and after, as text. Documents are compared by their Markdown.
 */
export type Comparison = { lines: Array<DiffLine>,
/**
 * Why there are no lines, or why not all are shown.
 */
note: string | null, };

export type Connection = "not_connected" | "restart_needed" | "connected" | "needs_repair";

export type DiffLine = { kind: LineKind, text: string, };

export type Event = { "type": "ready" } | { "type": "changed", topic: Topic, } | { "type": "stopped" };

/**
 * What one call did to one file or folder.
 */
export type FileChange = {
/**
 * Names this change in `compare` and `restore_version`.
 */
step: number, kind: ChangeKind, path: string,
/**
 * Where a moved item came from.
 */
from: string | null, };

export type FileChanges = {
/**
 * The first 500.
 */
changes: Array<FileChange>, total: number, };

export type Folder = { path: string, name: string, access: Access, state: FolderState,
/**
 * Whether searching by contents covers it.
 */
indexed: boolean, };

export type FolderState = "ready" | "unavailable" | "blocked_by_macos" | "denied";

export type Folders = { shared: Array<Folder>, suggested: Array<SuggestedFolder>, };

export type HttpEndpoint = { url: string, token: string, };

export type IndexProgress = { files: number,
/**
 * How many of them are still to be read.
 */
waiting: number, };

export type LineKind = "same" | "removed" | "added" | "gap";

/**
 * A PDF that an assistant could not read for want of its password.
 */
export type LockedDocument = { path: string, time: number, };

export type Outcome = "running" | "done" | "partial" | "refused" | "failed";

/**
 * Everything on the Settings page.
 */
export type Preferences = { web_access: boolean,
/**
 * `host` or `host:port` on a private network that may be read all the same.
 */
allowed_hosts: Array<string>, http_enabled: boolean, http_port: number, undo_days: number, undo_budget_bytes: number, cache_limit_bytes: number,
/**
 * Has no effect in a build that has no update key.
 */
check_for_updates: boolean,
/**
 * The first-run steps are finished or skipped.
 */
welcomed: boolean, };

export type Privacy = { rules: Array<PrivacyRule>,
/**
 * The person's own patterns, such as `*.tax` or `Diary`.
 */
patterns: Array<string>, };

/**
 * A built-in rule that hides one kind of secret.
 */
export type PrivacyRule = { id: string, title: string, patterns: Array<string>,
/**
 * False once the person has lifted it.
 */
active: boolean, };

/**
 * Why something failed, in words fit to show.
 */
export type Problem = {
/**
 * Stable, such as `ERR_FS_NOT_FOUND`.
 */
code: string,
/**
 * The cause, then what to do next.
 */
message: string, };

export type Request = { "method": "status", "params": Record<symbol, never> } | { "method": "set_paused", "params": { paused: boolean, } } | { "method": "answer_approval", "params": { id: number, answer: Answer, } } | { "method": "folders", "params": Record<symbol, never> } | { "method": "share_folder", "params": { path: string, access: Access, confirmed: boolean, } } | { "method": "unshare_folder", "params": { path: string, } } | { "method": "set_indexed", "params": { path: string, indexed: boolean, } } | { "method": "privacy", "params": Record<symbol, never> } | { "method": "set_privacy_rule", "params": { id: string, active: boolean, } } | { "method": "set_privacy_patterns", "params": { patterns: Array<string>, } } | { "method": "assistants", "params": Record<symbol, never> } | { "method": "connect", "params": { id: string, hooks: boolean | null, } } | { "method": "disconnect", "params": { id: string, } } | { "method": "disconnect_everything", "params": Record<symbol, never> } | { "method": "check_setup", "params": Record<symbol, never> } | { "method": "activity", "params": { filter: ActivityFilter, search: string, before: number | null, limit: number, } } | { "method": "export_activity", "params": { filter: ActivityFilter, search: string, path: string, } } | { "method": "file_changes", "params": { id: number, } } | { "method": "compare", "params": { step: number, } } | { "method": "versions", "params": { path: string, } } | { "method": "restore_version", "params": { step: number, } } | { "method": "undo", "params": { id: number | null, } } | { "method": "undo_since", "params": { time: number, } } | { "method": "undo_space", "params": Record<symbol, never> } | { "method": "free_undo_space", "params": Record<symbol, never> } | { "method": "search", "params": { query: string, } } | { "method": "index_progress", "params": Record<symbol, never> } | { "method": "cache", "params": { search: string, order: CacheOrder, offset: number, limit: number, } } | { "method": "cache_text", "params": { key: string, offset: number, } } | { "method": "convert_file", "params": { path: string, again: boolean, } } | { "method": "remove_from_cache", "params": { key: string, } } | { "method": "clear_cache", "params": Record<symbol, never> } | { "method": "locked_documents", "params": Record<symbol, never> } | { "method": "unlock_document", "params": { path: string, password: string, } } | { "method": "preferences", "params": Record<symbol, never> } | { "method": "set_preferences", "params": { preferences: Preferences, } } | { "method": "reset_settings", "params": Record<symbol, never> } | { "method": "http_endpoint", "params": { renew: boolean, } };

/**
 * What each method returns. Only its TypeScript twin is used.
 */
export type Results = { status: Status, set_paused: null, answer_approval: null, folders: Folders, share_folder: null, unshare_folder: null, set_indexed: null, privacy: Privacy, set_privacy_rule: null, set_privacy_patterns: null, assistants: Assistants, connect: null, disconnect: null, disconnect_everything: null, check_setup: Array<Check>, activity: Array<Activity>, export_activity: number, file_changes: FileChanges, compare: Comparison, versions: Array<Version>, restore_version: string, undo: UndoReport, undo_since: UndoReport, undo_space: UndoSpace, free_undo_space: null, search: SearchResults, index_progress: IndexProgress, cache: CacheListing, cache_text: CacheText, convert_file: CacheEntry, remove_from_cache: null, clear_cache: null, locked_documents: Array<LockedDocument>, unlock_document: CacheEntry, preferences: Preferences, set_preferences: null, reset_settings: null, http_endpoint: HttpEndpoint, };

/**
 * One passage.
 */
export type SearchHit = { path: string,
/**
 * Such as "Page 3 (printed iii)" or "Sheet Costs".
 */
place: string | null, modified: number,
/**
 * Empty for a file that has no text.
 */
snippet: Array<SnippetPart>, };

export type SearchResults = { hits: Array<SearchHit>,
/**
 * Sentences on what could not be searched.
 */
notes: Array<string>, };

export type SnippetPart = { text: string,
/**
 * It is one of the words searched for.
 */
matched: boolean, };

export type Status = { version: string,
/**
 * `macos`, `windows` or `linux`.
 */
platform: string, home: string, paused: boolean,
/**
 * The root cause of whatever needs attention. `ERR_SETTINGS_DAMAGED` is mended by `reset_settings`.
 */
attention: Problem | null, work: Array<Work>, approvals: Array<Approval>, };

/**
 * Documents, Desktop or Downloads, where it exists.
 */
export type SuggestedFolder = { path: string, name: string, shared: boolean, };

export type Topic = "activity" | "assistants" | "cache" | "index" | "settings" | "status";

export type UndoReport = {
/**
 * The undo's own activity entry; null when nothing had to change.
 */
id: number | null,
/**
 * The entries taken back.
 */
undone: Array<number>,
/**
 * How many files and folders were put back.
 */
restored: number,
/**
 * A sentence for each item that had changed since, saying where both versions are.
 */
conflicts: Array<string>, };

/**
 * What the saved copies for undo take up.
 */
export type UndoSpace = { bytes: number, items: number, };

export type UndoState = "nothing" | "available" | "undone" | "expired";

/**
 * A file as it was before one change.
 */
export type Version = { step: number,
/**
 * When it was replaced or deleted.
 */
time: number, actor: string, summary: string, bytes: number, };

/**
 * A call that is taking a while.
 */
export type Work = { id: number, actor: string,
/**
 * Such as "Copying Photos".
 */
message: string, done: number, total: number | null, };
