//! Checks the spelling of a formula. Excel calls a whole file damaged over one that it cannot parse.

use porchlight_convert::address::Position;

use super::{Kind, bare_name, rewritten};
use crate::{Error, Result, xml};

const MAX_FORMULA_CHARS: usize = 8192;
/// These reach the network or other programs when the file is opened.
const OUTWARD: [&str; 7] = ["WEBSERVICE", "IMAGE", "RTD", "DDE", "CALL", "REGISTER", "REGISTER.ID"];

/// A formula as typed, in the spelling that files use.
pub fn checked(typed: &str, cell: Position) -> Result<String> {
    let typed = xml::storable(typed);
    let typed = typed.trim().strip_prefix('=').unwrap_or(typed.trim()).trim();
    if typed.chars().count() > MAX_FORMULA_CHARS {
        return Err(Error::too_large(&format!(
            "The formula for {cell} is over {MAX_FORMULA_CHARS} characters"
        )));
    }
    let (mut fault, mut outline, mut at) = (None, String::new(), 0);
    let stored = rewritten(typed, |token| {
        outline += &typed[at..token.span.start];
        outline.push(if matches!(token.kind, Kind::Function) { 'f' } else { 'x' });
        at = token.span.end;
        match token.kind {
            _ if token.is_external() => {
                fault = Some("refers to another workbook. Ask the person to enter it");
                None
            }
            Kind::Columns { table: "", .. } => {
                fault = Some("has [brackets] without a table's name in front. Write it like Sales[@Price]");
                None
            }
            Kind::Columns { table, brackets } => Some(format!("{table}{}", this_row_spelled_out(brackets))),
            Kind::Function => {
                let name = bare_name(token.text);
                if OUTWARD.contains(&&*name) {
                    fault = Some("would contact the network or another program. Ask the person to enter it");
                } else if matches!(&*name, "LET" | "LAMBDA") && !typed.contains("_xlpm.") {
                    fault = Some("uses LET or LAMBDA, which cannot be written here. Write it without them");
                }
                (!token.text.starts_with("_xl")).then(|| format!("{}{name}", token.prefix))
            }
            _ => None,
        }
    });
    outline += &typed[at..];
    match fault.or_else(|| syntax_fault(&outline)) {
        Some(fault) => Err(Error::invalid(format!("The formula for {cell} {fault}."))),
        None => Ok(stored),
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
