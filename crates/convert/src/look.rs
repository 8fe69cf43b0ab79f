//! Formatting that changes what text says, and how it travels inside plain text.
//!
//! The libraries that read Office files know nothing of raised or hidden text. So it is put between two
//! *cues* before they see it: characters that Unicode keeps for a program's own use, and that
//! [`inline`](crate::markdown::inline) turns into marks.

use std::borrow::Cow;

use crate::markdown::inline::Script;
use crate::symbols::SymbolFont;

const FIRST_CUE: u32 = 0xFDD0;
const SCRIPTS: [Script; 3] = [Script::Level, Script::Raised, Script::Lowered];
/// Text that is moved less than this many points is being lined up, not raised.
const MIN_SHIFT: f64 = 1.5;

/// Ends the look that another cue began.
pub const PLAIN: char = '\u{fdd0}';

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub script: Script,
    /// Moved up or down at its own size, which says nothing when the whole line is.
    pub shift: Script,
    pub struck: bool,
    pub hidden: bool,
    pub font: Option<SymbolFont>,
}

impl Look {
    /// Positive is upwards.
    pub fn shift_by(&mut self, points: f64) {
        self.shift = Script::of_shift(if points.abs() < MIN_SHIFT { 0.0 } else { points });
    }

    /// All of the look but its font.
    pub fn cue(self) -> char {
        let index = |script| SCRIPTS.iter().position(|other| *other == script).unwrap_or(0) as u32;
        let height = match (index(self.script), index(self.shift)) {
            (0, shift @ 1..) => shift + 2,
            (script, _) => script,
        };
        char::from_u32(FIRST_CUE + height * 4 + u32::from(self.struck) * 2 + u32::from(self.hidden))
            .unwrap_or(PLAIN)
    }

    pub fn of_cue(cue: char) -> Option<Self> {
        let code = (cue as u32).checked_sub(FIRST_CUE).filter(|code| *code < 20)? as usize;
        let (script, shift) = if code / 4 < 3 { (code / 4, 0) } else { (0, code / 4 - 2) };
        Some(Self {
            script: SCRIPTS[script],
            shift: SCRIPTS[shift],
            struck: code & 2 != 0,
            hidden: code & 1 != 0,
            font: None,
        })
    }

    /// What stored text says in this look: its signs spelled out, between cues.
    pub fn apply(self, stored: &str) -> Cow<'_, str> {
        let text = self.font.map_or(stored.into(), |font| Cow::from(font.read(stored)));
        match self.cue() {
            PLAIN => text,
            _ if text.trim().is_empty() => text,
            cue => format!("{cue}{text}{PLAIN}").into(),
        }
    }

    /// Like [`Self::apply`] for a run that sets aside the look around it, so that even a plain one has a cue.
    pub fn as_run(self, stored: &str) -> String {
        format!("{PLAIN}{}", self.apply(stored))
    }
}

/// A text in which each of `runs` gives a look from its UTF-16 unit onwards, and begins with its cue.
pub fn in_runs(units: &[u16], runs: impl IntoIterator<Item = (usize, Look)>) -> String {
    let (mut text, mut done, mut look) = (String::new(), 0, None::<Look>);
    for (start, next) in runs.into_iter().chain([(units.len(), Look::default())]) {
        let end = start.clamp(done, units.len());
        let stored = String::from_utf16_lossy(&units[done..end]);
        text.push_str(&look.map(|look| look.as_run(&stored)).unwrap_or(stored));
        (done, look) = (end, Some(next));
    }
    text
}

pub fn is_cue(c: char) -> bool {
    Look::of_cue(c).is_some()
}

pub fn without_cues(text: &str) -> String {
    text.replace(is_cue, "")
}

/// The stretches between cues, each with the look that the cue before it gives.
pub fn stretches(text: &str) -> impl Iterator<Item = (Option<Look>, &str)> {
    let cues = text.chars().filter_map(Look::of_cue).map(Some);
    [None].into_iter().chain(cues).zip(text.split(is_cue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cue_stands_for_one_look() {
        for cue in '\u{fdd0}'..'\u{fde4}' {
            assert_eq!(Look::of_cue(cue).unwrap().cue(), cue);
        }
        assert_eq!(Look::default().cue(), PLAIN);
    }
}
