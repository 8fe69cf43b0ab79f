//! Changes that wait for the person's answer.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use porchlight_api::{Allowance, Answer, Approval, Effects, Problem, Topic};
use porchlight_engine::{Approver, Proposal, locked};
use porchlight_store::now;

use super::announce;

const AN_HOUR_MS: i64 = 60 * 60 * 1000;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
const MOST_EFFECTS: usize = 500;

#[derive(Default)]
pub struct Approvals(Mutex<State>);

#[derive(Default)]
struct State {
    last_id: u64,
    waiting: BTreeMap<u64, (Approval, Sender<Answer>)>,
    /// Until when an assistant need not ask about a folder. By the clock, since a computer's own
    /// timer stops while it sleeps.
    allowed: BTreeMap<(String, PathBuf), i64>,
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

    pub fn allowances(&self) -> Vec<Allowance> {
        let describe = |((actor, folder), &until): (&(String, PathBuf), _)| Allowance {
            actor: actor.clone(),
            folder: folder.to_string_lossy().into_owned(),
            until,
        };
        locked(&self.0).allowed.iter().map(describe).filter(|allowance| now() < allowance.until).collect()
    }

    /// Ends those for which `is_over` holds, given the assistant and the folder.
    pub fn end_allowances(&self, is_over: impl Fn(&str, &Path) -> bool) {
        let ended =
            locked(&self.0).allowed.extract_if(.., |(actor, folder), _| is_over(actor, folder)).count();
        if ended > 0 {
            announce(Topic::Status);
        }
    }
}

impl Approver for Approvals {
    fn has_standing_yes(&self, actor: &str, folder: &Path) -> bool {
        locked(&self.0)
            .allowed
            .get(&(actor.to_owned(), folder.to_owned()))
            .is_some_and(|&until| now() < until)
    }

    fn ask(&self, proposal: Proposal, deadline: Instant, is_wanted: &dyn Fn() -> bool) -> Option<Answer> {
        let Proposal { actor, summary, details, diff, effects, differences, folders, always_asks } = proposal;
        let keys: Vec<_> = folders.into_iter().map(|folder| (actor.clone(), folder)).collect();
        let (sender, receiver) = mpsc::channel();
        let id = {
            let mut state = locked(&self.0);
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
                        effects: Effects::page(&effects, 0, MOST_EFFECTS),
                        differences,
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
