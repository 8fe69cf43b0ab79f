//! Shows on a terminal how long work is getting on.

use std::io::IsTerminal;
use std::sync::Arc;

use porchlight_engine::{Control, Progress, words};

/// Back to the start of the line, and erase it.
const CLEAR: &str = "\r\x1b[K";

/// One line of stderr, which is erased again when this is dropped.
pub struct ProgressLine {
    is_shown: bool,
}

impl ProgressLine {
    pub fn on_a_terminal() -> Self {
        Self { is_shown: std::io::stderr().is_terminal() }
    }

    pub fn show(&self, text: &str) {
        if self.is_shown {
            eprint!("{CLEAR}{text}");
        }
    }

    pub fn control(&self) -> Arc<Control> {
        if !self.is_shown {
            return Arc::default();
        }
        Arc::new(Control::new(|progress| eprint!("{CLEAR}{}", describe(&progress))))
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.is_shown {
            eprint!("{CLEAR}");
        }
    }
}

/// Short, since a line that wraps cannot be erased. Without a total, `done` counts milliseconds.
fn describe(Progress { message, done, total }: &Progress) -> String {
    let message = words::one_line(&words::clipped(message, 50));
    match total {
        Some(total) => format!("{message}: page {} of {total}", done + 1),
        None => format!("{message}: {} s", done / 1000),
    }
}
