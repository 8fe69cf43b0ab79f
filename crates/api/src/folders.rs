wire! {
    /// Ordered from least to most allowed.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Access {
        ReadOnly,
        Ask,
        ReadWrite,
    }

    #[derive(Copy, Eq)]
    pub enum FolderState {
        Ready,
        /// Missing, or on a disk or share that does not answer. It comes back by itself.
        Unavailable,
        /// Refused by macOS's privacy settings.
        BlockedByMacos,
        /// Refused by the folder's own permissions.
        Denied,
    }

    pub struct Folder {
        pub path: String,
        pub name: String,
        pub access: Access,
        pub state: FolderState,
        /// Whether searching by contents covers it.
        pub indexed: bool,
    }

    /// What becomes of a folder that is removed while a folder around it stays shared.
    #[derive(Copy, Eq)]
    pub enum Leftover {
        Hide,
        /// It follows the folder around it.
        Inherit,
    }

    /// A folder as it was when it was removed.
    pub struct RemovedFolder {
        pub path: String,
        pub access: Access,
        pub indexed: bool,
        /// The pattern that was added to hide it.
        pub hidden_by: Option<String>,
    }

    /// Documents, Desktop or Downloads, where it exists.
    pub struct SuggestedFolder {
        pub path: String,
        pub name: String,
        pub shared: bool,
    }

    pub struct Folders {
        pub shared: Vec<Folder>,
        pub suggested: Vec<SuggestedFolder>,
    }

    /// A built-in rule that hides one kind of secret.
    pub struct PrivacyRule {
        pub id: String,
        pub title: String,
        pub patterns: Vec<String>,
        /// False once the person has lifted it.
        pub active: bool,
    }

    /// What one rule or pattern hides in the shared folders.
    pub struct Hidden {
        /// A folder counts as one.
        pub count: u64,
        /// The first 50.
        pub paths: Vec<String>,
        /// False if time ran out, so that there may be more.
        pub complete: bool,
    }

    pub struct Privacy {
        pub rules: Vec<PrivacyRule>,
        /// The person's own patterns, such as `*.tax` or `Diary`.
        pub patterns: Vec<String>,
    }
}
