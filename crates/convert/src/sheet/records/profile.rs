//! What the cells of one column have shown of its kind and spelling.

use jiff::civil::{Date, Time};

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
    /// Words such as A17, and such as 8:30.
    pub words_with_digits: u64,
    pub durations: u64,
    first_word: String,
    pub has_different_words: bool,
    /// The first and the last of the dates that could have their year first: read so, and as usual.
    short_dates: Option<[(Date, Date); 2]>,
    short_date_count: u64,
    /// Numbers such as 00123, and those that could be dates such as 20260305.
    pub codes: u64,
    pub compact_dates: u64,
    /// Some number has decimals or a currency.
    pub has_amounts: bool,
    pub negatives: u64,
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
                self.negatives += u64::from(*number < 0.0);
            }
            Cell::Typed(typed) => self.add_typed(typed, example),
            Cell::StoredDate(date) => self.has_times |= date.time() != Time::midnight(),
            Cell::TypedDate(dated) => {
                self.has_times |= dated.clock.is_some_and(|clock| clock.time != Time::midnight());
                self.add_short_date(dated);
                self.orders.add(dated.order(), dated.is_ambiguous(), example);
            }
            Cell::Words => {
                self.words_with_digits +=
                    u64::from(text.contains(|c: char| c.is_ascii_digit()) && !text.contains(['#', '=', ' ']));
                self.durations += u64::from(self.durations == self.words.count && hours(text).is_some());
                if self.words.count == 0 {
                    text.clone_into(&mut self.first_word);
                }
                self.has_different_words = self.has_different_words || self.first_word != text;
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
        self.negatives += u64::from(value.units < 0);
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
            && self.negatives == 0
    }

    /// How many cells say "debit" or the like, if all the others say "credit".
    pub fn debit_words(&self) -> u64 {
        if self.side_words.iter().sum::<u64>() == self.filled() {
            self.side_words[Side::Debit as usize]
        } else {
            0
        }
    }

    fn add_short_date(&mut self, dated: &Dated) {
        let Some(dates) =
            dated.date(Order::YearFirst).zip(dated.date(dated.order().unwrap_or(Order::DayFirst)))
        else {
            return;
        };
        let dates = <[Date; 2]>::from(dates);
        for ((first, last), date) in
            self.short_dates.get_or_insert(dates.map(|date| (date, date))).iter_mut().zip(dates)
        {
            (*first, *last) = (date.min(*first), date.max(*last));
        }
        self.short_date_count += 1;
    }

    /// Whether its dates lie far closer together if their years come first.
    pub fn may_have_years_first(&self) -> bool {
        let spans = self.short_dates.filter(|_| self.short_date_count == self.dates.count);
        spans
            .map(|spans| spans.map(|(first, last)| last.duration_since(first)))
            .is_some_and(|[so, usual]| so * 4 < usual)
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
            _ => Some("Amounts marked as credits count as positive, and debits as negative."),
        }
    }
}

/// 8.5 for "8:30".
pub fn hours(text: &str) -> Option<f64> {
    let (whole, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let sixtieths =
        |part: &str| part.parse::<u8>().ok().filter(|number| part.len() == 2 && *number < 60).map(f64::from);
    Some(f64::from(whole.parse::<u32>().ok()?) + sixtieths(minutes)? / 60.0 + sixtieths(seconds)? / 3600.0)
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
