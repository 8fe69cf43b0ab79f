//! Runs tool calls in this process, each on a thread of its own and within the time that clients wait.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use porchlight_api::Work;
use porchlight_engine::{Code, Control, Engine, Error, Progress};
use porchlight_tools::{Reply, Request};

/// A little under the 45 seconds that a call may take.
const TIME_FOR_A_CALL: Duration = Duration::from_secs(43);
/// A small call is over within this time, and falling asleep to be woken for its reply would add a fifth to it.
const WORTH_STAYING_AWAKE: Duration = Duration::from_micros(250);

/// Hears how a call is getting on.
pub type Report = Arc<dyn Fn(Progress) + Send + Sync>;

/// Hears of every call that takes a while, and with `None` of its end.
pub type Observer = Arc<dyn Fn(u64, Option<Work>) + Send + Sync>;

pub struct Runner {
    pub engine: Arc<Engine>,
    observer: Option<Observer>,
    calls: AtomicU64,
}

/// Dropping the wait for a call cancels it.
struct CancelOnDrop(Arc<Control>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Runner {
    /// Only the sidecar has an `observer`.
    pub fn new(engine: Arc<Engine>, observer: Option<Observer>) -> Self {
        Self { engine, observer, calls: AtomicU64::new(0) }
    }

    pub fn is_sidecar(&self) -> bool {
        self.observer.is_some()
    }

    pub async fn run(&self, request: Request, report: Report) -> Reply {
        let (id, tool, actor, observer) = (
            self.calls.fetch_add(1, Ordering::Relaxed),
            request.tool.clone(),
            request.caller.actor.clone(),
            self.observer.clone(),
        );
        let control = Arc::new(Control::new(move |progress: Progress| {
            if let Some(observer) = &observer {
                observer(
                    id,
                    Some(Work {
                        id,
                        actor: actor.clone(),
                        message: progress.message.clone(),
                        done: progress.done,
                        total: progress.total,
                    }),
                );
            }
            report(progress);
        }));
        let (guard, engine, observer) =
            (CancelOnDrop(control.clone()), self.engine.clone(), self.observer.clone());
        let mut working = tokio::task::spawn_blocking(move || {
            let reply = porchlight_tools::call(&engine, &request, control);
            observer.inspect(|observer| observer(id, None));
            reply
        });
        let started = Instant::now();
        while !working.is_finished() && started.elapsed() < WORTH_STAYING_AWAKE {
            std::thread::yield_now();
        }
        match (tokio::time::timeout(TIME_FOR_A_CALL, &mut working).await, guard.0.entry()) {
            (Ok(finished), _) => {
                finished.unwrap_or_else(|error| porchlight_tools::failure(&tool, &Error::internal(error)))
            }
            (Err(_), Some(entry)) => {
                // It goes on, and is cancelled only if the whole process ends.
                tokio::spawn(async move { drop((working.await, guard)) });
                porchlight_tools::still_running(&tool, entry)
            }
            (Err(_), None) => {
                let message = "This took too long and was stopped; nothing was changed. Check that the disk or share is answering, or ask for less at a time.";
                porchlight_tools::failure(&tool, &Error::new(Code::TimedOut, message))
            }
        }
    }
}
