wire! {
    /// A document's readable copy.
    pub struct CacheEntry {
        pub key: String,
        /// The path or web address it was made from.
        pub source: String,
        /// Such as "PDF" or "Word".
        pub format: String,
        /// Which part of the document, such as "pages 3-5"; null for all of it.
        pub part: Option<String>,
        pub pages: Option<u32>,
        pub source_bytes: u64,
        pub bytes: u64,
        /// Estimated at four bytes a token.
        pub tokens: u64,
        pub hits: u64,
        /// Conversion time that the hits did not have to spend.
        pub saved_ms: u64,
        pub last_used: i64,
    }

    #[derive(Copy, Default, Eq)]
    pub enum CacheOrder {
        #[default]
        Recent,
        Name,
        Size,
        Hits,
    }

    /// The totals cover the whole cache, whatever was searched for.
    pub struct CacheListing {
        pub entries: Vec<CacheEntry>,
        pub count: u64,
        pub bytes: u64,
        pub tokens: u64,
        pub saved_ms: u64,
    }

    /// A stretch of a readable copy, exactly as the assistant gets it.
    pub struct CacheText {
        pub markdown: String,
        /// The offset of the next stretch; null at the end.
        pub next: Option<u64>,
    }

    /// A PDF that an assistant could not read for want of its password.
    pub struct LockedDocument {
        pub path: String,
        pub time: i64,
    }
}
