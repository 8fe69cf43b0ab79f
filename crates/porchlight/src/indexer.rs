//! `porchlight indexer`: the sidecar's child, which keeps the search index up with the shared folders.
//!
//! It is a process of its own so that it, and the converters it starts, can run at low priority.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use anyhow::Result;
use notify::event::ModifyKind;
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use porchlight_api::Topic;
use porchlight_engine::index::{Duty, Indexer};
use porchlight_engine::{Code, Error, real_path};

/// Saving a file is a burst of events.
const SETTLING: Duration = Duration::from_millis(150);
/// How often a folder that cannot be watched, or an index that cannot be written, is tried again.
const BETWEEN_TRIES: Duration = Duration::from_secs(60);
/// Past this many unhandled events, scanning everything is cheaper than remembering them.
const MOST_NEWS: usize = 20_000;

pub fn run() -> Result<()> {
    #[cfg(unix)]
    let _ = rustix::process::nice(15);
    std::thread::spawn(|| {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(0);
    });
    crate::logging::start(false);
    let engine = crate::setup::engine()?;
    let (sender, receiver) = mpsc::sync_channel(MOST_NEWS);
    let inbox = Inbox { sender, has_missed_some: Arc::default(), state: real_path(engine.home().path())? };
    let _settings = crate::sidecar::watch_signals(engine.home(), {
        let inbox = inbox.clone();
        move |topic| {
            if topic == Topic::Settings {
                inbox.tell(News::Settings)
            }
        }
    })?;
    let indexer = Arc::new(Indexer::start(engine)?);
    let reader = start_reading(indexer.clone());
    let mut following =
        Following { indexer, inbox, watchers: HashMap::new(), changed: BTreeSet::new(), must_review: true };
    loop {
        let stepped = following.step();
        following.indexer.report(Duty::Following, stepped.as_ref().err().filter(|error| is_a_fault(error)));
        let wait = stepped.unwrap_or_else(|error| {
            following.give_up();
            time_to_try_again(&error)
        });
        let _ = reader.try_send(());
        following.wait_for_news(&receiver, wait);
    }
}

/// The others are the person's doing, or are shown elsewhere.
fn is_a_fault(error: &Error) -> bool {
    !matches!(error.code, Code::Paused | Code::SettingsDamaged | Code::Cancelled)
}

/// `None` to wait for news, which resuming and mending the settings both are.
fn time_to_try_again(error: &Error) -> Option<Duration> {
    match error.code {
        Code::Paused | Code::SettingsDamaged => None,
        Code::Cancelled => Some(SETTLING),
        _ => Some(BETWEEN_TRIES),
    }
}

/// Reads what is waiting whenever it is woken. On a thread of its own, so that a slow document does
/// not keep changes from being noticed and counted.
fn start_reading(indexer: Arc<Indexer>) -> SyncSender<()> {
    let (wake, woken) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        let mut wait = None;
        while woken.recv_timeout(wait.unwrap_or(Duration::MAX)) != Err(RecvTimeoutError::Disconnected) {
            let started = Instant::now();
            let read_all = || {
                while indexer.read_some()? {
                    indexer.report(Duty::Reading, None);
                }
                indexer.time_to_next_retry()
            };
            let read = read_all();
            indexer.report(Duty::Reading, read.as_ref().err().filter(|error| is_a_fault(error)));
            wait = read.unwrap_or_else(|error| time_to_try_again(&error));
            // A file that never stops changing must not keep a core busy.
            std::thread::sleep((started.elapsed() * 9).min(Duration::from_secs(1)));
        }
    });
    wake
}

enum News {
    Settings,
    Changed(PathBuf),
}

#[derive(Clone)]
struct Inbox {
    sender: SyncSender<News>,
    has_missed_some: Arc<AtomicBool>,
    /// Porchlight's own folder, whose changes would keep the indexer awake for ever.
    state: PathBuf,
}

impl Inbox {
    fn tell(&self, news: News) {
        if self.sender.try_send(news).is_err() {
            self.has_missed_some.store(true, Ordering::Relaxed);
        }
    }

    fn hear(&self, folder: &Path, event: notify::Result<notify::Event>) {
        // A shared folder that is itself moved or deleted takes its watch with it.
        let ends_the_watch = |event: &notify::Event| {
            matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)))
                && event.paths.iter().any(|path| path == folder)
        };
        match event.ok().filter(|event| !event.need_rescan() && !ends_the_watch(event)) {
            Some(event) => event
                .paths
                .into_iter()
                .filter(|path| !path.starts_with(&self.state))
                .for_each(|path| self.tell(News::Changed(path))),
            None => {
                self.has_missed_some.store(true, Ordering::Relaxed);
                self.tell(News::Settings);
            }
        }
    }
}

struct Following {
    indexer: Arc<Indexer>,
    inbox: Inbox,
    /// `None` for a folder that could not be watched.
    watchers: HashMap<PathBuf, Option<RecommendedWatcher>>,
    changed: BTreeSet<PathBuf>,
    must_review: bool,
}

impl Following {
    /// Does what is due, and says how long it may then sleep: with `None`, until there is news.
    fn step(&mut self) -> porchlight_engine::Result<Option<Duration>> {
        if self.inbox.has_missed_some.swap(false, Ordering::Relaxed) {
            self.give_up();
        }
        if std::mem::take(&mut self.must_review) {
            self.review_folders()?;
        }
        let mut changed = Vec::from_iter(std::mem::take(&mut self.changed));
        // Scanning a folder covers all that is in it.
        changed.dedup_by(|inner, outer| inner.starts_with(outer));
        self.indexer.changed(&changed)?;
        Ok(self.watchers.values().any(Option::is_none).then_some(BETWEEN_TRIES))
    }

    fn review_folders(&mut self) -> porchlight_engine::Result<()> {
        let folders = self.indexer.folders()?;
        self.watchers.retain(|watched, _| folders.iter().any(|(folder, _)| folder == watched));
        for (folder, is_followed) in folders {
            let known = self.watchers.get(&folder);
            if is_followed && matches!(known, Some(Some(_))) {
                continue;
            }
            // One that cannot be watched is scanned once here, and after that by each search.
            let (was_unwatchable, watcher) = (matches!(known, Some(None)), self.watch(&folder));
            if watcher.is_some() || !was_unwatchable {
                self.indexer.adopt(&folder, watcher.is_some())?;
            }
            self.watchers.insert(folder, watcher);
        }
        Ok(())
    }

    fn watch(&self, folder: &Path) -> Option<RecommendedWatcher> {
        let (inbox, top) = (self.inbox.clone(), folder.to_owned());
        // Not reads, of which one search makes enough to overflow the system's queue.
        let changes = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(changes);
        let mut watcher = RecommendedWatcher::new(move |event| inbox.hear(&top, event), config).ok()?;
        watcher.watch(folder, RecursiveMode::Recursive).ok().map(|()| watcher)
    }

    /// Stops following anything, so that searches look for themselves, until the next review.
    fn give_up(&mut self) {
        self.watchers.clear();
        let _ = self.indexer.release();
        self.must_review = true;
    }

    fn wait_for_news(&mut self, receiver: &Receiver<News>, most: Option<Duration>) {
        let first = most.map_or_else(|| receiver.recv().ok(), |most| receiver.recv_timeout(most).ok());
        self.must_review |= first.is_none();
        std::thread::sleep(SETTLING);
        for news in first.into_iter().chain(receiver.try_iter().take(MOST_NEWS)) {
            match news {
                News::Settings => self.must_review = true,
                News::Changed(path) => drop(self.changed.insert(path)),
            }
        }
    }
}
