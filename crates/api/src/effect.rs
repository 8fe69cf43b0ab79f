use crate::{Comparison, Problem};

wire! {
    /// What was done to an item.
    #[derive(Copy, Eq, Hash)]
    pub enum Act {
        Read,
        /// Listed a folder.
        List,
        Search,
        /// Looked at its size and dates, not inside it.
        Check,
        /// Added up a column.
        Total,
        /// Read a web page.
        Fetch,
        /// Put a question to a service on the web.
        Ask,
        Create,
        /// Made it as a copy of `from`.
        Copy,
        /// Made this archive.
        Pack,
        /// Took it out of the archive `from`.
        Unpack,
        /// All that it held gave way to something else.
        Replace,
        Edit,
        Append,
        /// Moved or renamed it, from `from`.
        Move,
        Delete,
        /// Put it back as it was before.
        Restore,
        /// Set its date.
        Touch,
        /// A change that was stopped before it was known to be any of the above.
        Change,
        /// Names what an undo took back. The effects after it say how.
        Undo,
    }

    #[derive(Copy, Eq)]
    pub enum EffectState {
        Done,
        /// It would happen: part of a dry run, a question or the preview of an undo.
        Planned,
        /// Porchlight or the person said no.
        Refused,
        Failed,
    }

    /// One thing that a call did, would do or tried. A call is described by the list of them, and by nothing else.
    pub struct Effect {
        pub act: Act,
        pub state: EffectState,
        /// A full path or a web address. Empty if it is about neither.
        pub path: String,
        pub from: Option<String>,
        /// What a sentence calls it, where that is not the last name of `path`.
        pub subject: Option<String>,
        pub is_folder: bool,
        /// It follows from another effect: a file in a moved folder, a match of a search, what was packed.
        pub is_part: bool,
        /// Its size in bytes; null where there was or is no file.
        pub before: Option<u64>,
        pub after: Option<u64>,
        /// Names this change in `compare` and `restore_version`.
        pub step: Option<i64>,
        /// Why it was refused or failed.
        pub problem: Option<Problem>,
    }

    /// One page of a longer list.
    pub struct Effects {
        pub effects: Vec<Effect>,
        pub total: u64,
    }

    /// How one file's text would change.
    pub struct Difference {
        pub path: String,
        pub comparison: Comparison,
    }
}
