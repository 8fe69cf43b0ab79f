//! Listing, connecting and disconnecting assistants.

use std::path::{Path, PathBuf};

use porchlight_api::{Assistant, Connection};
use serde_json::Value;

use crate::catalog::{self, CLAUDE_DESKTOP, CLIENTS, Client};
use crate::command::StableCommand;
use crate::config::Config;
use crate::hooks::Hooks;
use crate::records::{self, Fact, Records};
use crate::server_entry::{self, ServerEntry};
use crate::{Error, Machine, import, running, visitors};

/// The assistants on one computer. Any number of processes may use the same state folder at once.
pub struct Registry {
    machine: Machine,
    folder: PathBuf,
    command: StableCommand,
}

impl Registry {
    /// Touches no disk.
    pub fn new(machine: Machine, state_dir: &Path, own_executable: PathBuf) -> Self {
        // Assistants start the command from a working directory of their own.
        let state_dir = std::path::absolute(state_dir).unwrap_or_else(|_| state_dir.to_owned());
        let command = StableCommand::new(machine.system, &state_dir, own_executable);
        Self { machine, folder: state_dir.join("assistants"), command }
    }

    /// Every known assistant, installed or not. `importable_folders` includes folders already shared.
    pub fn list(&self) -> Vec<Assistant> {
        CLIENTS.iter().map(|client| self.describe(client)).collect()
    }

    /// JSON to paste into any other assistant. Installs the command it names, if that is missing.
    pub fn snippet(&self) -> String {
        let installed = self.command.can_run() || self.install_command().is_ok();
        server_entry::snippet(
            &if installed { &self.command.path } else { &self.command.source }.to_string_lossy(),
        )
    }

    /// Writes or repairs our entry. `hooks` installs or removes the hooks; `None` leaves them as they are.
    pub fn connect(&self, id: &str, hooks: Option<bool>) -> Result<(), Error> {
        let client = catalog::find(id)?;
        let hooks_config = self.hooks_config(client);
        if hooks == Some(true) && hooks_config.is_none() {
            return Err(Error::NoHooks { name: client.name });
        }
        let (_lock, records) = self.begin_change(client)?;
        let command = self.command.as_text()?;
        let (entry, our_hooks) = (ServerEntry { client, command }, Hooks { command });
        let configs = self.configs(client);

        // One bad file stops the whole change before any other file is touched.
        configs.iter().try_for_each(|config| config.check(&entry))?;
        match (&hooks_config, hooks) {
            (Some(config), Some(true)) => config.check(&our_hooks)?,
            (Some(config), Some(false)) => drop(config.read()?),
            _ => {}
        }

        self.command.install()?;
        for config in &configs {
            if config.add(&entry, &records)? {
                records.forget(Fact::Handshake)?;
            }
        }
        records.note(Fact::Connected)?;
        match (&hooks_config, hooks) {
            (Some(config), Some(true)) => config.add(&our_hooks, &records).map(drop),
            (Some(config), Some(false)) => config.remove(&our_hooks, &records),
            _ => Ok(()),
        }
    }

    /// Removes our entry and our hooks. A file that cannot be changed does not keep them in the others.
    pub fn disconnect(&self, id: &str) -> Result<(), Error> {
        let client = catalog::find(id)?;
        let (_lock, records) = self.begin_change(client)?;
        let command = &self.command.path.to_string_lossy();

        let entry = ServerEntry { client, command };
        let entries = self
            .configs(client)
            .iter()
            .map(|config| config.remove(&entry, &records))
            .fold(Ok(()), Result::and);
        let hooks =
            self.hooks_config(client).map_or(Ok(()), |config| config.remove(&Hooks { command }, &records));
        entries?;
        records.forget(Fact::Connected)?;
        records.forget(Fact::Handshake)?;
        hooks
    }

    /// Notes that the assistant has really reached the server. Ignores an unknown `id`.
    pub fn record_handshake(&self, id: &str) -> Result<(), Error> {
        catalog::find(id).map_or(Ok(()), |client| self.records(client).note(Fact::Handshake))
    }

