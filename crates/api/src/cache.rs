wire! {
    /// A document's readable copy. Identical documents share a `key`, and each has a row of its own.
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

    /// Bytes of a readable copy.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub struct Stretch {
        pub start: u64,
        pub end: u64,
    }

    /// A page, slide, sheet or main heading.
    pub struct Landmark {
        pub label: String,
        pub offset: u64,
    }

    /// Where things are in a readable copy, and how much of it assistants have had.
    pub struct CacheGuide {
        pub landmarks: Vec<Landmark>,
        /// What has gone to assistants as text, in order. Empty if none has.
        pub sent: Vec<Stretch>,
        /// Other parts of the document that have gone to them, such as "pages 3-5".
        pub other_parts_sent: Vec<String>,
        pub pages_without_text: Vec<u32>,
        pub pages_sent_as_pictures: Vec<u32>,
    }

    /// A stretch of a readable copy.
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
