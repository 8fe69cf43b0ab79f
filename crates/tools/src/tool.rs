//! What a tool is.

use std::sync::OnceLock;

use porchlight_api::Act;
use porchlight_engine::{Call, Error, Result};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Options, Reply, Toolset, arguments, schema};

pub(crate) trait Tool: DeserializeOwned + JsonSchema {
    const ABOUT: About;
    /// What Activity says that a call tried to do, if it is stopped before it gets to any file.
    const ACT: Act = if Self::ABOUT.effect.is_a_change() { Act::Change } else { Act::Read };

    fn run(self, context: &Context) -> Result<Reply>;

    fn failure(error: &Error) -> Reply {
        Reply::error(error.to_string())
    }
}

pub(crate) struct About {
    pub name: &'static str,
    pub effect: Effect,
    /// The sets that list it, besides `all`.
    pub sets: &'static [Toolset],
}

/// Clients decide from this whether to ask the person first, so it must be true.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Reads,
    /// Also reaches the network.
    Fetches,
    /// Never changes what is already there.
    Adds,
    Changes,
    /// Also reaches the network.
    ChangesAndFetches,
}

impl Effect {
    const fn is_a_change(self) -> bool {
        !matches!(self, Self::Reads | Self::Fetches)
    }

    pub fn annotations(self) -> Value {
        let is_open = matches!(self, Self::Fetches | Self::ChangesAndFetches);
        match self {
            Self::Reads | Self::Fetches => json!({ "readOnlyHint": true, "openWorldHint": is_open }),
            _ => {
                json!({ "readOnlyHint": false, "destructiveHint": self != Self::Adds, "openWorldHint": is_open })
            }
        }
    }
}

pub(crate) struct Context<'a> {
    pub call: &'a Call,
    pub tool: &'static str,
    /// As sent, but in the listed spelling and types.
    pub arguments: &'a Value,
    pub options: &'a Options,
}

/// A tool with its type erased.
pub(crate) struct Entry {
    pub about: About,
    pub act: Act,
    pub run: fn(&Context) -> Result<Reply>,
    pub failure: fn(&Error) -> Reply,
    make_schema: fn() -> Value,
    schema: OnceLock<Value>,
}

impl Entry {
    pub const fn of<T: Tool>() -> Self {
        Self {
            about: T::ABOUT,
            act: T::ACT,
            run: |context| arguments::parse::<T>(context.arguments)?.run(context),
            failure: T::failure,
            make_schema: schema::of::<T>,
            schema: OnceLock::new(),
        }
    }

    /// Of every argument that it accepts, listed or not.
    pub fn schema(&self) -> &Value {
        self.schema.get_or_init(self.make_schema)
    }
}
