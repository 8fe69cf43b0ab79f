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

    pub struct IndexProgress {
        pub files: u64,
        /// How many of them are still to be read.
        pub waiting: u64,
        /// Why indexing has stopped.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub problem: Option<Problem>,
    }
}
