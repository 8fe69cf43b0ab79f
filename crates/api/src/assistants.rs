use crate::Remedy;

wire! {
    #[derive(Copy, Eq)]
    pub enum Connection {
        NotConnected,
        /// Our entry is written, but the assistant has not reached the server since.
        RestartNeeded,
        /// The assistant has made a real handshake.
        Connected,
        /// We connected it, and its entry has since been dropped or points elsewhere.
        NeedsRepair,
    }

    pub struct Assistant {
        /// Such as `claude-desktop`.
        pub id: String,
        pub name: String,
        pub installed: bool,
        /// It is running now and could overwrite a change to its configuration.
        pub may_overwrite: bool,
        pub connection: Connection,
        /// What the person does to make it pick up the change.
        pub restart_hint: String,
        /// Where to get it.
        pub homepage: String,
        pub config_files: Vec<String>,
        /// Why its configuration cannot be read, with the line at fault.
        pub problem: Option<String>,
        /// Folders of a filesystem, conduit or fileport entry that are not shared yet.
        pub importable_folders: Vec<String>,
        /// Those of them that the other server may only read.
        #[serde(default)]
        pub read_only_folders: Vec<String>,
        /// Whether Porchlight's hooks are installed; null where the assistant has no hooks.
        pub hooks: Option<bool>,
    }

    /// A program that the person set up themselves, without Connect.
    pub struct HandSetUp {
        /// As Activity shows it.
        pub name: String,
        /// False while Porchlight refuses its calls.
        pub let_in: bool,
    }

    pub struct Assistants {
        pub known: Vec<Assistant>,
        #[serde(default)]
        pub by_hand: Vec<HandSetUp>,
        /// Since "Disconnect everything", a program that has never called is refused too, until it is let in.
        #[serde(default)]
        pub refuses_newcomers: bool,
        /// JSON to paste into any other assistant.
        pub snippet: String,
    }

    /// One line of "Check my setup".
    pub struct Check {
        pub title: String,
        pub passed: bool,
        /// What was found and, after a failure, what to do.
        pub detail: String,
        /// What mends a failure.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remedy: Option<Remedy>,
    }
}
