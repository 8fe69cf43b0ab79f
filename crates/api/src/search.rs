use crate::Problem;

wire! {
    pub struct SnippetPart {
        pub text: String,
        /// It is one of the words searched for.
        pub matched: bool,
    }

    /// One passage.
    pub struct SearchHit {
        pub path: String,
        /// Such as "Page 3 (printed iii)" or "Sheet Costs".
        pub place: Option<String>,
        pub modified: i64,
        /// Empty for a file that has no text.
        pub snippet: Vec<SnippetPart>,
    }

    pub struct SearchOptions {
        /// The last word may be unfinished.
        pub typing: bool,
        /// Such as "pdf" or "spreadsheet".
        pub kind: Option<String>,
        pub folder: Option<String>,
        /// When the file was last changed.
        pub after: Option<i64>,
        pub before: Option<i64>,
        /// Of passages.
        pub limit: u32,
    }

    pub struct SearchResults {
        pub hits: Vec<SearchHit>,
        /// Sentences on how the words were taken, and then on what could not be searched.
        pub notes: Vec<String>,
        /// How many of the notes are on the words.
        pub remarks: u32,
        /// How many files match, also beyond the limit.
        pub files: u64,
        pub has_more: bool,
        /// Files with more matching passages than are given.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub cut_short: Vec<String>,
    }

    pub struct ScanReading {
        pub on: bool,
        /// Files with scanned pages that have not been looked at for text.
        pub scans: u64,
        /// Further files with such pictures, most of which have none.
        pub pictures: u64,
        /// While the models are being fetched.
        pub download_percent: Option<u8>,
        pub download_bytes: u64,
    }

    pub struct IndexProgress {
        pub files: u64,
        /// How many of them are still to be read.
        pub waiting: u64,
        /// Why indexing has stopped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub problem: Option<Problem>,
        /// Folders with files to be read, which cannot be opened now.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub away: Vec<String>,
    }
}
