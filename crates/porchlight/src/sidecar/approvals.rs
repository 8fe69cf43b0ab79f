//! Changes that wait for the person's answer.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use porchlight_api::{Answer, Approval, Problem, Topic};
use porchlight_engine::{Approver, Proposal, locked};
use porchlight_store::now;

use super::announce;

const AN_HOUR_MS: i64 = 60 * 60 * 1000;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Approvals(Mutex<State>);

#[derive(Default)]
struct State {
    last_id: u64,
    waiting: BTreeMap<u64, (Approval, Sender<Answer>)>,
    /// Until when an assistant need not ask about a folder. By the clock, since a computer's own
    /// timer stops while it sleeps.
    allowed: HashMap<(String, PathBuf), i64>,
}

impl Approvals {
    pub fn waiting(&self) -> Vec<Approval> {
        locked(&self.0).waiting.values().map(|(approval, _)| approval.clone()).collect()
    }

    pub fn answer(&self, id: u64, answer: Answer) -> Result<(), Problem> {
        let sent = locked(&self.0).waiting.remove(&id).and_then(|(_, sender)| sender.send(answer).ok());
        sent.ok_or_else(|| {
            Problem::new(
                "ERR_NOT_APPROVED",
                "That request is no longer waiting, and nothing was changed. Ask the assistant to try again.",
            )
        })
    }

    /// For when the person changes what a folder allows.
    pub fn withdraw_allowances(&self) {
        locked(&self.0).allowed.clear();
    }
}

impl Approver for Approvals {
    fn ask(&self, proposal: Proposal, deadline: Instant, is_wanted: &dyn Fn() -> bool) -> Option<Answer> {
        let Proposal { actor, summary, details, diff, folders, always_asks } = proposal;
        let keys: Vec<_> = folders.into_iter().map(|folder| (actor.clone(), folder)).collect();
        let (sender, receiver) = mpsc::channel();
        let id = {
            let mut state = locked(&self.0);
            if !always_asks
                && keys.iter().all(|key| state.allowed.get(key).is_some_and(|&until| now() < until))
            {
                return Some(Answer::AllowOnce);
            }
            state.last_id += 1;
            let (id, expires) = (
                state.last_id,
                now() + deadline.saturating_duration_since(Instant::now()).as_millis() as i64,
            );
            state.waiting.insert(
                id,
                (
                    Approval {
                        id,
                        actor,
                        summary,
                        details,
                        diff,
                        can_allow_for_an_hour: !always_asks,
                        expires,
                    },
                    sender,
                ),
            );
            id
        };
        announce(Topic::Status);
        let mut answer = None;
        while answer.is_none() && Instant::now() < deadline && is_wanted() {
            answer = receiver.recv_timeout(BETWEEN_LOOKS).ok();
        }
        let mut state = locked(&self.0);
        state.waiting.remove(&id);
        // An answer that the window was told had arrived must count.
        let answer = answer.or_else(|| receiver.try_recv().ok());
        if answer == Some(Answer::AllowForAnHour) && !always_asks {
            state.allowed.extend(keys.into_iter().map(|key| (key, now() + AN_HOUR_MS)));
        }
        announce(Topic::Status);
        answer
    }
}
