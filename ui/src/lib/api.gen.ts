// Generated from crates/api by `cargo xtask generate`.

/**
 * Ordered from least to most allowed.
 */
export type Access = "read_only" | "ask" | "read_write";

/**
 * What was done to an item.
 */
export type Act = "read" | "list" | "search" | "check" | "total" | "fetch" | "ask" | "create" | "copy" | "pack" | "unpack" | "replace" | "edit" | "append" | "move" | "delete" | "restore" | "touch" | "change" | "undo";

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
 * Full paths or web addresses. In the window's list, the first 1,000; `effects` has them all.
 */
paths: Array<string>,
/**
 * Why it was refused or failed, or what an undo left alone.
 */
explanation: string | null, undo: UndoState,
/**
 * An undo has put some of it back. The rest can still be undone.
 */
partly_undone?: boolean,
/**
 * What the person can do about `explanation`.
 */
remedy?: Remedy | null, };

export type ActivityFilter = "all" | "changes" | "reads" | "problems";

export type ActivityKind = "read" | "search" | "web" | "change" | "undo";

/**
 * An "Allow for an hour" that is still running.
 */
export type Allowance = { actor: string, folder: string, until: number, };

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
 * The lines of all `differences` together.
 */
diff: Array<DiffLine>,
/**
 * What `summary` and `details` are told from: the first 500.
 */
effects: Effects,
/**
 * For each file whose text would change, up to 50.
 */
differences: Array<Difference>,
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
 * Those of them that the other server may only read.
 */
read_only_folders: Array<string>,
/**
 * Whether Porchlight's hooks are installed; null where the assistant has no hooks.
 */
hooks: boolean | null, };

export type Assistants = { known: Array<Assistant>, by_hand: Array<HandSetUp>,
/**
 * Since "Disconnect everything", a program that has never called is refused too, until it is let in.
 */
refuses_newcomers: boolean,
/**
 * JSON to paste into any other assistant.
 */
snippet: string, };

/**
 * A document's readable copy. Identical documents share a `key`, and each has a row of its own.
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
 * Where things are in a readable copy, and how much of it assistants have had.
 */
export type CacheGuide = { landmarks: Array<Landmark>,
/**
 * What has gone to assistants as text, in order. Empty if none has.
 */
sent: Array<Stretch>,
/**
 * Other parts of the document that have gone to them, such as "pages 3-5".
 */
other_parts_sent: Array<string>, pages_without_text: Array<number>, pages_sent_as_pictures: Array<number>, };

/**
 * The totals cover the whole cache, whatever was searched for.
 */
export type CacheListing = { entries: Array<CacheEntry>, count: number, bytes: number, tokens: number, saved_ms: number, };

export type CacheOrder = "recent" | "name" | "size" | "hits";

/**
 * A stretch of a readable copy.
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
detail: string,
/**
 * What mends a failure.
 */
remedy?: Remedy | null, };

/**
 * Before and after, as text. Documents are compared by their Markdown.
 */
export type Comparison = { lines: Array<DiffLine>, marked: Array<MarkedLine>,
/**
 * Why there are no lines, or why not all are shown.
 */
note: string | null, };

export type Connection = "not_connected" | "restart_needed" | "connected" | "needs_repair";

export type DiffLine = { kind: LineKind, text: string, };

/**
 * How one file's text would change.
 */
export type Difference = { path: string, comparison: Comparison, };

/**
 * One thing that a call did, would do or tried. A call is described by the list of them, and by nothing else.
 */
export type Effect = { act: Act, state: EffectState,
/**
 * A full path or a web address. Empty if it is about neither.
 */
path: string, from: string | null,
/**
 * What a sentence calls it, where that is not the last name of `path`.
 */
subject: string | null, is_folder: boolean,
/**
 * It follows from another effect: a file in a moved folder, a match of a search, what was packed.
 */
is_part: boolean,
/**
 * Its size in bytes; null where there was or is no file.
 */
before: number | null, after: number | null,
/**
 * Names this change in `compare` and `restore_version`.
 */
step: number | null,
/**
 * Why it was refused or failed.
 */
problem: Problem | null, };

export type EffectState = "done" | "planned" | "refused" | "failed";

/**
 * One page of a longer list.
 */
export type Effects = { effects: Array<Effect>, total: number, };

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

/**
 * A program that the person set up themselves, without Connect.
 */
export type HandSetUp = {
/**
 * As Activity shows it.
 */
name: string,
/**
 * False while Porchlight refuses its calls.
 */
let_in: boolean, };

/**
 * What one rule or pattern hides in the shared folders.
 */
export type Hidden = {
/**
 * A folder counts as one.
 */
count: number,
/**
 * The first 50.
 */
paths: Array<string>,
/**
 * False if time ran out, so that there may be more.
 */
complete: boolean, };

/**
 * What came of mending a damaged history.
 */
