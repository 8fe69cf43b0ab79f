//! Our entry in an assistant's list of servers.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use crate::catalog::Client;
use crate::config::Addition;
use crate::syntax::Fault;

const KEY: &str = "porchlight";

pub(crate) struct ServerEntry<'a> {
    pub client: &'a Client,
    pub command: &'a str,
}

impl ServerEntry<'_> {
    /// Arguments that the person added after ours, such as `--tools all`, are welcome.
    pub fn is_in(&self, config: &Value) -> bool {
        registered_command(self.client, config).is_some_and(|(command, given)| {
            command.as_os_str() == self.command && given.starts_with(&arguments(self.client.id))
        })
    }

    fn path(&self) -> [&str; 2] {
        [self.client.servers_key, KEY]
    }
}

impl Addition for ServerEntry<'_> {
    fn add_to(&self, text: &str) -> Result<String, Fault> {
        let Client { id, syntax, servers_key, names_transport, .. } = self.client;
        let config = syntax.parse(text)?;
        if self.is_in(&config) {
            return Ok(text.to_owned());
        }
        // A command's other settings, such as `env`, are kept. Those of an entry with a `url` would clash.
        let is_command = config[servers_key][KEY]["command"].is_string();
        let text = if is_command { text.to_owned() } else { self.remove_from(text)? };

        let mut fields = Map::new();
        if *names_transport {
            fields.insert("type".into(), json!("stdio"));
        }
        fields.insert("command".into(), json!(self.command));
        fields.insert(
            "args".into(),
            json!([arguments(id).to_vec(), added_arguments(self.client, &config)].concat()),
        );
        syntax.set(&text, self.path(), &fields)
    }

    fn remove_from(&self, text: &str) -> Result<String, Fault> {
        self.client.syntax.remove(text, self.path())
    }
}

/// The command and arguments under our key, whoever wrote them.
pub(crate) fn registered_command(client: &Client, config: &Value) -> Option<(PathBuf, Vec<String>)> {
    let entry = &config[client.servers_key][KEY];
    let arguments = entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    Some((entry["command"].as_str()?.into(), arguments.map(str::to_owned).collect()))
}

/// What the person has added to an entry of ours.
fn added_arguments(client: &Client, config: &Value) -> Vec<String> {
    let mut given = registered_command(client, config).map(|(_, given)| given).unwrap_or_default();
    let Some(flag) = given.iter().position(|word| word == "--client") else { return Vec::new() };
    given.drain(flag..given.len().min(flag + 2));
    given.into_iter().skip_while(|word| word == "mcp").collect()
}

/// A whole configuration, in the shape that most assistants read.
pub(crate) fn snippet(command: &str) -> String {
    format!("{:#}", json!({ "mcpServers": { KEY: { "command": command, "args": arguments("other") } } }))
}

fn arguments(id: &str) -> [String; 3] {
    ["mcp", "--client", id].map(str::to_owned)
}
