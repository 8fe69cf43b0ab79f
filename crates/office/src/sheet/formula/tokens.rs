//! Finds the operands and the functions of a formula. What lies between them is operators and brackets.

use std::ops::Range;
use std::sync::LazyLock;

use porchlight_convert::address::Reference;
use regex::Regex;

pub struct Token<'f> {
    pub span: Range<usize>,
    /// The workbook and sheet in front, as written and with the `!`.
    pub prefix: &'f str,
    /// What follows the prefix. Of a function, its name without the bracket.
    pub text: &'f str,
    pub kind: Kind<'f>,
}

#[derive(Clone, Copy)]
pub enum Kind<'f> {
    /// A number, a text, a truth value or an error.
    Constant,
    Cells(Reference),
    /// A defined name or a whole table.
    Name,
    /// Part of a table, as in `Sales[Price]`. Inside the table, its name may be left out.
    Columns {
        table: &'f str,
        brackets: &'f str,
    },
    Function,
}

impl Token<'_> {
    /// The sheet that it names. "Jan:Mar" is those two and all between them.
    pub fn sheet(&self) -> Option<String> {
        let written = self.prefix.strip_suffix('!')?;
        let quoted = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        Some(quoted.map_or_else(|| written.to_owned(), |name| name.replace("''", "'")))
    }

    /// Whether it lies in another workbook.
    pub fn is_external(&self) -> bool {
        self.prefix.contains('[')
    }
}

macro_rules! pattern {
    ($name:ident, $text:literal) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("the pattern is fixed"));
    };
}
pattern!(PREFIX, r"^(?:'(?:[^']|'')+'|\[\d+\][\w.:]*|[\w.]+(?::[\w.]+)?)!");
pattern!(LITERAL, r#"^(?:"(?:[^"]|"")*"|#[A-Z/0_]+[!?A]|(?:\d+\.?\d*|\.\d+)[Ee][+-]?\d+)"#);
pattern!(WORD, r"^[\w.$\\][\w.$\\?]*(?::[\w.$]+)?");
pattern!(BRACKETS, r"^\[(?:[^\[\]']|'.|\[(?:[^\]']|'.)*\])*\]");

pub fn tokens(formula: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut starts = formula[at..].char_indices().filter(|(_, c)| !" ()+-*/,&=<>:".contains(*c));
        let token = starts.find_map(|(offset, _)| token_at(formula, at + offset))?;
        at = token.span.end;
        Some(token)
    })
}

fn token_at(formula: &str, start: usize) -> Option<Token<'_>> {
    let found = |pattern: &Regex, at: usize| pattern.find(&formula[at..]).map_or("", |found| found.as_str());
    let prefix = found(&PREFIX, start);
    let from = start + prefix.len();
    let token = |length: usize, kind| {
        (length > 0).then(|| Token {
            span: start..from + length,
            prefix,
            text: &formula[from..from + length],
            kind,
        })
    };
    if let Some(literal) = token(found(&LITERAL, from).len(), Kind::Constant) {
        return Some(literal);
    }
    let mut word = found(&WORD, from);
    // A range may also run to a name, to the result of a function, or to a cell that names its sheet again.
    if let Some((first, _)) = word.split_once(':')
        && (formula[from + word.len()..].starts_with(['(', '!', '[']) || Reference::parse(word).is_none())
    {
        word = first;
    }
    let brackets = found(&BRACKETS, from + word.len());
    let kind = match Reference::parse(word) {
        _ if !brackets.is_empty() => Kind::Columns { table: word, brackets },
        _ if formula[from + word.len()..].starts_with('(') => Kind::Function,
        Some(reference) => Kind::Cells(reference),
        None if word.starts_with(|c: char| c.is_ascii_digit() || c == '.') => Kind::Constant,
        None if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") => Kind::Constant,
        None => Kind::Name,
    };
    token(word.len() + brackets.len(), kind)
}