export type HistoryRepair = {
/**
 * How many calls were saved.
 */
entries: number,
/**
 * Saved copies whose record was lost. They stay in `copies_folder` for the usual number of days.
 */
unlisted_copies: number, copies_folder: string,
/**
 * Where the damaged file is now.
 */
set_aside: string, };

export type HttpEndpoint = { url: string, token: string, };

export type IndexProgress = { files: number,
/**
 * How many of them are still to be read.
 */
waiting: number,
/**
 * Why indexing has stopped.
 */
problem?: Problem | null,
/**
 * Folders with files to be read, which cannot be opened now.
 */
away?: Array<string>, };

/**
 * A page, slide, sheet or main heading.
 */
export type Landmark = { label: string, offset: number, };

/**
 * What becomes of a folder that is removed while a folder around it stays shared.
 */
export type Leftover = "hide" | "inherit";

export type LineKind = "same" | "removed" | "added" | "gap";

/**
 * A PDF that an assistant could not read for want of its password.
 */
export type LockedDocument = { path: string, time: number, };

/**
 * A line of which only some words differ, in pieces. The `matched` ones are those that differ.
 */
export type MarkedLine = {
/**
 * Its index in `lines`.
 */
line: number, parts: Array<SnippetPart>, };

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
message: string,
/**
 * A button that helps.
 */
remedy?: Remedy | null, };

/**
 * Something that the window can do about a problem.
 */
export type Remedy = { "type": "resume" } | { "type": "open_folders" } | { "type": "open_assistants" } | { "type": "open_settings" } | { "type": "open_privacy_settings" } | { "type": "choose_folder" } | { "type": "stop_sharing", path: string, } | { "type": "repair", id: string, } | { "type": "let_in", name: string, } | { "type": "enter_password", path: string, } | { "type": "reveal", path: string, } | { "type": "undo_first", id: number, } | { "type": "reset_settings" } | { "type": "repair_history" } | { "type": "use_free_port" };

/**
 * A folder as it was when it was removed.
 */
export type RemovedFolder = { path: string, access: Access, indexed: boolean,
/**
 * The pattern that was added to hide it.
 */
hidden_by: string | null, };

export type Request = { "method": "status", "params": Record<symbol, never> } | { "method": "set_paused", "params": { paused: boolean, } } | { "method": "answer_approval", "params": { id: number, answer: Answer, } } | { "method": "end_allowance", "params": { actor: string, folder: string, } } | { "method": "folders", "params": Record<symbol, never> } | { "method": "add_folder", "params": { path: string, access: Access, confirmed: boolean, } } | { "method": "set_access", "params": { path: string, access: Access, } } | { "method": "remove_folder", "params": { path: string, leftover: Leftover | null, } } | { "method": "share_again", "params": { folder: RemovedFolder, } } | { "method": "share_folder", "params": { path: string, access: Access, confirmed: boolean, } } | { "method": "unshare_folder", "params": { path: string, } } | { "method": "set_indexed", "params": { path: string, indexed: boolean, } } | { "method": "privacy", "params": Record<symbol, never> } | { "method": "set_privacy_rule", "params": { id: string, active: boolean, } } | { "method": "set_privacy_patterns", "params": { patterns: Array<string>, } } | { "method": "hidden_by", "params": { rule_or_pattern: string, } } | { "method": "assistants", "params": Record<symbol, never> } | { "method": "connect", "params": { id: string, hooks: boolean | null, } } | { "method": "disconnect", "params": { id: string, } } | { "method": "let_in", "params": { name: string, let_in: boolean, } } | { "method": "disconnect_everything", "params": Record<symbol, never> } | { "method": "check_setup", "params": Record<symbol, never> } | { "method": "activity", "params": { filter: ActivityFilter, search: string, before: number | null, limit: number, } } | { "method": "export_activity", "params": { filter: ActivityFilter, search: string, path: string, } } | { "method": "effects", "params": { id: number, search: string, offset: number, limit: number, } } | { "method": "file_changes", "params": { id: number, } } | { "method": "compare", "params": { step: number, } } | { "method": "versions", "params": { path: string, } } | { "method": "restore_version", "params": { step: number, } } | { "method": "undo", "params": { id: number | null, } } | { "method": "undo_since", "params": { time: number, } } | { "method": "preview_undo", "params": { id: number | null, since: number | null, } } | { "method": "undo_space", "params": Record<symbol, never> } | { "method": "undo_loss", "params": { days: number, budget_bytes: number, } } | { "method": "repair_history", "params": Record<symbol, never> } | { "method": "free_undo_space", "params": Record<symbol, never> } | { "method": "search", "params": { query: string, options: SearchOptions | null, } } | { "method": "index_progress", "params": Record<symbol, never> } | { "method": "scan_reading", "params": Record<symbol, never> } | { "method": "turn_scans_on", "params": { from: string | null, } } | { "method": "turn_scans_off", "params": Record<symbol, never> } | { "method": "cache", "params": { search: string, order: CacheOrder, offset: number, limit: number, } } | { "method": "cache_text", "params": { key: string, offset: number, } } | { "method": "cache_guide", "params": { source: string, key: string, } } | { "method": "convert_file", "params": { path: string, again: boolean, } } | { "method": "forget_document", "params": { source: string, } } | { "method": "remove_from_cache", "params": { key: string, } } | { "method": "clear_cache", "params": Record<symbol, never> } | { "method": "locked_documents", "params": Record<symbol, never> } | { "method": "dismiss_locked", "params": { path: string, } } | { "method": "unlock_document", "params": { path: string, password: string, } } | { "method": "preferences", "params": Record<symbol, never> } | { "method": "set_preferences", "params": { preferences: Preferences, } } | { "method": "reset_settings", "params": Record<symbol, never> } | { "method": "http_endpoint", "params": { renew: boolean, } } | { "method": "use_free_port", "params": Record<symbol, never> };