    /// Notes that a program which was not connected here has reached the server under this name.
    pub fn record_visitor(&self, name: &str) -> Result<(), Error> {
        visitors::note(&self.folder, name)
    }

    /// The names of those programs, in order.
    pub fn visitors(&self) -> Vec<String> {
        visitors::all(&self.folder)
    }

    /// The command and arguments that the assistant would start, as its configuration has them.
    pub fn registered_command(&self, id: &str) -> Result<Option<(PathBuf, Vec<String>)>, Error> {
        let client = catalog::find(id)?;
        let config = self.configs(client).first().map(Config::read).transpose()?;
        Ok(config.and_then(|config| server_entry::registered_command(client, &config)))
    }

    /// Brings the registered command up to this version, if it was ever installed.
    pub fn refresh_command(&self) -> Result<(), Error> {
        if self.command.exists() { self.install_command() } else { Ok(()) }
    }

    fn install_command(&self) -> Result<(), Error> {
        let _lock = records::lock(&self.folder)?;
        self.command.install()
    }

    fn begin_change(&self, client: &Client) -> Result<(std::fs::File, Records), Error> {
        if !self.machine.home.is_absolute() {
            return Err(Error::NoHome);
        }
        let lock = records::lock(&self.folder)?;
        let records = self.records(client);
        records.check_format()?;
        Ok((lock, records))
    }

    fn describe(&self, client: &Client) -> Assistant {
        let location = (client.locate)(&self.machine);
        let installed = location.signs.iter().any(|sign| sign.exists());
        let command = &self.command.path.to_string_lossy();

        let mut problem = None;
        let mut read = |config: &Config| {
            config.read().unwrap_or_else(|error| {
                problem.get_or_insert(error.to_string());
                Value::Null
            })
        };
        let configs: Vec<_> = self.configs(client).iter().map(&mut read).collect();
        let hooks = self.hooks_config(client).map(|config| Hooks { command }.are_in(&read(&config)));

        let (mut importable_folders, mut read_only_folders) = (Vec::new(), Vec::new());
        for (folder, is_read_only) in
            configs.iter().flat_map(|config| import::folders(&self.machine, &config[client.servers_key]))
        {
            let folder = folder.display().to_string();
            if is_read_only && !read_only_folders.contains(&folder) {
                read_only_folders.push(folder.clone());
            }
            if !importable_folders.contains(&folder) {
                importable_folders.push(folder);
            }
        }

        let entry = ServerEntry { client, command };
        let configured = self.command.can_run() && configs.iter().all(|config| entry.is_in(config));
        let records = self.records(client);
        Assistant {
            id: client.id.to_owned(),
            name: client.name.to_owned(),
            installed,
            may_overwrite: client.id == CLAUDE_DESKTOP
                && installed
                && running::claude_desktop(self.machine.system),
            connection: match configured {
                true if records.has(Fact::Handshake) => Connection::Connected,
                true => Connection::RestartNeeded,
                false if records.has(Fact::Connected) => Connection::NeedsRepair,
                false => Connection::NotConnected,
            },
            restart_hint: client.restart_hint.to_owned(),
            homepage: client.homepage.to_owned(),
            config_files: location.files.iter().map(|file| file.display().to_string()).collect(),
            problem,
            importable_folders,
            read_only_folders,
            hooks,
        }
    }

    fn configs(&self, client: &Client) -> Vec<Config> {
        let location = (client.locate)(&self.machine);
        location.files.into_iter().map(|path| config(client, path, location.inherited.clone())).collect()
    }

    fn hooks_config(&self, client: &Client) -> Option<Config> {
        client.hooks_file.map(|file| config(client, file(&self.machine), None))
    }

    fn records(&self, client: &Client) -> Records {
        Records::new(&self.folder, client.id)
    }
}

fn config(client: &Client, path: PathBuf, inherited: Option<PathBuf>) -> Config {
    Config { path, syntax: client.syntax, keeps_bom: client.reads_bom, inherited }
}
