use serde::{Deserialize, Serialize};

use crate::Request;

/// A line on the sidecar's stdin: `{"id": 1, "method": "status", "params": {}}`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Envelope {
    pub id: u64,
    #[serde(flatten)]
    pub request: Request,
}

/// A line on the sidecar's stdout.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Message {
    Failed { id: u64, error: Problem },
    Answered { id: u64, result: serde_json::Value },
    Event { event: Event },
}

wire! {
    /// Why something failed, in words fit to show.
    pub struct Problem {
        /// Stable, such as `ERR_FS_NOT_FOUND`.
        pub code: String,
        /// The cause, then what to do next.
        pub message: String,
        /// A button that helps.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub remedy: Option<Remedy>,
    }

    /// Something that the window can do about a problem.
    #[serde(tag = "type")]
    pub enum Remedy {
        Resume,
        /// Show the Folders page.
        OpenFolders,
        OpenAssistants,
        OpenSettings,
        /// Show macOS's Files and Folders pane.
        OpenPrivacySettings,
        /// Pick a folder and share it.
        ChooseFolder,
        StopSharing { path: String },
        /// `connect` this assistant again.
        Repair { id: String },
        LetIn { name: String },
        EnterPassword { path: String },
        /// Show the item in the system's file manager.
        Reveal { path: String },
        /// Undo this entry, which is in the way.
        UndoFirst { id: i64 },
        ResetSettings,
        RepairHistory,
        UseFreePort,
    }

    #[serde(tag = "type")]
    pub enum Event {
        /// The sidecar has started, or started again: everything shown may be out of date.
        Ready,
        /// Ask again for whatever shows this topic.
        Changed { topic: Topic },
        /// Sent by the desktop shell while it starts the sidecar again.
        Stopped,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Topic {
        /// Also covers undo, and the space it holds.
        Activity,
        Assistants,
        Cache,
        /// The search index and its progress.
        Index,
        /// Also covers folders, pause and privacy rules.
        Settings,
        /// Running work and waiting approvals.
        Status,
    }
}

impl Problem {
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self { code: code.to_owned(), message: message.to_string(), remedy: None }
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}
