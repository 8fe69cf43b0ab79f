//! Takes medians, and prints them as the rows of a Markdown table.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// How long something took, and what it answered.
pub type Timed<T> = Result<(Duration, T)>;

pub enum Goal {
    /// The other's figure is at least this many times ours.
    Beat(f64),
    /// Ours is at most this many times the other's.
    Within(f64),
    None,
}

pub fn begin() {
    println!("\n| Work | Porchlight | Beside | Ratio | Goal |\n| --- | --- | --- | --- | --- |");
}

pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Timed<T> {
    let started = Instant::now();
    work().map(|answer| (started.elapsed(), answer))
}

/// Runs both in turn, after one round to warm up, checks that they agree, and gives their medians.
pub fn in_turn<T: PartialEq + Debug>(
    rounds: usize,
    mut ours: impl FnMut() -> Timed<T>,
    mut theirs: impl FnMut() -> Timed<T>,
) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..=rounds {
        let ((our_time, ours), (their_time, theirs)) = (ours()?, theirs()?);
        ensure!(
            ours == theirs,
            "the answers differ: {:.300} and {:.300}",
            format!("{ours:?}"),
            format!("{theirs:?}")
        );
        if round > 0 {
            times[0].push(our_time);
            times[1].push(their_time);
        }
    }
    Ok(times.map(|times| percentile(times, 50)))
}

/// In milliseconds.
pub fn percentile(mut times: Vec<Duration>, percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1e3
}

pub fn compared(work: &str, unit: &str, [ours, theirs]: [f64; 2], other: &str, goal: Goal) {
    let ratio = if ours <= theirs {
        format!("1 : {}", rounded(theirs / ours))
    } else {
        format!("{} : 1", rounded(ours / theirs))
    };
    let goal = match goal {
        Goal::Beat(times) => format!("1 : {times}, {}", verdict(theirs >= ours * times)),
        Goal::Within(times) => format!("{times} : 1, {}", verdict(ours <= theirs * times)),
        Goal::None => String::new(),
    };
    println!(
        "| {work} | {} {unit} | {other}: {} {unit} | {ratio} | {goal} |",
        rounded(ours),
        rounded(theirs)
    );
}

/// A figure with no peer, and the most that it should be.
pub fn alone(work: &str, unit: &str, ours: f64, most: Option<f64>) {
    let goal = most.map(|most| format!("{most} {unit}, {}", verdict(ours <= most))).unwrap_or_default();
    println!("| {work} | {} {unit} | | | {goal} |", rounded(ours));
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

/// To about three figures.
fn rounded(number: f64) -> String {
    let places = if number.fract() == 0.0 {
        0
    } else {
        [100.0, 10.0, 1.0].iter().filter(|&&limit| number < limit).count()
    };
    format!("{number:.places$}")
}
