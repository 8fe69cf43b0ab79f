//! Everything that is said of a call is told from its list of [`Effect`]s: the reply to a dry run, the question
//! to the person, the line in Activity, and the preview of an undo.

mod sentence;

use std::collections::HashSet;

use porchlight_api::{Act, ActivityKind, Effect, EffectState, Outcome};
use porchlight_store::Record;

pub use sentence::{happened, would_happen};

use crate::{Error, words};

/// The effect as something that `error` stopped.
pub(crate) fn stopped(effect: Effect, error: &Error) -> Effect {
    let state = if error.refusal.is_some() { EffectState::Refused } else { EffectState::Failed };
    let mut problem = error.problem();
    problem.message = words::clipped(&problem.message, 1000);
    Effect { state, problem: Some(problem), step: None, ..effect }
}

/// Every path and address, once each.
pub fn paths(effects: &[Effect]) -> Vec<String> {
    let mut seen = HashSet::new();
    let all = effects.iter().flat_map(|effect| effect.from.iter().chain([&effect.path]));
    all.filter(|path| !path.is_empty() && seen.insert(*path)).cloned().collect()
}

/// One effect as an order, with full paths: "Replace /a/b.txt (12 bytes to 3 bytes)."
pub fn line(effect: &Effect) -> String {
    let (initial, rest) = sentence::verb(effect.act).0.split_at(1);
    let from = effect.from.as_ref().map(|from| format!("{from} to ")).unwrap_or_default();
    let item = effect.subject.as_ref().filter(|_| effect.path.is_empty()).unwrap_or(&effect.path);
    let sizes = match (effect.before, effect.after) {
        (Some(before), Some(after)) if before != after => {
            format!(" ({} to {})", words::size(before), words::size(after))
        }
        (Some(size), _) | (_, Some(size)) => format!(" ({})", words::size(size)),
        (None, None) => String::new(),
    };
    words::one_line(&format!("{}{rest} {from}{item}{sizes}.", initial.to_uppercase()))
}

/// How many files these effects delete.
pub(crate) fn files_deleted(effects: &[Effect]) -> u64 {
    effects
        .iter()
        .filter(|effect| effect.act == Act::Delete && !effect.is_folder && effect.problem.is_none())
        .count() as u64
}

/// What Activity keeps of a call that had these effects.
pub(crate) fn record(time: i64, actor: &str, tool: &str, effects: &[Effect]) -> Record {
    let has = |wanted: fn(&Effect) -> bool| effects.iter().any(wanted);
    let kind = match () {
        () if has(|effect| effect.act == Act::Undo) => ActivityKind::Undo,
        () if has(is_a_real_change) => ActivityKind::Change,
        () if has(|effect| matches!(effect.act, Act::Fetch | Act::Ask)) => ActivityKind::Web,
        () if has(|effect| effect.act == Act::Search) => ActivityKind::Search,
        () => ActivityKind::Read,
    };
    let messages: HashSet<_> =
        effects.iter().filter_map(|effect| Some(&effect.problem.as_ref()?.message)).collect();
    // Among several reasons, "It is…" must say what.
    let problems = effects.iter().filter_map(|effect| {
        let (message, name) =
            (&effect.problem.as_ref()?.message, words::name(effect.from.as_ref().unwrap_or(&effect.path)));
        Some(if messages.len() == 1 || message.contains(&name) {
            message.clone()
        } else {
            format!("{name}: {message}")
        })
    });
    Record {
        time,
        actor: actor.to_owned(),
        tool: tool.to_owned(),
        kind,
        outcome: outcome(effects),
        summary: happened(effects),
        paths: paths(effects),
        explanation: joined(&Vec::from_iter(problems)),
    }
}

/// The first few different problems, and how many more there are. Advice that they share is given once.
pub(crate) fn joined(sentences: &[String]) -> Option<String> {
    let mut seen = HashSet::new();
    let different =
        Vec::from_iter(sentences.iter().map(String::as_str).filter(|sentence| seen.insert(*sentence)));
    let advice = different.first()?.rsplit_once(". ").map(|(_, last)| format!(" {last}"));
    let advice =
        advice.filter(|advice| different.iter().all(|text| text.ends_with(advice))).unwrap_or_default();
    let causes = Vec::from_iter(different.iter().map(|text| &text[..text.len() - advice.len()]));
    Some(match causes.len() {
        ..=3 => format!("{}{advice}", causes.join(" ")),
        all => format!("{} And {} more.{advice}", causes[..2].join(" "), words::grouped(all as u64 - 2)),
    })
}

fn is_a_real_change(effect: &Effect) -> bool {
    effect.act.is_a_change() && effect.state != EffectState::Planned
}

/// A call that set out to change something has not partly succeeded by reading.
fn outcome(effects: &[Effect]) -> Outcome {
    let Some(first_problem) = effects.iter().find(|effect| effect.problem.is_some()) else {
        return Outcome::Done;
    };
    let changes = effects.iter().any(|effect| effect.act.is_a_change());
    let counts = |effect: &&Effect| effect.act != Act::Undo && effect.act.is_a_change() == changes;
    match first_problem.state {
        _ if effects.iter().filter(counts).any(|effect| effect.problem.is_none()) => Outcome::Partial,
        EffectState::Refused => Outcome::Refused,
        _ => Outcome::Failed,
    }
}
