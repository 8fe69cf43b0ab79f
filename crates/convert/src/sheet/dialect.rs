//! Works out what separates the cells of a CSV file, and copes with quotes that break the rules.
//!
//! The hard part is the comma, which is also a decimal mark and punctuation. So a comma counts as
//! *firm* evidence only where it is neither, and a rival separator wins if no firm comma speaks
//! against it.

use csv::StringRecord;

const SAMPLE_BYTES: usize = 64 * 1024;
/// Stands for "no separator": the file is a single column.
const NONE: u8 = 0x1F;
/// Lines such as a total or an export date that may follow the table.
const MAX_FOOTER_LINES: usize = 3;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// A space stands between separators and opening quotes, as when typed by hand.
    pub spaced: bool,
    /// Every line is a number like 12,50, and no header says whether that is one cell or two.
    pub commas_doubtful: bool,
}

impl Dialect {
    /// Removes the spaces that [`Self::spaced`] reports, which would hide the quotes from the parser.
    pub fn close_up(self, text: &str) -> String {
        let delimiter = char::from(self.delimiter);
        text.replace(&format!("{delimiter} \""), &format!("{delimiter}\""))
    }
}

/// Returns the dialect, and the text without the `sep=` line that Excel understands.
pub fn detect(text: &str, named_tsv: bool) -> (Dialect, &str) {
    let (first, rest) = text.split_once(['\r', '\n']).unwrap_or((text, ""));
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] = *first.trim_matches('"').as_bytes()
        && delimiter.is_ascii()
        && !delimiter.is_ascii_alphanumeric()
    {
        let dialect = Dialect { delimiter, spaced: false, commas_doubtful: false };
        return (dialect, rest.strip_prefix('\n').unwrap_or(rest));
    }
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let lines = unquoted_lines(sample);
    let delimiter = if named_tsv && sample.contains('\t') { b'\t' } else { choose(&lines) };
    let before_quote = |gap: &str| sample.contains(&format!("{}{gap}\"", char::from(delimiter)));
    let dialect = Dialect {
        delimiter,
        spaced: before_quote(" ") && !before_quote("") && lines.iter().any(|line| line.contains(" \"")),
        commas_doubtful: delimiter == NONE && lines.iter().all(|line| is_decimal(line)),
    };
    (dialect, text)
}

fn choose(lines: &[String]) -> u8 {
    let count = |test: &dyn Fn(&str) -> bool| lines.iter().filter(|line| test(line)).count();
    let (commas, firm_commas) = (count(&|line| line.contains(',')), count(&has_firm_comma));
    // Listed from the least likely, as the last of equals wins.
    let rivals = ['|', ';', '\t'].map(|rival| (rival, count(&|line| line.contains(rival))));
    let (rival, rival_lines) = rivals.into_iter().max_by_key(|(_, lines)| *lines).unwrap_or((';', 0));

    let ends_in_rival_table = (0..=MAX_FOOTER_LINES).any(|footer| {
        let (above, below) = lines.split_at(lines.len().saturating_sub(footer));
        let rows =
            above.iter().rev().take_while(|line| line.contains(rival) && !has_firm_comma(line)).count();
        rows >= 2 && rows > footer && !below.iter().any(|line| has_firm_comma(line))
    });
    let rival_wins = match rival_lines {
        0 => false,
        _ if commas == 0 => 2 * rival_lines >= lines.len() || ends_in_rival_table,
        _ if firm_commas == rival_lines => regularity(lines, rival) >= regularity(lines, ',') && rival != '|',
        _ => {
            firm_commas < rival_lines
                && (rival_lines >= commas || ends_in_rival_table || 10 * rival_lines >= 7 * lines.len())
        }
    };
    let is_decimal_column = || {
        let is_money = |line: &str| line.rsplit(',').next().is_some_and(|cents| cents.len() == 2);
        match lines.split_first() {
            Some((header, _)) if !header.contains(',') => count(&is_decimal) == commas,
            _ => lines.iter().all(|line| is_decimal(line) && is_money(line)),
        }
    };
    match rival_wins {
        true => rival as u8,
        false if commas > 0 && firm_commas == 0 && is_decimal_column() => NONE,
        false => b',',
    }
}

/// How many lines share the commonest count of `separator`, and that count.
fn regularity(lines: &[String], separator: char) -> (usize, usize) {
    let mut counts: Vec<usize> =
        lines.iter().map(|line| line.matches(separator).count()).filter(|n| *n > 0).collect();
    counts.sort_unstable();
    counts.chunk_by(|a, b| a == b).map(|same| (same.len(), same[0])).max().unwrap_or_default()
}

