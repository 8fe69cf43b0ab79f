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

    Folders folders() -> Folders;
    /// Also changes the access of a folder that is already shared. A whole home or disk fails with
    /// `ERR_FOLDER_TOO_BROAD` unless `confirmed`.
    ShareFolder share_folder(path: String, access: Access, confirmed: bool) -> ();
    UnshareFolder unshare_folder(path: String) -> ();
    SetIndexed set_indexed(path: String, indexed: bool) -> ();
    Privacy privacy() -> Privacy;
    SetPrivacyRule set_privacy_rule(id: String, active: bool) -> ();
    SetPrivacyPatterns set_privacy_patterns(patterns: Vec<String>) -> ();

    Assistants assistants() -> Assistants;
    /// Also repairs. `hooks` installs or removes Claude Code's hooks; null leaves them as they are.
    Connect connect(id: String, hooks: Option<bool>) -> ();
    Disconnect disconnect(id: String) -> ();
    DisconnectEverything disconnect_everything() -> ();
    CheckSetup check_setup() -> Vec<Check>;

    /// Newest first, starting below the id `before`.
    Activity activity(filter: ActivityFilter, search: String, before: Option<i64>, limit: u32) -> Vec<Activity>;
    /// Writes the matching entries to a CSV file and returns their number.
    ExportActivity export_activity(filter: ActivityFilter, search: String, path: String) -> u64;
    FileChanges file_changes(id: i64) -> FileChanges;
    Compare compare(step: i64) -> Comparison;
    /// Newest first.
    Versions versions(path: String) -> Vec<Version>;
    /// Puts an earlier version beside the file as a copy, and returns the copy's path.
    RestoreVersion restore_version(step: i64) -> String;
    /// A null `id` takes back the newest change not yet undone.
    Undo undo(id: Option<i64>) -> UndoReport;
    UndoSince undo_since(time: i64) -> UndoReport;
    UndoSpace undo_space() -> UndoSpace;
    /// Deletes every saved copy for good.
    FreeUndoSpace free_undo_space() -> ();

    /// Searches the names and contents of everything in the shared folders, best first.
    Search search(query: String) -> SearchResults;
    IndexProgress index_progress() -> IndexProgress;

    Cache cache(search: String, order: CacheOrder, offset: u32, limit: u32) -> CacheListing;
    CacheText cache_text(key: String, offset: u64) -> CacheText;
    /// Converts any file the person names; `again` ignores a cached copy. A locked PDF fails with
    /// `ERR_DOCUMENT_LOCKED`.
    ConvertFile convert_file(path: String, again: bool) -> CacheEntry;
    RemoveFromCache remove_from_cache(key: String) -> ();
    ClearCache clear_cache() -> ();
    LockedDocuments locked_documents() -> Vec<LockedDocument>;
    /// Checks the password and keeps it in the system's keyring.
    UnlockDocument unlock_document(path: String, password: String) -> CacheEntry;

    Preferences preferences() -> Preferences;
    SetPreferences set_preferences(preferences: Preferences) -> ();
    /// Sets damaged settings aside and starts from none.
    ResetSettings reset_settings() -> ();
    /// `renew` replaces the token.
    HttpEndpoint http_endpoint(renew: bool) -> HttpEndpoint;
}
