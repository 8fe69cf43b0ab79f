use crate::{Difference, Effects, Remedy, SnippetPart};

wire! {
    #[derive(Copy, Eq)]
    pub enum ActivityKind {
        Read,
        Search,
        Web,
        Change,
        Undo,
    }

    #[derive(Copy, Eq)]
    pub enum Outcome {
        Running,
        Done,
        /// Some items of a batch failed.
        Partial,
        /// Porchlight or the person said no.
        Refused,
        Failed,
    }

    #[derive(Copy, Eq)]
    pub enum UndoState {
        /// It changed nothing.
        Nothing,
        Available,
        Undone,
        /// The saved copies have been cleared away.
        Expired,
    }

    /// One call. It never holds a file's contents.
    pub struct Activity {
        pub id: i64,
        pub time: i64,
        /// "Claude", "Cursor", or "You".
        pub actor: String,
        pub tool: String,
        pub kind: ActivityKind,
        pub outcome: Outcome,
        /// Follows the actor to make a sentence: "edited Budget.xlsx", "tried to read pay.txt".
        pub summary: String,
        /// Full paths or web addresses. In the window's list, the first 1,000; `effects` has them all.
        pub paths: Vec<String>,
        /// Why it was refused or failed, or what an undo left alone.
        pub explanation: Option<String>,
        pub undo: UndoState,
        /// An undo has put some of it back. The rest can still be undone.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub partly_undone: bool,
        /// What the person can do about `explanation`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remedy: Option<Remedy>,
    }

    #[derive(Copy, Default, Eq)]
    pub enum ActivityFilter {
        #[default]
        All,
        Changes,
        Reads,
        Problems,
    }

    #[derive(Copy, Eq)]
    pub enum ChangeKind {
        Created,
        Edited,
        Moved,
        Deleted,
        Restored,
        Touched,
    }

    /// What one call did to one file or folder.
    pub struct FileChange {
        /// Names this change in `compare` and `restore_version`.
        pub step: i64,
        pub kind: ChangeKind,
        pub path: String,
        /// Where a moved item came from.
        pub from: Option<String>,
    }

    pub struct FileChanges {
        /// The first 500.
        pub changes: Vec<FileChange>,
        pub total: u64,
    }

    #[derive(Copy, Eq)]
    pub enum LineKind {
        Same,
        Removed,
        Added,
        /// Stands for unchanged lines that are left out.
        Gap,
    }

    pub struct DiffLine {
        pub kind: LineKind,
        pub text: String,
    }

    /// A line of which only some words differ, in pieces. The `matched` ones are those that differ.
    pub struct MarkedLine {
        /// Its index in `lines`.
        pub line: u32,
        pub parts: Vec<SnippetPart>,
    }

    /// Before and after, as text. Documents are compared by their Markdown.
    pub struct Comparison {
        pub lines: Vec<DiffLine>,
        #[serde(default)]
        pub marked: Vec<MarkedLine>,
        /// Why there are no lines, or why not all are shown.
        pub note: Option<String>,
    }

    /// A file as it was before one change.
    pub struct Version {
        pub step: i64,
        /// When it was replaced or deleted.
        pub time: i64,
        pub actor: String,
        pub summary: String,
        pub bytes: u64,
    }

    pub struct UndoReport {
        /// The undo's own activity entry; null when nothing had to change.
        pub id: Option<i64>,
        /// The entries taken back, wholly or in part.
        pub undone: Vec<i64>,
        /// How many files and folders were put back.
        pub restored: u64,
        /// A sentence for each item that had changed since, saying where both versions are.
        pub conflicts: Vec<String>,
    }

    /// What an undo would do if it were made now.
    pub struct UndoPreview {
        /// The calls that it would take back, newest first: the first 500.
        pub entries: Vec<Activity>,
        pub entry_count: u64,
        /// Follows "This will": "move 50 files to Inbox and delete the folder Scans". Null if no file would change.
        pub summary: Option<String>,
        /// The first 500.
        pub effects: Effects,
        /// A sentence for each item that it would leave alone or keep twice.
        pub conflicts: Vec<String>,
    }

    /// A change that waits for the person's answer.
    pub struct Approval {
        pub id: u64,
        pub actor: String,
        /// Follows "Claude wants to": "delete 15,000 files".
        pub summary: String,
        /// A sentence for each thing that would change.
        pub details: Vec<String>,
        /// The lines of all `differences` together.
        pub diff: Vec<DiffLine>,
        /// What `summary` and `details` are told from: the first 500.
        pub effects: Effects,
        /// For each file whose text would change, up to 50.
        pub differences: Vec<Difference>,
        /// False for a large delete, which always asks.
        pub can_allow_for_an_hour: bool,
        /// When silence becomes a no.
        pub expires: i64,
    }

    #[derive(Copy, Eq)]
    pub enum Answer {
        AllowOnce,
        AllowForAnHour,
        Deny,
    }

    /// An "Allow for an hour" that is still running.
    pub struct Allowance {
        pub actor: String,
        pub folder: String,
        pub until: i64,
    }

    /// A call that is taking a while.
    pub struct Work {
        pub id: u64,
        pub actor: String,
        /// Such as "Copying Photos".
        pub message: String,
        pub done: u64,
        pub total: Option<u64>,
    }
}

impl Activity {
    pub fn sentence(&self) -> String {
        format!("{} {}", self.actor, self.summary)
    }
}