/// Whether some comma is neither followed by a space nor part of a number.
fn has_firm_comma(line: &str) -> bool {
    let bytes = line.as_bytes();
    let is_digit = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_digit);
    let stands_alone = |at: usize| {
        bytes.get(at + 1) != Some(&b' ') && !(is_digit(at.checked_sub(1)) && is_digit(Some(at + 1)))
    };
    // "1,2,3" and "1.5,2.5" are lists, whereas "1,234,567.8" and "1.234,5" are numbers.
    let is_list = |run: &str| {
        let groups: Vec<&str> = run.trim_matches([',', '.']).split(',').skip(1).collect();
        let is_thousands =
            groups.iter().all(|group| group.split('.').next().is_some_and(|whole| whole.len() == 3));
        !is_thousands && (groups.len() > 1 || groups.iter().any(|group| group.contains('.')))
    };
    memchr::memchr_iter(b',', bytes).any(stands_alone)
        || line.split(|c: char| !c.is_ascii_digit() && c != ',' && c != '.').any(is_list)
}

/// Whether a whole line is one amount with a decimal comma, such as "-1.234,50 €".
fn is_decimal(line: &str) -> bool {
    let amount = line.trim_matches(|c: char| c.is_whitespace() || "+-€$£%".contains(c));
    amount.split_once(',').is_some_and(|(whole, fraction)| {
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        whole.split(['.', ' ', '\u{a0}']).all(is_digits) && is_digits(fraction)
    })
}

/// The lines that hold something, with each quoted cell reduced to a single quote mark.
fn unquoted_lines(sample: &str) -> Vec<String> {
    let is_boundary = |c: Option<char>| c.is_none_or(|c| ",;\t|\r\n ".contains(c));
    let (mut outside, mut rest) = (String::new(), sample);
    while let Some((before, after)) = rest.split_once('"') {
        outside.push_str(before);
        let closed = after_closing_quote(after).filter(|tail| is_boundary(tail.chars().next()));
        rest = closed.filter(|_| is_boundary(outside.chars().next_back())).unwrap_or(after);
        outside.push('"');
    }
    outside.push_str(rest);
    outside.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).map(String::from).collect()
}

/// What follows the quote that ends a quoted cell, given what follows the one that starts it.
fn after_closing_quote(mut rest: &str) -> Option<&str> {
    loop {
        rest = rest.split_once('"')?.1;
        match rest.strip_prefix('"') {
            Some(after_doubled) => rest = after_doubled,
            None => return Some(rest),
        }
    }
}

/// The length of the quoted cell that `rest` starts with, if its closing quote also ends the cell.
fn quoted_cell(rest: &str, delimiter: u8) -> Option<usize> {
    let tail = after_closing_quote(rest.strip_prefix('"')?)?.trim_start_matches(' ');
    tail.bytes().next().is_none_or(|next| next == delimiter).then_some(rest.len() - tail.len())
}

fn plain_cell(rest: &str, delimiter: u8) -> usize {
    memchr::memchr(delimiter, rest.as_bytes()).unwrap_or(rest.len())
}

/// Whether every cell of a record that opens with a quote also ends with one.
pub fn is_well_quoted(mut record: &str, delimiter: u8) -> bool {
    loop {
        let length = if record.starts_with('"') {
            quoted_cell(record, delimiter)
        } else {
            Some(plain_cell(record, delimiter))
        };
        match length.map(|length| record.get(length + 1..)) {
            Some(Some(rest)) => record = rest,
            Some(None) => return true,
            None => return false,
        }
    }
}

/// Splits a line that is not well quoted, keeping stray quotes as text. Also says whether they pair up.
pub fn split_leniently(line: &str, delimiter: u8) -> (StringRecord, bool) {
    let (mut record, mut closed, mut remaining) = (StringRecord::new(), true, Some(line));
    while let Some(rest) = remaining {
        let quoted = quoted_cell(rest, delimiter);
        let length = quoted.unwrap_or_else(|| plain_cell(rest, delimiter));
        let cell = rest[..length].trim_end();
        if quoted.is_some() {
            record.push_field(&cell[1..cell.len() - 1].replace("\"\"", "\""));
        } else {
            closed &= !cell.starts_with('"') || cell.matches('"').count().is_multiple_of(2);
            record.push_field(cell);
        }
        remaining = rest.get(length + 1..);
    }
    (record, closed)
}
