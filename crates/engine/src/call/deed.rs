//! Turns what a call did into the sentence that activity shows.

use porchlight_api::{ActivityKind, Outcome};
use porchlight_store::Record;

use crate::{Error, words};

const MOST_PATHS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Verb {
    pub kind: ActivityKind,
    pub plain: &'static str,
    pub past: &'static str,
}

macro_rules! verbs {
    ($($name:ident: $kind:ident, $plain:literal, $past:literal;)*) => {
        impl Verb {
            $(pub const $name: Self = Self { kind: ActivityKind::$kind, plain: $plain, past: $past };)*
        }
    };
}

verbs! {
    USE: Read, "use", "used";
    READ: Read, "read", "read";
    INSPECT: Read, "check", "checked";
    TOTAL: Read, "add up", "added up";
    LIST: Read, "look in", "looked in";
    PREVIEW: Read, "preview a change to", "previewed a change to";
    SEARCH: Search, "search", "searched";
    FETCH: Web, "read", "read";
    ASK: Web, "put a question to", "put a question to";
    CREATE: Change, "create", "created";
    WRITE: Change, "write", "wrote";
    REPLACE: Change, "rewrite", "rewrote";
    APPEND: Change, "add to", "added to";
    EDIT: Change, "edit", "edited";
    COPY: Change, "copy", "copied";
    MOVE: Change, "move", "moved";
    RENAME: Change, "rename", "renamed";
    DELETE: Change, "delete", "deleted";
    TOUCH: Change, "update the date of", "updated the date of";
    PACK: Change, "pack", "packed";
    UNPACK: Change, "unpack", "unpacked";
    RESTORE: Change, "restore", "restored";
    UNDO: Undo, "undo", "undid";
}

/// One thing a call did or tried.
#[derive(Clone, Debug)]
pub(crate) struct Deed {
    pub verb: Verb,
    /// Follows the verb: "a.txt to Archive".
    pub object: String,
    pub paths: Vec<String>,
    /// Something the person should know, although it worked.
    pub remark: Option<String>,
}

impl Deed {
    pub fn new(verb: Verb, object: impl Into<String>) -> Self {
        Self { verb, object: words::clipped(&object.into(), 200), paths: Vec::new(), remark: None }
    }

    pub fn on(verb: Verb, path: &str) -> Self {
        Self { paths: vec![words::clipped(path, 4096)], ..Self::new(verb, words::name(path)) }
    }

    /// Replaces a path as it was typed with the full path it turned out to mean.
    pub fn located(&mut self, typed: &str, real: &std::path::Path) {
        self.paths
            .iter_mut()
            .filter(|path| *path == typed)
            .for_each(|path| *path = real.to_string_lossy().into_owned());
    }
}

/// The deeds of one call, in constant space however many there are.
#[derive(Default)]
pub(crate) struct Deeds {
    done: Group,
    failed: Group,
    first_error: Option<Error>,
    paths: Vec<String>,
}

#[derive(Default)]
struct Group {
    first: Option<Deed>,
    count: u64,
}

impl Deeds {
    pub fn add(&mut self, deed: Deed, error: Option<&Error>) {
        for path in &deed.paths {
            if self.paths.len() < MOST_PATHS && !self.paths.contains(path) {
                self.paths.push(path.clone());
            }
        }
        let group = if error.is_some() { &mut self.failed } else { &mut self.done };
        group.count += 1;
        // A call that changed something is told by that, not by what it read first.
        if group.first.as_ref().is_none_or(|first| {
            first.verb.kind != ActivityKind::Change && deed.verb.kind == ActivityKind::Change
        }) {
            group.first = Some(deed);
        }
        self.first_error = self.first_error.take().or(error.cloned());
    }

    /// Fills in `record`; `error` is what the call as a whole failed with.
    pub fn tell(&self, record: &mut Record, error: Option<&Error>) {
        let succeeded = self.done.count > 0 && (error.is_none() || record.outcome == Outcome::Running);
        let error = error.or(self.first_error.as_ref());
        let group = if succeeded || self.failed.count == 0 { &self.done } else { &self.failed };
        let deed =
            group.first.clone().unwrap_or_else(|| Deed::new(Verb::USE, format!("the {} tool", record.tool)));
        let object = if group.count > 1 { words::count(group.count, "item") } else { deed.object };
        record.outcome = match error {
            None => Outcome::Done,
            Some(_) if succeeded => Outcome::Partial,
            Some(error) if error.refusal.is_some() => Outcome::Refused,
            Some(_) => Outcome::Failed,
        };
        record.summary = match record.outcome {
            Outcome::Done | Outcome::Partial => format!("{} {object}", deed.verb.past),
            _ => format!("tried to {} {object}", deed.verb.plain),
        };
        record.kind = deed.verb.kind;
        record.paths = self.paths.clone();
        record.explanation = error.map(explain).or(deed.remark);
    }
}

fn explain(error: &Error) -> String {
    words::clipped(&error.problem().message, 1000)
}
