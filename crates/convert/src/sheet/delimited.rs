//! CSV and TSV. The text is parsed once to size the table and once to write it, and never held as cells.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{Cursor, SeekFrom};
use std::sync::{Mutex, PoisonError};

use csv::{ReaderBuilder, StringRecord};
use encoding_rs::{Encoding, WINDOWS_1252};

use super::dialect::{self, Dialect};
use super::table::{self, Extent, Source};
use super::{Tab, choose};
use crate::address::{Area, Position};
use crate::markdown::{Block, Writer, inline};
use crate::{Error, Format, Request, Selection, text};

const SHEET_NAME: &str = "Sheet1";
/// The most lines above the header that are taken for a title.
const MAX_TITLE_ROWS: u32 = 50;
const MAX_ROWS_NAMED: usize = 10;
const MAX_LETTERS_COMPARED: usize = 1000;

pub fn write(bytes: &[u8], format: Format, request: &Request, out: &mut Writer) -> Result<(), Error> {
    let mut file = Delimited::open(bytes, format, request);
    let range = match &request.selection {
        Selection::Cells { sheet, range, .. } => {
            choose(&[Tab { name: SHEET_NAME.into(), hidden: false }], sheet.as_deref())?;
            Some(Area::parse(range.as_deref())?)
        }
        _ => None,
    };
    let titles = if range.is_none() { file.take_titles() } else { Vec::new() };
    let extent = Extent::of(&file, range.unwrap_or(Area::ALL));
    out.sheet(SHEET_NAME, Some(extent.size), false);
    file.doubts().into_iter().for_each(|doubt| out.note(doubt));
    out.blocks(&titles);
    match range {
        Some(_) => table::write_addressed(&file, &extent, out),
        None => table::write_plain(&file, &extent, out),
    }
}

pub(in crate::sheet) struct Delimited<'a> {
    text: Cow<'a, str>,
    dialect: Dialect,
    doubtful_letters: Option<String>,
    /// Rows above this one are not part of the table.
    first_row: u32,
    /// The rows met so far that open a quote and do not close it.
    unclosed: Mutex<BTreeSet<u32>>,
}

impl<'a> Delimited<'a> {
    pub fn open(bytes: &'a [u8], format: Format, request: &Request) -> Self {
        let declared = request.charset.as_deref().and_then(text::named);
        let (encoding, mark) = declared.map_or_else(|| text::encoding_of(bytes, true), |known| (known, 0));
        let doubtful_letters =
            (declared.is_none() && mark == 0).then(|| doubt_about(bytes, encoding)).flatten();
        let mut text = text::decode(bytes, Some(encoding));
        let (dialect, rest) = dialect::detect(&text, format == Format::Tsv);
        if dialect.spaced {
            text = dialect.close_up(rest).into();
        } else if rest.len() < text.len() {
            text = rest.to_owned().into();
        }
        Self { text, dialect, doubtful_letters, first_row: 0, unclosed: Mutex::default() }
    }

    pub fn is_comma_separated(&self) -> bool {
        self.dialect.delimiter == b','
    }

