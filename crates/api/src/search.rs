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

    pub struct SearchResults {
        pub hits: Vec<SearchHit>,
        /// Sentences on what could not be searched.
        pub notes: Vec<String>,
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
    }
}
