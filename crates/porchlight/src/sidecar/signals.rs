//! Hears when any Porchlight process changes something.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use porchlight_api::Topic;
use porchlight_store::Home;

/// However busy assistants are, the window is told this often at most.
const BETWEEN_TELLINGS: Duration = Duration::from_millis(150);

/// Calls `hear` for as long as the watcher is kept.
pub fn watch(home: &Home, hear: impl Fn(Topic) + Send + 'static) -> Result<RecommendedWatcher> {
    let pass_on = move |event: notify::Result<notify::Event>| {
        event
            .into_iter()
            .flat_map(|event| event.paths)
            .filter_map(|path| Home::topic_of(&path))
            .for_each(&hear);
    };
    let mut watcher =
        RecommendedWatcher::new(pass_on, Config::default().with_event_kinds(EventKindMask::CORE))?;
    watcher.watch(&home.signals()?, RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

/// A home whose news of activity is [`gathered`]. Each signal wakes every watcher, which would
/// cost the sidecar as much as a small call does.
pub fn sparing(home: Home) -> Home {
    home.clone().relaying_activity(gathered(move |topic| home.signal(topic)))
}

/// Passes the first signal on at once, and those that follow closely together.
pub fn gathered(hear: impl Fn(Topic) + Send + 'static) -> impl Fn(Topic) + Send + Sync + 'static {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        while let Ok(first) = receiver.recv() {
            receiver.try_iter().chain([first]).collect::<BTreeSet<_>>().into_iter().for_each(&hear);
            std::thread::sleep(BETWEEN_TELLINGS);
        }
    });
    move |topic| sender.send(topic).unwrap_or_default()
}
