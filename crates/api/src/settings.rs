use crate::{Allowance, Approval, Problem, Work};

wire! {
    /// Everything on the Settings page.
    #[serde(default)]
    pub struct Preferences {
        pub web_access: bool,
        /// `host` or `host:port` on a private network that may be read all the same.
        pub allowed_hosts: Vec<String>,
        pub http_enabled: bool,
        pub http_port: u16,
        pub undo_days: u32,
        pub undo_budget_bytes: u64,
        pub cache_limit_bytes: u64,
        /// Has no effect in a build that has no update key.
        pub check_for_updates: bool,
        /// The first-run steps are finished or skipped.
        pub welcomed: bool,
    }

    pub struct Status {
        pub version: String,
        /// `macos`, `windows` or `linux`.
        pub platform: String,
        pub home: String,
        pub paused: bool,
        /// The root cause of whatever needs attention.
        pub attention: Option<Problem>,
        pub work: Vec<Work>,
        pub approvals: Vec<Approval>,
        #[serde(default)]
        pub allowances: Vec<Allowance>,
    }

    pub struct HttpEndpoint {
        pub url: String,
        pub token: String,
    }

    /// What the saved copies for undo take up.
    pub struct UndoSpace {
        pub bytes: u64,
        pub items: u64,
    }

    /// The saved copies that new limits would delete for good.
    pub struct UndoLoss {
        pub bytes: u64,
        pub earlier_versions: u64,
        /// Of these there is no other copy.
        pub deleted_items: u64,
        /// How many calls could no longer be undone.
        pub changes: u64,
        /// The files that they are copies of, deleted ones first: the first 50.
        pub paths: Vec<String>,
    }

    /// What came of mending a damaged history.
    pub struct HistoryRepair {
        /// How many calls were saved.
        pub entries: u64,
        /// Saved copies whose record was lost. They stay in `copies_folder` for the usual number of days.
        pub unlisted_copies: u64,
        pub copies_folder: String,
        /// Where the damaged file is now.
        pub set_aside: String,
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            web_access: false,
            allowed_hosts: Vec::new(),
            http_enabled: false,
            http_port: 5001,
            undo_days: 30,
            undo_budget_bytes: 10_000_000_000,
            cache_limit_bytes: 1_000_000_000,
            check_for_updates: true,
            welcomed: false,
        }
    }
}
