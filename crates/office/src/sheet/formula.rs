//! Checks a formula, copies it to another cell, and finds what it reads. Nothing here calculates.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::{Error, Result, xml};
use porchlight_convert::address::{self, Area, Position};

const MAX_FORMULA_CHARS: usize = 8192;
/// These reach the network or other programs when the file is opened.
const OUTWARD: [&str; 7] = ["WEBSERVICE", "IMAGE", "RTD", "DDE", "CALL", "REGISTER", "REGISTER.ID"];
/// These read cells that the formula does not name.
const INDIRECT: [&str; 3] = ["INDIRECT", "OFFSET", "_xlfn.ANCHORARRAY"];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        "(?:[^"]|"")*"
        | \#[A-Z/0]+[!?A]
        | (?<columns> \[ (?: [^\[\]'] | '. | \[ (?:[^\]']|'.)* \] )* \] )
        | (?: (?<sheet> '(?:[^']|'')+' | [\w.]+(?::[\w.]+)? ) ! )?
          (?<word> [\w.$\\]+ (?::[\w.$]+)? ) (?<call> \( )?"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

pub enum Input<'f> {
    Cells {
        sheet: Option<String>,
        area: Area,
    },
    /// A defined name or a table.
    Name(&'f str),
    /// Only a calculation could tell.
    Unknown,
}

pub fn inputs(formula: &str) -> Vec<Input<'_>> {
    let input = |token: Captures<'_>| {
        let word = &formula[token.name("word")?.range()];
        let sheet = token.name("sheet").map(|sheet| sheet.as_str().trim_matches('\'').replace("''", "'"));
        // A range may also run to the result of a function, or to a cell that names its sheet again.
        let ends_range = formula[..token.get(0)?.start()].ends_with(':');
        if ends_range || token.name("call").is_some() {
            return (ends_range || word.contains(':') || INDIRECT.contains(&word)).then_some(Input::Unknown);
        }
        match Area::from_reference(word) {
            Some(area) => Some(Input::Cells { sheet, area }),
            None if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') => None,
            None if matches!(word, "TRUE" | "FALSE") || word.starts_with("_xlpm.") => None,
            None => Some(Input::Name(word)),
        }
    };
    TOKEN.captures_iter(formula).filter_map(input).collect()
}

/// The formula as it reads once copied from one cell to another.
pub fn copied(formula: &str, from: Position, to: Position) -> String {
    let moved = TOKEN.replace_all(formula, |token: &Captures| {
        let word = token.name("word").map_or("", |word| word.as_str());
        let (reference, rest) = match token.name("call") {
            Some(_) => word.split_at(word.find(':').unwrap_or(0)),
            None => (word, ""),
        };
        if Area::from_reference(reference).is_none() {
            return token[0].to_owned();
        }
        let sheet = token.name("sheet").map(|sheet| format!("{}!", sheet.as_str())).unwrap_or_default();
        let reference = address::shifted(reference, from, to).unwrap_or_else(|| "#REF!".into());
        format!("{sheet}{reference}{rest}{}", token.name("call").map_or("", |_| "("))
    });
    moved.into_owned()
}

/// A formula as typed, in the spelling that files use. Excel calls a whole file damaged over one
/// formula that it cannot parse, so the usual slips are refused here.
pub fn checked(typed: &str, cell: Position) -> Result<String> {
    let typed = xml::storable(typed);
    let typed = typed.trim().strip_prefix('=').unwrap_or(typed.trim()).trim();
    let (mut fault, mut outline, mut at) = (None, String::new(), 0);
    let stored = TOKEN.replace_all(typed, |token: &Captures| {
        let range = token.get(0).map_or(at..at, |whole| whole.range());
        outline += &typed[at..range.start];
        at = range.end;
        if let Some(columns) = token.name("columns") {
            if !typed[..range.start].ends_with(|c: char| c.is_alphanumeric() || c == '_') {
                fault = Some("has [brackets] without a table's name in front. Write it like Sales[@Price]");
            }
            return this_row_spelled_out(columns.as_str());
        }
        let Some(function) = token.name("call").and(token.name("word")) else {
            outline.push('x');
            return token[0].to_owned();
        };
        outline += "f(";
        let (prefix, name) = function
            .as_str()
            .split_at(function.as_str().rfind("_xl").map_or(0, |at| at + "_xlfn.".len()).min(function.len()));
        let name = name.to_uppercase();
        if OUTWARD.contains(&name.rsplit(':').next().unwrap_or_default()) {
            fault = Some("would contact the network or another program. Ask the person to enter it");
        } else if matches!(&*name, "LET" | "LAMBDA") && !typed.contains("_xlpm.") {
            fault = Some("uses LET or LAMBDA, which cannot be written here. Write it without them");
        }
        format!("{}{prefix}{name}(", &typed[range.start..function.start()])
    });
    outline += &typed[at..];
    match fault.or_else(|| syntax_fault(&outline)) {
        _ if typed.chars().count() > MAX_FORMULA_CHARS => {
            Err(Error::too_large(&format!("The formula for {cell} is over {MAX_FORMULA_CHARS} characters")))
        }
        Some(fault) => Err(Error::invalid(format!("The formula for {cell} {fault}."))),
        None => Ok(stored.into_owned()),
    }
}

/// `[@Price]` is only how Excel shows it.
fn this_row_spelled_out(columns: &str) -> String {
    match columns.strip_prefix("[@").and_then(|rest| rest.strip_suffix(']')) {
        Some("") => "[#This Row]".into(),
        Some(names) if names.starts_with('[') => format!("[[#This Row],{names}]"),
        Some(name) => format!("[[#This Row],[{name}]]"),
        None => columns.into(),
    }
}

/// `outline` is the formula with `x` for each operand and `f` for each function.
fn syntax_fault(outline: &str) -> Option<&'static str> {
    const UNPAIRED: &str = "has a bracket or quote without its pair. Correct it";
    const INCOMPLETE: &str = "lacks a value or an operator. Correct it";
    let (mut open, mut after_value, mut previous) = (Vec::new(), false, ' ');
    for c in outline.chars().filter(|c| !c.is_whitespace()) {
        match c {
            ';' if open.last() != Some(&'{') => {
                return Some("has a semicolon. Use commas and English function names");
            }
            '"' | '\'' | '[' | ']' => return Some(UNPAIRED),
            'x' | 'f' | '(' | '{' if after_value => return Some(INCOMPLETE),
            '(' | '{' => open.push(c),
            ')' | '}' if open.pop() != Some(if c == ')' { '(' } else { '{' }) => return Some(UNPAIRED),
            ')' | '}' | ',' | ';' if !after_value && !matches!(previous, '(' | ',') => {
                return Some(INCOMPLETE);
            }
            ',' if open.is_empty() => {
                return Some("has a comma outside any function. Write decimals with a point");
            }
            '=' | '>' if matches!((previous, c), ('<', _) | ('>', '=')) => {}
            '*' | '/' | '^' | '&' | '=' | '<' | '>' | ':' | '%' if !after_value => return Some(INCOMPLETE),
            'x' | 'f' | ')' | '}' | ',' | ';' | '+' | '-' | '*' | '/' | '^' | '&' | '=' | '<' | '>' | ':'
            | '%' => {}
            _ => {
                return Some(
                    "has a sign that formulas do not use. Correct it, and put text in double quotes",
                );
            }
        }
        (after_value, previous) = (matches!(c, 'x' | ')' | '}' | '%'), c);
    }
    if open.is_empty() { (!after_value).then_some(INCOMPLETE) } else { Some(UNPAIRED) }
}
