//! Connecting and disconnecting, for the window and the command line alike. Each has two halves: the
//! assistant's own configuration, and whether the server answers it at all.

use porchlight_api::{Assistant, Connection, HandSetUp, Preferences, Problem, Topic};
use porchlight_clients::{Registry, display_name};
use porchlight_engine::{Engine, PERSON};
use porchlight_store::Admission;

type Result<T> = std::result::Result<T, Problem>;

pub struct Assistants<'a> {
    pub engine: &'a Engine,
    pub registry: &'a Registry,
}

impl Assistants<'_> {
    /// One that is refused is not connected, whatever its configuration still says.
    pub fn known(&self) -> Vec<Assistant> {
        let (mut known, admission) = (self.registry.list(), self.admission());
        for assistant in &mut known {
            if display_name(&assistant.id).is_some_and(|name| !admission.admits(name)) {
                assistant.connection = Connection::NotConnected;
            }
        }
        known
    }

    pub fn by_hand(&self) -> Vec<HandSetUp> {
        let admission = self.admission();
        let connected =
            self.registry.list().into_iter().filter(|known| known.connection != Connection::NotConnected);
        let have_a_row = Vec::from_iter(connected.filter_map(|known| display_name(&known.id)));
        self.registry
            .visitors()
            .into_iter()
            .filter(|name| !have_a_row.contains(&name.as_str()))
            .map(|name| HandSetUp { let_in: admission.admits(&name), name })
            .collect()
    }

    pub fn admission(&self) -> Admission {
        self.engine.settings().map(|settings| settings.admission).unwrap_or_default()
    }

    pub fn connect(&self, id: &str, hooks: Option<bool>) -> Result<()> {
        self.configured(self.registry.connect(id, hooks))?;
        match display_name(id) {
            Some(name) if !self.admission().admits(name) => self.let_in(name, true),
            _ => Ok(()),
        }
    }

    /// The refusal comes first, so that it holds even if the configuration cannot be changed.
    pub fn disconnect(&self, id: &str) -> Result<()> {
        let refused = display_name(id).map_or(Ok(()), |name| self.let_in(name, false));
        self.configured(self.registry.disconnect(id)).and(refused)
    }

    pub fn let_in(&self, name: &str, admitted: bool) -> Result<()> {
        if name == PERSON {
            return Err(Problem::new("ERR_INVALID_PARAMETER", "That is you, not an assistant."));
        }
        Ok(self.engine.set_admitted(name, admitted)?)
    }

    /// One part that fails does not keep the others from being done.
    pub fn disconnect_everything(&self) -> Result<()> {
        let mut outcomes = vec![self.engine.admit_nobody().map_err(Problem::from)];
        for assistant in self.registry.list() {
            if assistant.connection != Connection::NotConnected || assistant.hooks == Some(true) {
                outcomes.push(self.configured(self.registry.disconnect(&assistant.id)));
            }
        }
        let preferences = self.engine.settings()?.preferences;
        self.engine.set_preferences(Preferences { http_enabled: false, ..preferences })?;
        outcomes.into_iter().collect()
    }

    fn configured(&self, changed: std::result::Result<(), porchlight_clients::Error>) -> Result<()> {
        self.engine.home().signal(Topic::Assistants);
        changed.map_err(|error| Problem::new(error.code(), error))
    }
}
