//! The files that are given one name, as one table. Their columns are matched by heading.

use std::collections::HashMap;

use porchlight_convert::records::{Column, Kind, add_currency};

use crate::Source;

pub const FILE: &str = "_file";
pub const SHEET: &str = "_sheet";
pub const PAGE: &str = "_page";
pub const SECTION: &str = "_section";
pub const ROW: &str = "_row";

pub struct Stack<'s> {
    pub name: String,
    pub sources: Vec<&'s Source<'s>>,
    pub columns: Vec<Shared<'s>>,
    /// Whether the query reads it at all, if only to count its rows.
    pub is_read: bool,
}

pub struct Shared<'s> {
    pub name: String,
    /// That of each source, if it has one. A column that says where a row is from has none.
    pub own: Vec<Option<&'s Column>>,
    pub is_read: bool,
}

impl Shared<'_> {
    /// `None` where the files disagree.
    pub fn kind(&self) -> Option<Kind> {
        let mut kinds =
            self.own.iter().flatten().filter(|column| column.filled > 0).map(|column| column.kind);
        let first =
            kinds.next().unwrap_or(if [ROW, PAGE].contains(&&*self.name) { Kind::Whole } else { Kind::Text });
        kinds.try_fold(first, |one, other| match (one, other) {
            _ if one == other => Some(one),
            (Kind::Whole | Kind::Number, Kind::Whole | Kind::Number) => Some(Kind::Number),
            (Kind::Date | Kind::DateAndTime, Kind::Date | Kind::DateAndTime) => Some(Kind::DateAndTime),
            _ => None,
        })
    }
}

