//! Our hooks in Claude Code's `settings.json`.

use serde_json::{Value, json};

use crate::config::Addition;
use crate::syntax::Fault;
use crate::syntax::json::Dialect::Strict;
use crate::syntax::json::Step::{Index, Key};

/// Each event, and the tool it is limited to.
const EVENTS: [(&str, Option<&str>); 2] = [("PreToolUse", Some("Read")), ("UserPromptSubmit", None)];
const TIMEOUT_SECONDS: u32 = 30;

pub(crate) struct Hooks<'a> {
    pub command: &'a str,
}

impl Hooks<'_> {
    pub fn are_in(&self, settings: &Value) -> bool {
        EVENTS.iter().all(|(event, _)| ours(settings, event).any(|(_, hook)| hook["command"] == self.command))
    }
}

impl Addition for Hooks<'_> {
    fn add_to(&self, text: &str) -> Result<String, Fault> {
        if self.are_in(&Strict.parse(text)?) {
            return Ok(text.to_owned());
        }
        // With `args`, Claude Code starts the command without a shell, so any path is safe.
        let hooks = json!([{ "type": "command", "command": self.command, "args": ["hook"], "timeout": TIMEOUT_SECONDS }]);
        EVENTS.iter().try_fold(self.remove_from(text)?, |text, (event, tool)| {
            let group = match tool {
                Some(tool) => json!({ "matcher": tool, "hooks": hooks }),
                None => json!({ "hooks": hooks }),
            };
            Strict.push(&text, &["hooks", event], &group)
        })
    }

    fn remove_from(&self, text: &str) -> Result<String, Fault> {
        let settings = Strict.parse(text)?;
        for (event, _) in EVENTS {
            if let Some(((group, hook), _)) = ours(&settings, event).next() {
                let path = [Key("hooks"), Key(event), Index(group), Key("hooks"), Index(hook)];
                let is_alone = elements(&settings["hooks"][event][group]["hooks"]).count() == 1;
                return self.remove_from(&Strict.remove(text, if is_alone { &path[..3] } else { &path })?);
            }
        }
        Ok(text.to_owned())
    }
}

/// The hooks for `event` that run Porchlight from any place, with the index of their group and within it.
fn ours<'a>(settings: &'a Value, event: &str) -> impl Iterator<Item = ((usize, usize), &'a Value)> {
    elements(&settings["hooks"][event])
        .flat_map(|(group, value)| elements(&value["hooks"]).map(move |(index, hook)| ((group, index), hook)))
        .filter(|(_, hook)| {
            let program = hook["command"].as_str().and_then(|command| command.rsplit(['/', '\\']).next());
            matches!(program, Some("porchlight" | "porchlight.exe")) && hook["args"] == json!(["hook"])
        })
}

fn elements(array: &Value) -> impl Iterator<Item = (usize, &Value)> {
    array.as_array().into_iter().flatten().enumerate()
}
