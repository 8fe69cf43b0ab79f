//! Hears when any Porchlight process changes something.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use porchlight_api::Topic;
use porchlight_store::Home;

/// However busy assistants are, the window is told this often at most.
const BETWEEN_TELLINGS: Duration = Duration::from_millis(150);

/// Calls `hear` for as long as the watcher is kept.
pub fn watch(home: &Home, hear: impl Fn(Topic) + Send + 'static) -> Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let changes = event.into_iter().filter(|event| !event.kind.is_access());
        changes.flat_map(|event| event.paths).filter_map(|path| Home::topic_of(&path)).for_each(&hear);
    })?;
    watcher.watch(&home.signals()?, RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

/// Passes the first signal on at once, and those that follow closely together.
pub fn gathered(hear: impl Fn(Topic) + Send + 'static) -> impl Fn(Topic) + Send + 'static {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Ok(first) = receiver.recv() {
            receiver.try_iter().chain([first]).collect::<BTreeSet<_>>().into_iter().for_each(&hear);
            std::thread::sleep(BETWEEN_TELLINGS);
        }
    });
    move |topic| sender.send(topic).unwrap_or_default()
}
