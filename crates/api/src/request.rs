use crate::*;

/// From one list, declares the wire enum, the sidecar's trait and the table of result types.
macro_rules! requests {
    ($($(#[$doc:meta])* $variant:ident $method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {
        wire! {
            #[serde(tag = "method", content = "params")]
            pub enum Request {
                $($(#[$doc])* $variant { $($name: $type),* },)*
            }
        }

        /// What each method returns. Only its TypeScript twin is used.
        #[cfg(feature = "typescript")]
        #[derive(ts_rs::TS)]
        pub struct Results {
            $(pub $method: $result,)*
        }

        /// Everything the window can ask of the sidecar.
        pub trait Handler {
            $($(#[$doc])* fn $method(&self, $($name: $type),*) -> Result<$result, Problem>;)*

            fn handle(&self, request: Request) -> Result<serde_json::Value, Problem> {
                match request {
                    $(Request::$variant { $($name),* } => serde_json::to_value(self.$method($($name),*)?),)*
                }
                .map_err(|error| Problem::new("ERR_INTERNAL", error))
            }
        }
    };
}

requests! {
    Status status() -> Status;
    SetPaused set_paused(paused: bool) -> ();
    AnswerApproval answer_approval(id: u64, answer: Answer) -> ();
    EndAllowance end_allowance(actor: String, folder: String) -> ();

    Folders folders() -> Folders;
    /// Shares a folder without widening anything: one that assistants can reach already keeps the access it
    /// has, and any other gets `access`. A whole home or disk fails with `ERR_FOLDER_TOO_BROAD` unless `confirmed`.
    AddFolder add_folder(path: String, access: Access, confirmed: bool) -> Folder;
    /// Fails unless the folder is shared at this moment.
    SetAccess set_access(path: String, access: Access) -> ();
    /// Inside another shared folder, it fails with `ERR_STILL_SHARED` unless `leftover` is given.
    RemoveFolder remove_folder(path: String, leftover: Option<Leftover>) -> RemovedFolder;
    /// Takes `remove_folder` back. A folder that is shared again by now is left as it is.
    ShareAgain share_again(folder: RemovedFolder) -> ();
    /// Shares a folder with exactly this access. Unless `confirmed`, a whole home or disk fails with
    /// `ERR_FOLDER_TOO_BROAD`, and more than the folder around it allows with `ERR_WIDENS_ACCESS`.
    ShareFolder share_folder(path: String, access: Access, confirmed: bool) -> ();
    /// Fails with `ERR_STILL_SHARED` if the folder around it allows more.
    UnshareFolder unshare_folder(path: String) -> ();
    SetIndexed set_indexed(path: String, indexed: bool) -> ();
    Privacy privacy() -> Privacy;
    SetPrivacyRule set_privacy_rule(id: String, active: bool) -> ();
    SetPrivacyPatterns set_privacy_patterns(patterns: Vec<String>) -> ();
    /// Takes `rule:` and the ID of a built-in rule, or any pattern, saved or not.
    HiddenBy hidden_by(rule_or_pattern: String) -> Hidden;

    Assistants assistants() -> Assistants;
    /// Also repairs. `hooks` installs or removes Claude Code's hooks; null leaves them as they are.
    Connect connect(id: String, hooks: Option<bool>) -> ();
    /// Its next call is refused, whether or not it has been restarted.
    Disconnect disconnect(id: String) -> ();
    /// Lets a program that was set up by hand in, or refuses it.
    LetIn let_in(name: String, let_in: bool) -> ();
    /// Refuses every program, known or not, until it is connected or let in.
    DisconnectEverything disconnect_everything() -> ();
    CheckSetup check_setup() -> Vec<Check>;

    /// Newest first, starting below the id `before`. `search` is words in any order, with or without accents.
    Activity activity(filter: ActivityFilter, search: String, before: Option<i64>, limit: u32) -> Vec<Activity>;
    /// Writes the matching entries to a CSV file and returns their number.
    ExportActivity export_activity(filter: ActivityFilter, search: String, path: String) -> u64;
    /// All that a call did. If some of its paths hold the words of `search`, those come first.
    Effects effects(id: i64, search: String, offset: u32, limit: u32) -> Effects;
    FileChanges file_changes(id: i64) -> FileChanges;
    Compare compare(step: i64) -> Comparison;
    /// Newest first.
    Versions versions(path: String) -> Vec<Version>;
    /// Puts an earlier version beside the file as a copy, and returns the copy's path.
    RestoreVersion restore_version(step: i64) -> String;
    /// A null `id` takes back the newest change not yet undone.
    Undo undo(id: Option<i64>) -> UndoReport;
    UndoSince undo_since(time: i64) -> UndoReport;
    /// What `undo` of this `id`, or `undo_since` this time, would do.
    PreviewUndo preview_undo(id: Option<i64>, since: Option<i64>) -> UndoPreview;
    UndoSpace undo_space() -> UndoSpace;
    /// What `set_preferences` would delete with these limits.
    UndoLoss undo_loss(days: u32, budget_bytes: u64) -> UndoLoss;
    /// Sets a damaged history aside, saves what can be saved, and carries on.
    RepairHistory repair_history() -> HistoryRepair;
    /// Deletes every saved copy for good.
    FreeUndoSpace free_undo_space() -> ();

    /// Searches the names and contents of everything in the shared folders, best first.
    Search search(query: String, options: Option<SearchOptions>) -> SearchResults;
    IndexProgress index_progress() -> IndexProgress;
    ScanReading scan_reading() -> ScanReading;
    /// Takes the models from this folder, or else downloads them.
    TurnScansOn turn_scans_on(from: Option<String>) -> ();
    /// Also removes all the text that was recognised.
    TurnScansOff turn_scans_off() -> ();

    /// One row for each document, as it is now.
    Cache cache(search: String, order: CacheOrder, offset: u32, limit: u32) -> CacheListing;
    CacheText cache_text(key: String, offset: u64) -> CacheText;
    CacheGuide cache_guide(source: String, key: String) -> CacheGuide;
    /// Converts any file the person names; `again` ignores a cached copy. A locked PDF fails with
    /// `ERR_DOCUMENT_LOCKED`.
    ConvertFile convert_file(path: String, again: bool) -> CacheEntry;
    /// Removes one document's row, with every part of it.
    ForgetDocument forget_document(source: String) -> ();
    /// Removes a copy from every document that shares it.
    RemoveFromCache remove_from_cache(key: String) -> ();
    ClearCache clear_cache() -> ();
    LockedDocuments locked_documents() -> Vec<LockedDocument>;
    /// Takes it off that list, until an assistant tries it again.
    DismissLocked dismiss_locked(path: String) -> ();
    /// Checks the password and keeps it in the system's keyring.
    UnlockDocument unlock_document(path: String, password: String) -> CacheEntry;

    Preferences preferences() -> Preferences;
    SetPreferences set_preferences(preferences: Preferences) -> ();
    /// Sets damaged settings aside and starts with no folder shared. Hidden names, pause and disconnections stay.
    ResetSettings reset_settings() -> ();
    /// `renew` replaces the token.
    HttpEndpoint http_endpoint(renew: bool) -> HttpEndpoint;
    /// Moves the HTTP endpoint to a port that is free, and returns it.
    UseFreePort use_free_port() -> u16;
}
