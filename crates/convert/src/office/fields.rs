//! Word's fields that store no result, because Word draws them afresh: signs, tick boxes, drop-downs.

use crate::forms;
use crate::symbols::{SymbolFont, UNKNOWN};

/// A field as DOCX, DOC and RTF all have it.
#[derive(Default)]
pub struct Field {
    pub code: String,
    pub has_result: bool,
    /// 1 for a ticked box, or the place of a drop-down's choice.
    pub answer: Option<usize>,
    pub default: usize,
    pub choices: Vec<String>,
}

/// The binary formats store this in place of an answer that was never given.
const NO_ANSWER: usize = 25;

impl Field {
    pub fn set_stored_answer(&mut self, stored: usize) {
        self.answer = Some(stored).filter(|stored| *stored != NO_ANSWER);
    }

    /// The first word of its code, in capitals, and the rest.
    pub fn kind(&self) -> (String, &str) {
        let (kind, rest) = self
            .code
            .trim()
            .split_once([' ', '\\'])
            .map_or((self.code.trim(), ""), |(kind, _)| self.code.trim().split_at(kind.len()));
        (kind.to_ascii_uppercase(), rest.trim())
    }

    /// What Word shows, if the file does not say.
    pub fn shown(&self) -> Option<String> {
        let (kind, rest) = self.kind();
        let answer = self.answer.unwrap_or(self.default);
        Some(match kind.as_str() {
            _ if self.has_result => return None,
            "FORMCHECKBOX" => forms::tick_box(answer == 1).into(),
            "FORMDROPDOWN" => forms::drop_down(
                self.choices.get(answer).map(String::as_str),
                self.choices.iter().map(String::as_str),
            ),
            "FORMTEXT" => forms::EMPTY.to_owned(),
            "SYMBOL" => symbol(rest).unwrap_or(UNKNOWN).into(),
            "MACROBUTTON" | "GOTOBUTTON" => rest.split_once(' ')?.1.trim().to_owned(),
            "EQ" => equation(rest),
            _ => return None,
        })
    }
}

/// As in `109 \f "Symbol" \s 12`.
fn symbol(code: &str) -> Option<char> {
    let number = code.split([' ', '\\']).next()?;
    let number = number.strip_prefix("0x").map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
    let font = code.split_once("\\f").and_then(|(_, font)| SymbolFont::named(font.split('\\').next()?));
    char::from_u32(number.ok()?).map(|stored| font.map_or(stored, |font| font.sign(stored)))
}

/// A fraction, or a name with its reading above it. Anything else is given as its code.
fn equation(code: &str) -> String {
    let parts = |rest: &'_ str| {
        rest.trim_end()
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once([',', ';']))
            .map(|(a, b)| (a.to_owned(), b.to_owned()))
    };
    if let Some((above, below)) = code.strip_prefix("\\f(").or(code.strip_prefix("\\F(")).and_then(parts) {
        return format!(" {above}/{below}");
    }
    let ruby = code.split_once("\\s\\up").and_then(|(_, rest)| parts(rest.split_once('(')?.1));
    ruby.map_or_else(|| format!("[Equation: {code}]"), |(reading, base)| format!("{base}({reading}"))
}
