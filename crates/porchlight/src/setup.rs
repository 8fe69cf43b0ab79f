//! Puts an engine and the assistants' registry together for this process. Neither touches a disk yet.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use porchlight_clients::{Machine, Registry};
use porchlight_engine::{Approver, Engine, Setup};
use porchlight_store::Home;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn engine() -> Result<Arc<Engine>> {
    engine_with(Home::from_environment()?, None)
}

pub fn engine_with(home: Home, approver: Option<Arc<dyn Approver>>) -> Result<Arc<Engine>> {
    let executable = std::env::current_exe()?;
    let mut protected = Machine::current().config_paths();
    protected.push(executable.with_file_name(format!("porchlight-app{}", std::env::consts::EXE_SUFFIX)));
    protected.push(executable);
    let user_home = std::env::home_dir().unwrap_or_default();
    Ok(Engine::new(Setup { home, user_home, protected, worker: own_program()?, approver }))
}

/// This program, for starting children. On Linux it is this very build, even after an update.
pub fn own_program() -> std::io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

pub fn registry(engine: &Engine) -> Result<Registry> {
    Ok(Registry::new(Machine::current(), engine.home().path(), std::env::current_exe()?))
}