/**
 * What each method returns. Only its TypeScript twin is used.
 */
export type Results = { status: Status, set_paused: null, answer_approval: null, end_allowance: null, folders: Folders, add_folder: Folder, set_access: null, remove_folder: RemovedFolder, share_again: null, share_folder: null, unshare_folder: null, set_indexed: null, privacy: Privacy, set_privacy_rule: null, set_privacy_patterns: null, hidden_by: Hidden, assistants: Assistants, connect: null, disconnect: null, let_in: null, disconnect_everything: null, check_setup: Array<Check>, activity: Array<Activity>, export_activity: number, effects: Effects, file_changes: FileChanges, compare: Comparison, versions: Array<Version>, restore_version: string, undo: UndoReport, undo_since: UndoReport, preview_undo: UndoPreview, undo_space: UndoSpace, undo_loss: UndoLoss, repair_history: HistoryRepair, free_undo_space: null, search: SearchResults, index_progress: IndexProgress, scan_reading: ScanReading, turn_scans_on: null, turn_scans_off: null, cache: CacheListing, cache_text: CacheText, cache_guide: CacheGuide, convert_file: CacheEntry, forget_document: null, remove_from_cache: null, clear_cache: null, locked_documents: Array<LockedDocument>, dismiss_locked: null, unlock_document: CacheEntry, preferences: Preferences, set_preferences: null, reset_settings: null, http_endpoint: HttpEndpoint, use_free_port: number, };

export type ScanReading = { on: boolean,
/**
 * Files with scanned pages that have not been looked at for text.
 */
scans: number,
/**
 * Further files with such pictures, most of which have none.
 */
pictures: number,
/**
 * While the models are being fetched.
 */
download_percent: number | null, download_bytes: number, };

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

export type SearchOptions = {
/**
 * The last word may be unfinished.
 */
typing: boolean,
/**
 * Such as "pdf" or "spreadsheet".
 */
kind: string | null, folder: string | null,
/**
 * When the file was last changed.
 */
after: number | null, before: number | null,
/**
 * Of passages.
 */
limit: number, };

export type SearchResults = { hits: Array<SearchHit>,
/**
 * Sentences on how the words were taken, and then on what could not be searched.
 */
notes: Array<string>,
/**
 * How many of the notes are on the words.
 */
remarks: number,
/**
 * How many files match, also beyond the limit.
 */
files: number, has_more: boolean,
/**
 * Files with more matching passages than are given.
 */
cut_short?: Array<string>, };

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
 * The root cause of whatever needs attention.
 */
attention: Problem | null, work: Array<Work>, approvals: Array<Approval>, allowances: Array<Allowance>, };

/**
 * Bytes of a readable copy.
 */
export type Stretch = { start: number, end: number, };

/**
 * Documents, Desktop or Downloads, where it exists.
 */
export type SuggestedFolder = { path: string, name: string, shared: boolean, };

export type Topic = "activity" | "assistants" | "cache" | "index" | "settings" | "status";

/**
 * The saved copies that new limits would delete for good.
 */
export type UndoLoss = { bytes: number, earlier_versions: number,
/**
 * Of these there is no other copy.
 */
deleted_items: number,
/**
 * How many calls could no longer be undone.
 */
changes: number,
/**
 * The files that they are copies of, deleted ones first: the first 50.
 */
paths: Array<string>, };

/**
 * What an undo would do if it were made now.
 */
export type UndoPreview = {
/**
 * The calls that it would take back, newest first: the first 500.
 */
entries: Array<Activity>, entry_count: number,
/**
 * Follows "This will": "move 50 files to Inbox and delete the folder Scans". Null if no file would change.
 */
summary: string | null,
/**
 * The first 500.
 */
effects: Effects,
/**
 * A sentence for each item that it would leave alone or keep twice.
 */
conflicts: Array<string>, };

export type UndoReport = {
/**
 * The undo's own activity entry; null when nothing had to change.
 */
id: number | null,
/**
 * The entries taken back, wholly or in part.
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
