//! The functions that a formula calls, and how it hands them ranges.

use std::ops::Range;

use super::{Kind, tokens};

/// These work through ranges cell by cell even in a formula that is not an array formula.
const TAKE_ARRAYS: [&str; 6] = ["SUMPRODUCT", "LOOKUP", "MMULT", "INDEX", "AGGREGATE", "FREQUENCY"];

#[derive(Default)]
pub struct Calls {
    pub functions: Vec<Call>,
    /// It does arithmetic on whole ranges inside a function, as `MAX(A1:A9*B1:B9)` does. Unless it is
    /// stored as an array formula, Excel takes one cell of each range.
    pub needs_array: bool,
}

pub struct Call {
    /// Its [`bare_name`]. Empty for a bracket that belongs to no function.
    pub name: String,
    /// Where each is in the formula.
    pub arguments: Vec<Range<usize>>,
}

impl Calls {
    pub fn of(formula: &str) -> Self {
        let (mut calls, mut open) = (Self::default(), Vec::<Call>::new());
        let (mut at, mut function) = (0, String::new());
        for token in tokens(formula) {
            calls.follow(formula, at..token.span.start, function, &mut open);
            at = token.span.end;
            let is_range = match token.kind {
                Kind::Cells(reference) => !reference.area().is_one_cell(),
                Kind::Columns { brackets, .. } => !brackets.contains(['#', '@']),
                _ => false,
            };
            let is_operator = |c: char| "+-*/^&=<>".contains(c);
            let is_operand = formula[..token.span.start].trim_end().ends_with(is_operator)
                || formula[at..].trim_start().starts_with(is_operator);
            if is_range && is_operand {
                let around: Vec<&str> =
                    open.iter().map(|call| &*call.name).filter(|name| !name.is_empty()).collect();
                let is_handled =
                    around.iter().any(|name| TAKE_ARRAYS.contains(name)) && !around.contains(&"IF");
                calls.needs_array |= !is_handled && around.iter().any(|name| !is_choice(name));
            }
            function =
                if matches!(token.kind, Kind::Function) { bare_name(token.text) } else { String::new() };
        }
        calls.follow(formula, at..formula.len(), function, &mut open);
        calls
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().map(|call| &*call.name)
    }

    pub fn any_takes_arrays(&self) -> bool {
        self.names().any(|name| TAKE_ARRAYS.contains(&name))
    }

    /// Goes through the signs between two tokens, of which the first may be `function`.
    fn follow(&mut self, formula: &str, between: Range<usize>, mut function: String, open: &mut Vec<Call>) {
        for (offset, sign) in formula[between.clone()].char_indices() {
            let at = between.start + offset;
            if matches!(sign, '(' | '{') {
                open.push(Call { name: std::mem::take(&mut function), arguments: Vec::new() });
            } else if let Some(argument) = open.last_mut().and_then(|call| call.arguments.last_mut()) {
                argument.end = at;
            }
            match (sign, open.last_mut()) {
                ('(' | '{' | ',', Some(call)) => call.arguments.push(at + 1..at + 1),
                (')' | '}', Some(call)) => {
                    let is_lone = call.arguments.len() == 1;
                    call.arguments
                        .retain(|argument| !is_lone || !formula[argument.clone()].trim().is_empty());
                    self.functions.extend(open.pop().filter(|call| !call.name.is_empty()));
                }
                _ => {}
            }
        }
    }
}

/// These give one value for each that they are given, so a range in them is meant a row at a time.
fn is_choice(function: &str) -> bool {
    matches!(function, "IF" | "IFERROR" | "ROUND")
}

/// In capitals, and without the prefixes under which files store newer functions.
pub fn bare_name(function: &str) -> String {
    function.to_uppercase().replace("_XLFN.", "").replace("_XLWS.", "")
}
