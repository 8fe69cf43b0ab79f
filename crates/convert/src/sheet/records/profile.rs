//! What the cells of one column have shown of its kind and spelling.

use jiff::civil::Time;

use super::{Cell, Skipped};
use crate::address::Position;
use crate::date::{Dated, Order};
use crate::number::{Decimal, Mark, Side, Typed};

/// More digits than a spreadsheet keeps make a code.
const MAX_DIGITS: usize = 15;

#[derive(Default)]
pub struct Profile {
    pub numbers: Skipped,
    pub dates: Skipped,
    pub words: Skipped,
    pub words_with_digits: u64,
    /// Numbers such as 00123, and those that could be dates such as 20260305.
    pub codes: u64,
    pub compact_dates: u64,
    /// Some number has decimals or a currency.
    pub has_amounts: bool,
    pub has_negatives: bool,
    pub has_times: bool,
    pub currencies: Vec<String>,
    /// How many numbers are marked as credits and as debits, and how many words say one or the other.
    pub marked: [u64; 2],
    pub side_words: [u64; 2],
    pub marks: Spelling<Mark>,
    pub orders: Spelling<Order>,
}

/// How the cells that can be read in only one way are written.
pub struct Spelling<T> {
    /// Each way, with the first cell that shows it.
    pub shown: Vec<(T, Example)>,
    /// The first cell that can be read in two ways.
    pub ambiguous: Option<Example>,
}

/// Like `“1.234” in B2`.
pub type Example = String;

impl<T> Default for Spelling<T> {
    fn default() -> Self {
        Self { shown: Vec::new(), ambiguous: None }
    }
}

/// How a column's ambiguous cells are to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Settled<T> {
    /// It has none.
    Needless,
    ByColumn(T),
    /// By the rest of the file.
    Suggested(T),
    Open,
}

impl<T: Copy + PartialEq> Spelling<T> {
    fn add(&mut self, way: Option<T>, is_ambiguous: bool, example: impl Fn() -> Example) {
        if let Some(way) = way.filter(|way| self.shown.iter().all(|(known, _)| known != way)) {
            self.shown.push((way, example()));
        }
        if is_ambiguous && self.ambiguous.is_none() {
            self.ambiguous = Some(example());
        }
    }

    /// `all` is every column's spelling, and `otherwise` what holds if none shows any.
    pub fn settle<'s>(&self, all: impl Iterator<Item = &'s Self>, otherwise: Option<T>) -> Settled<T>
    where
        T: 's,
    {
        let mut elsewhere = all.flat_map(|spelling| &spelling.shown).map(|(way, _)| *way);
        match self.shown[..] {
            _ if self.ambiguous.is_none() => Settled::Needless,
            [(way, _)] => Settled::ByColumn(way),
            [] => match elsewhere.next() {
                Some(way) if elsewhere.all(|other| other == way) => Settled::Suggested(way),
                Some(_) => Settled::Open,
                None => otherwise.map_or(Settled::Open, Settled::Suggested),
            },
            _ => Settled::Open,
        }
    }
}

impl Profile {
    pub fn add(&mut self, at: Position, text: &str, cell: &Cell) {
        let example = || format!("“{}” in {at}", crate::shorten(text, 40));
        match cell {
            Cell::Stored(number) => {
                self.has_amounts = self.has_amounts
                    || number.fract() != 0.0
                    || number.abs() >= 1e15
                    || text.contains(['.', ',']);
                self.has_negatives |= *number < 0.0;
            }
            Cell::Typed(typed) => self.add_typed(typed, example),
            Cell::StoredDate(date) => self.has_times |= date.time() != Time::midnight(),
            Cell::TypedDate(dated) => {
                self.has_times |= dated.clock.is_some_and(|clock| clock.time != Time::midnight());
                self.orders.add(dated.order(), dated.is_ambiguous(), example);
            }
            Cell::Words => {
                self.words_with_digits +=
                    u64::from(text.contains(|c: char| c.is_ascii_digit()) && !text.starts_with(['#', '=']));
                // Once one word is neither, the rest need not be looked up.
                if let Some(side) = (self.side_words.iter().sum::<u64>() == self.words.count)
                    .then(|| Side::called(text))
                    .flatten()
                {
                    self.side_words[side as usize] += 1;
                }
            }
        }
        if cell.is_number() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            self.codes += u64::from(text.len() > 1 && text.starts_with('0') || text.len() > MAX_DIGITS);
            self.compact_dates +=
                u64::from(self.compact_dates == self.numbers.count && Dated::parse_compact(text).is_some());
        }
        match cell {
            Cell::Words => &mut self.words,
            _ if cell.is_date() => &mut self.dates,
            _ => &mut self.numbers,
        }
        .add_cell(at, text);
    }

    fn add_typed(&mut self, typed: &Typed, example: impl Fn() -> Example) {
        let value = typed.value(Mark::Point);
        self.has_amounts |=
            value.has_places() || typed.is_ambiguous() || typed.currency.is_some() || typed.side.is_some();
        self.has_negatives |= value.units < 0;
        self.marks.add(typed.mark(), typed.is_ambiguous(), example);
        if let Some(side) = typed.side {
            self.marked[side as usize] += 1;
        }
        if let Some(currency) = &typed.currency {
            add_currency(&mut self.currencies, currency);
        }
    }

    pub fn filled(&self) -> u64 {
        self.numbers.count + self.dates.count + self.words.count
    }

    /// A card's statement marks only what was paid back.
    pub fn credits_are_negative(&self) -> bool {
        self.marked[Side::Credit as usize] < self.numbers.count
            && self.marked[Side::Credit as usize] > 0
            && !self.has_negatives
    }

    /// Whether every cell says "debit" or "credit" or the like, and some say "debit".
    pub fn tells_sides(&self) -> bool {
        self.side_words[Side::Debit as usize] > 0 && self.side_words.iter().sum::<u64>() == self.filled()
    }

    pub fn amount(&self, typed: &Typed, mark: Mark) -> Decimal {
        let value = typed.value(mark);
        if typed.side == Some(Side::Credit) && self.credits_are_negative() { value.negated() } else { value }
    }

    pub fn note_on_sides(&self) -> Option<&'static str> {
        match self.marked {
            [0, 0] => None,
            _ if self.credits_are_negative() => {
                Some("Amounts marked as credits count as negative, since the others have no mark.")
            }
            _ => Some("Amounts marked as debits count as negative."),
        }
    }
}

/// Adds a currency by its sign, unless it is there.
pub fn add_currency(currencies: &mut Vec<String>, name: &str) {
    let name = name.to_uppercase();
    let sign = match name.as_str() {
        "EUR" | "EURO" => "€",
        "USD" | "US$" => "$",
        "GBP" => "£",
        other => other,
    };
    if !currencies.iter().any(|known| known == sign) {
        currencies.push(sign.to_owned());
    }
}