    /// Calls `visit` with each record and the row a spreadsheet would put it in, until it returns false.
    fn each_record(&self, mut visit: impl FnMut(u32, &StringRecord) -> bool) {
        let (bytes, delimiter) = (self.text.as_bytes(), self.dialect.delimiter);
        let mut reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::new(bytes));
        let (mut record, mut start, mut row) = (StringRecord::new(), 0, 0);
        while reader.read_record(&mut record).unwrap_or(false) {
            let mut end = reader.position().byte() as usize;
            let raw = self.text[start..end].trim_start_matches(['\r', '\n']);
            let begin = end - raw.len();
            row += line_ends(&self.text[self.text[..begin].trim_end_matches(['\r', '\n']).len()..begin]);
            let raw = raw.trim_end_matches(['\r', '\n']);
            if memchr::memchr(b'"', raw.as_bytes()).is_some() && !dialect::is_well_quoted(raw, delimiter) {
                // Left alone, a stray quote would swallow the rows after it.
                let line = raw.split(['\r', '\n']).next().unwrap_or_default();
                let closed;
                (record, closed) = dialect::split_leniently(line, delimiter);
                if !closed {
                    self.unclosed.lock().unwrap_or_else(PoisonError::into_inner).insert(row);
                }
                end = begin + line.len();
                let mut position = csv::Position::new();
                position.set_byte(end as u64);
                if reader.seek_raw(SeekFrom::Start(end as u64), position).is_err() {
                    return;
                }
            }
            if !visit(row, &record) {
                return;
            }
            start = end;
        }
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Takes the lone cells above a wider table as its title.
    fn take_titles(&mut self) -> Vec<Block> {
        let (mut titles, mut header) = (Vec::new(), None);
        self.each_record(|row, record| {
            let mut filled = record.iter().map(str::trim).filter(|cell| !cell.is_empty());
            match (filled.next(), filled.next()) {
                (Some(_), Some(_)) => header = Some(row),
                // A header such as ",Price" has one name too, but not in front.
                (Some(_), None) if record[0].trim().is_empty() => header = Some(row),
                (title, _) => {
                    titles.extend(title.map(|title| Block::Paragraph(inline::text(title).into_owned())))
                }
            }
            header.is_none() && row < MAX_TITLE_ROWS
        });
        self.first_row = header.unwrap_or(0);
        if header.is_some() { titles } else { Vec::new() }
    }

    /// What may have been misread in the rows visited so far.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::from_iter(self.doubtful_letters.clone());
        let unclosed = self.unclosed.lock().unwrap_or_else(PoisonError::into_inner);
        if !unclosed.is_empty() {
            let rows: Vec<String> =
                unclosed.iter().take(MAX_ROWS_NAMED).map(|row| (row + 1).to_string()).collect();
            let more = if unclosed.len() > MAX_ROWS_NAMED { " and more" } else { "" };
            doubts.push(format!(
                "There is an unclosed quote in row {}{more}. It was kept as text, so check the cells there.",
                rows.join(", ")
            ));
        }
        if self.dialect.commas_doubtful {
            doubts.push(
                "The commas in this file were read as decimal commas. They could also separate two columns."
                    .into(),
            );
        }
        doubts
    }
}

impl Source for Delimited<'_> {
    fn each_cell(&self, visit: &mut dyn FnMut(Position, &str) -> bool) {
        self.each_record(|row, record| {
            let mut cells = (0..).zip(record.iter().map(str::trim)).filter(|(_, cell)| !cell.is_empty());
            row < self.first_row || cells.all(|(column, cell)| visit(Position { row, column }, cell))
        });
    }
}

/// A list of figures has few words to guess an encoding by, so £ and Ł can be taken for each other.
fn doubt_about(bytes: &[u8], guessed: &'static Encoding) -> Option<String> {
    let (other, follows): (_, fn(&u8) -> bool) = match guessed {
        _ if guessed == WINDOWS_1252 => (text::encoding_in(|| None, bytes, true).0, u8::is_ascii_alphabetic),
        _ if guessed.is_single_byte() => (WINDOWS_1252, u8::is_ascii_digit),
        _ => return None,
    };
    let pairs = bytes.windows(2).filter(|pair| !pair[0].is_ascii() && follows(&pair[1]));
    let readings = |pair| [guessed, other].map(|encoding| encoding.decode(pair).0);
    let [taken, meant] =
        pairs.take(MAX_LETTERS_COMPARED).map(readings).find(|[taken, meant]| taken != meant)?;
    Some(format!(
        "Its encoding is a guess, {}, which gives “{taken}”. If that should be “{meant}”, \
         give this table \"encoding\":\"{}\" in query_tables or fill_template.",
        guessed.name(),
        other.name()
    ))
}

/// How many lines a run of line-end characters ends, be they LF, CR LF or CR.
fn line_ends(gap: &str) -> u32 {
    match gap.bytes().filter(|byte| *byte == b'\n').count() {
        0 => gap.len() as u32,
        feeds => feeds as u32,
    }
}