impl<'s> Stack<'s> {
    pub fn all(sources: &'s [Source<'s>]) -> Vec<Self> {
        let mut groups: Vec<Vec<&Source>> = Vec::new();
        for source in sources {
            match groups.iter_mut().find(|group| group[0].name.eq_ignore_ascii_case(&source.name)) {
                Some(group) => group.push(source),
                None => groups.push(vec![source]),
            }
        }
        groups.into_iter().map(Self::of).collect()
    }

    fn of(sources: Vec<&'s Source<'s>>) -> Self {
        let (mut columns, mut places) = (Vec::<Shared>::new(), HashMap::new());
        let has_sheets = sources
            .iter()
            .any(|source| source.table.sheet() != sources[0].table.sheet() && source.table.sheet().is_some());
        let has_pages = sources.iter().any(|source| source.table.has_pages());
        let has_sections = sources.iter().any(|source| source.table.has_sections());
        let origins = [
            Some(FILE),
            has_sheets.then_some(SHEET),
            has_pages.then_some(PAGE),
            has_sections.then_some(SECTION),
            Some(ROW),
        ];
        for (index, source) in sources.iter().enumerate() {
            for column in &source.table.columns {
                // An earlier result that was saved has such columns of its own.
                let is_reserved = [FILE, SHEET, PAGE, SECTION, ROW]
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&column.name));
                let name = if is_reserved { format!("{}_saved", column.name) } else { column.name.clone() };
                let place = *places.entry(name.to_lowercase()).or_insert_with(|| {
                    columns.push(Shared { name, own: vec![None; sources.len()], is_read: false });
                    columns.len() - 1
                });
                columns[place].own[index] = Some(column);
            }
        }
        // Where only some files need signs given to their amounts, the others have them already.
        for (name, place) in &places {
            if let Some(plain) = name.strip_suffix("_signed").and_then(|plain| places.get(plain)) {
                columns[*place].own = columns[*place]
                    .own
                    .iter()
                    .zip(&columns[*plain].own)
                    .map(|(signed, plain)| signed.or(*plain))
                    .collect();
            }
        }
        columns.extend(origins.into_iter().flatten().map(|name| Shared {
            name: name.into(),
            own: Vec::new(),
            is_read: false,
        }));
        Self { name: sources[0].name.clone(), sources, columns, is_read: false }
    }

    pub fn read_all(&mut self) {
        self.is_read = true;
        self.columns.iter_mut().for_each(|column| column.is_read = true);
    }

    pub fn columns_read(&self) -> impl Iterator<Item = &Shared<'s>> {
        self.columns.iter().filter(|column| column.is_read)
    }

    /// What `say` has to say of each column that is read, in each file.
    fn said<I: IntoIterator<Item = &'s String>>(
        &self,
        say: impl Fn(&'s Column) -> I + Copy,
    ) -> impl Iterator<Item = String> {
        let columns = self.columns_read().flat_map(|shared| self.sources.iter().zip(&shared.own));
        columns.filter_map(|(source, column)| Some((source, (*column)?))).flat_map(move |(source, column)| {
            say(column)
                .into_iter()
                .map(move |text| format!("{}, column “{}”: {text}", place(source), column.name))
        })
    }

    pub fn ambiguities(&self) -> impl Iterator<Item = String> {
        self.said(|column| &column.ambiguity)
    }

    pub fn notes(&self) -> Vec<String> {
        let sources = self.sources.iter().filter(|_| self.is_read);
        let mut notes: Vec<String> = sources
            .flat_map(|source| source.table.notes.iter().map(|note| format!("{}: {note}", place(source))))
            .collect();
        notes.extend(self.said(|column| &column.notes));
        for shared in self.columns_read() {
            let lacking: Vec<String> = self
                .sources
                .iter()
                .zip(&shared.own)
                .filter(|(_, own)| own.is_none())
                .map(|(source, _)| place(source))
                .collect();
            if !lacking.is_empty() {
                notes.push(format!(
                    "There is no column “{}” in {}, so it is NULL for those rows.",
                    shared.name,
                    lacking.join(", ")
                ));
            }
            let mut currencies = Vec::new();
            shared
                .own
                .iter()
                .flatten()
                .flat_map(|own| &own.currencies)
                .for_each(|sign| add_currency(&mut currencies, sign));
            if currencies.len() > 1 {
                notes.push(format!(
                    "The amounts in “{}” are in different currencies ({}).",
                    shared.name,
                    currencies.join(", ")
                ));
            }
            if shared.kind().is_none() {
                notes.push(format!(
                    "The column “{}” holds one kind of value in some files and another in others.",
                    shared.name
                ));
            }
        }
        notes
    }

    /// Where SQLite may quietly do something else than the query's writer means.
    pub fn pitfalls(&self, sql: &str) -> impl Iterator<Item = String> {
        let has_last_second = sql.contains("23:59");
        let sql: String = sql.to_lowercase().split(['\'', '"']).step_by(2).collect();
        let read =
            |kind| self.columns_read().find(|column| column.kind() == Some(kind) && !column.own.is_empty());
        let divides = sql.contains('/') && !sql.contains(".0") && !sql.contains("real");
        let whole = read(Kind::Whole).filter(|_| divides).map(|column| {
            format!("“{}” holds whole numbers, and one divided by another drops the remainder. Multiply by 1.0 to keep it.", column.name)
        });
        let bounds =
            (sql.contains("between") || sql.contains("<=")) && !sql.contains("date(") && !has_last_second;
        let timed = read(Kind::DateAndTime).filter(|_| bounds).map(|column| {
            format!("“{}” has times of day, so a last day given as a bare date is not included. Compare date() of it.", column.name)
        });
        let compares =
            sql.contains(['+', '-']) && (sql.contains('=') || sql.contains("<>")) && !sql.contains("round");
        let compared = read(Kind::Number).filter(|_| compares).map(|_| {
            "Outside SUM, adding and subtracting amounts is not exact. Put ROUND(…, 2) around a result before comparing it.".to_owned()
        });
        whole.into_iter().chain(timed).chain(compared)
    }

    pub fn files(&self) -> Vec<String> {
        let file = |source: &&Source| {
            let header = source
                .table
                .header_row()
                .map_or("no headings".into(), |row| format!("headings in row {row}"));
            format!("{}: {} rows, {header}", place(source), source.table.record_count())
        };
        self.sources.iter().map(file).collect()
    }

    pub fn described_columns(&self) -> Vec<String> {
        let rows: u64 = self.sources.iter().map(|source| source.table.record_count()).sum();
        let describe = |column: &Shared| {
            let kind = match column.kind() {
                Some(Kind::Whole) => "integer",
                Some(Kind::Number) => "number",
                Some(Kind::Date) => "date",
                Some(Kind::DateAndTime) => "date and time",
                Some(Kind::Text) => "text",
                None => "mixed",
            };
            match rows - column.own.iter().flatten().map(|own| own.filled).sum::<u64>() {
                empty @ 1.. if !column.own.is_empty() => {
                    format!("{} {kind} ({empty} NULL)", spelled(&column.name))
                }
                _ => format!("{} {kind}", spelled(&column.name)),
            }
        };
        self.columns.iter().map(describe).collect()
    }
}

fn place(source: &Source) -> String {
    source
        .table
        .sheet()
        .map_or_else(|| source.file.clone(), |sheet| format!("{} (sheet “{sheet}”)", source.file))
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', ""))
}

/// As a query has to write it.
pub fn spelled(name: &str) -> String {
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !name.starts_with(|c: char| c.is_ascii_digit());
    if is_word { name.to_owned() } else { quoted(name) }
}
