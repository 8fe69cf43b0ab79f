//! The HTTP endpoint that a setting turns on.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use porchlight_api::{Problem, Remedy, Topic};
use porchlight_engine::{Caller, locked};
use porchlight_tools::Toolset;
use tokio::sync::Notify;

use super::announce;
use crate::environment;
use crate::server::{Runner, Server, http};

#[derive(Default)]
pub struct Endpoint {
    changed: Notify,
    has_new_token: AtomicBool,
    problem: Mutex<Option<Problem>>,
}

impl Endpoint {
    pub fn reconsider(&self) {
        self.changed.notify_one();
    }

    /// Forgets its problem, which a new try brings back if it is still there.
    pub fn try_again(&self) {
        self.set_problem(None);
        self.reconsider();
    }

    pub fn take_new_token(&self) {
        self.has_new_token.store(true, Ordering::Relaxed);
        self.reconsider();
    }

    /// Why it is turned on but not listening.
    pub fn problem(&self) -> Option<Problem> {
        locked(&self.problem).clone()
    }

    pub async fn follow_settings(self: Arc<Self>, runner: Arc<Runner>) {
        let wanted_port = || {
            runner
                .engine
                .settings()
                .ok()
                .map(|settings| settings.preferences)
                .filter(|wanted| wanted.http_enabled)
                .map(|wanted| wanted.http_port)
        };
        loop {
            let port = wanted_port();
            let no_longer_wanted = async {
                while wanted_port() == port && !self.has_new_token.swap(false, Ordering::Relaxed) {
                    self.changed.notified().await;
                }
            };
            let failure = tokio::select! {
                Some(Err(error)) = async { Some(serve(runner.clone(), port?).await) } => Some(error),
                () = no_longer_wanted => None,
            };
            if let Some(error) = failure {
                self.set_problem(Some(explain(&error)));
                self.changed.notified().await;
                self.set_problem(None);
            }
        }
    }

    fn set_problem(&self, problem: Option<Problem>) {
        *locked(&self.problem) = problem;
        announce(Topic::Status);
    }
}

async fn serve(runner: Arc<Runner>, port: u16) -> anyhow::Result<()> {
    let token = tokio::task::spawn_blocking(|| http::token(false)).await??;
    let options = environment::options(runner.engine.user_home());
    let server = Server::new(
        runner,
        Caller { limits: environment::limits(), ..Caller::default() },
        options,
        vec![Toolset::Everyday],
        None,
    );
    http::serve(http::bind(port).await?, server, Some(token)).await
}

/// Either there is no token, or the port is taken.
fn explain(error: &anyhow::Error) -> Problem {
    let problem =
        |cause: &str| Problem::new("ERR_HTTP_ENDPOINT", format!("Other programs cannot connect. {cause}"));
    match error.downcast_ref::<porchlight_engine::Error>() {
        Some(error) => problem(&error.problem().message).with_remedy(Remedy::OpenSettings),
        None => problem(&error.to_string()).with_remedy(Remedy::UseFreePort),
    }
}
