//! Tells the rows that sum up other rows, and so would count twice, from data such as "Total Wine".

use std::collections::{HashSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;

use super::Cell;
use crate::address::Position;
use crate::number::Mark;

const WORDS: &str = "total totals subtotal subtotals sum average summe gesamt gesamtsumme gesamtbetrag \
    zwischensumme endsumme insgesamt totale totaal subtotaal totalt totaux somme suma soma summa razem \
    celkem yhteensä összesen toplam итого всего 合計 合计 小計 小计 総計 总计 總計 합계";
/// These are worked out from other rows, but not as their sum.
const RESULTS: &str = "(gross|net|operating) (profit|income|loss|margin)|gewinn|ergebnis";
/// An invoice's sums that do not call themselves so. They count as totals if the rows above come to them.
const CLOSINGS: &str = r"(net|gross)( amount| value| price)?|(netto|brutto)(betrag|summe|preis)?|(amount|balance) due|to pay|amount payable|(rechnungs|end|zahl)betrag|zu zahlen|warenwert|(montant )?(ht|ttc)|net à payer|imponibile|base imponible|te betalen";
/// How many rows above a subtotal are tried as its group.
const LONGEST_GROUP: usize = 50;
const QUALIFIERS: [&str; 8] = ["grand", "sub", "sous", "overall", "général", "general", "geral", "all"];
const AGGREGATES: [&str; 7] = ["SUM", "AVERAGE", "MIN", "MAX", "COUNT", "COUNTA", "MEDIAN"];

/// What the rows so far have come to.
#[derive(Default)]
pub struct TotalRows {
    /// For each column, with a decimal point and with a decimal comma.
    sums: Vec<[Sum; 2]>,
    rows_since_total: u32,
    /// How many cells of the last entry were not numbers.
    labels_above: usize,
}

#[derive(Clone, Default)]
struct Sum {
    overall: f64,
    since_total: f64,
    count: u64,
    /// What `overall` was before each of the last few numbers.
    earlier: VecDeque<f64>,
}

/// What a row is, by its words and its numbers.
#[derive(PartialEq)]
pub enum Verdict {
    Entry,
    /// It is counted, but reads like a total.
    Doubtful,
    Total,
    /// It is called the total, but the entries come to something else.
    WrongTotal,
}

impl Sum {
    fn add(&mut self, number: f64) {
        self.earlier.truncate(LONGEST_GROUP);
        self.earlier.push_front(self.overall);
        (self.overall, self.since_total, self.count) =
            (self.overall + number, self.since_total + number, self.count + 1);
    }

    /// With `any_group`, also the last two or more numbers may come to it.
    fn comes_to(&self, number: f64, any_group: bool) -> bool {
        let groups = self.earlier.iter().skip(1).filter(|_| any_group).map(|before| self.overall - before);
        let mut sums = [self.overall, self.since_total].into_iter().chain(groups);
        number != 0.0 && sums.any(|sum| (sum - number).abs() < 1e-4 + self.overall.abs() * 1e-11)
    }
}

impl TotalRows {
    /// Call it once for each row, in order. `by_formula` of its cells sum up their own columns.
    pub fn judge(&mut self, text: &str, cells: &[(Position, &str, Cell)], by_formula: usize) -> Verdict {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!("(?i){}|{RESULTS}", WORDS.replace(' ', "|"))).expect("the pattern is fixed")
        });
        let readings = |(at, _, cell): &(Position, &str, Cell)| match cell {
            Cell::Stored(number) => Some((at.column as usize, [*number; 2])),
            Cell::Typed(typed) => Some((
                at.column as usize,
                [Mark::Point, Mark::Comma].map(|mark| typed.value(mark).to_float()),
            )),
            _ => None,
        };
        let labels = || cells.iter().filter(|(.., cell)| !cell.is_number()).map(|(_, text, _)| *text);
        let (label_count, is_dated) = (labels().count(), cells.iter().any(|(.., cell)| cell.is_date()));
        let numbers = cells.len() - label_count;
        let sums = |any_group: bool| {
            let is_sum = |(column, numbers): &(usize, [f64; 2])| {
                let mut sums = self.sums.get(*column).into_iter().flatten().zip(numbers);
                sums.any(|(sum, number)| sum.comes_to(*number, any_group) && (sum.count > 1 || !is_dated))
            };
            cells.iter().filter_map(readings).filter(is_sum).count()
        };
        let adds_up = |any_group| 2 * sums(any_group) >= numbers.max(1);
        let total_if = |holds: bool, otherwise| if holds { Verdict::Total } else { otherwise };
        let verdict = match label_count {
            _ if by_formula > 0 && 2 * by_formula >= numbers => Verdict::Total,
            0 => total_if(
                self.labels_above > 0 && self.rows_since_total != 1 && adds_up(false),
                Verdict::Entry,
            ),
            1 if !is_dated && numbers > 0 && labels().all(is_closing) => {
                total_if(sums(true) == numbers, Verdict::Doubtful)
            }
            1 if self.rows_since_total == 0 && !self.sums.is_empty() && !is_dated && labels().all(is_tax) => {
                Verdict::Doubtful
            }
            _ if !MENTION.is_match(text) => Verdict::Entry,
            // A payment to Total Fitness has its date.
            _ if is_dated => total_if(
                labels().any(says_total) && self.rows_since_total != 1 && adds_up(false),
                Verdict::Entry,
            ),
            _ if labels().all(|label| wording(label) == Wording::Other) => {
                if labels().any(is_result) {
                    Verdict::Doubtful
                } else {
                    Verdict::Entry
                }
            }
            1 if labels().all(says_total) => {
                let is_checkable =
                    numbers > 0 && self.rows_since_total > 0 && !text.to_lowercase().contains("average");
                total_if(!is_checkable || sums(true) > 0, Verdict::WrongTotal)
            }
            1 => total_if(
                adds_up(true) || self.labels_above > 1 && cells.len() <= self.labels_above,
                Verdict::Doubtful,
            ),
            _ => total_if(self.rows_since_total != 1 && adds_up(false), Verdict::Entry),
        };
        if matches!(verdict, Verdict::Total | Verdict::WrongTotal) {
            self.sums.iter_mut().flatten().for_each(|sum| sum.since_total = 0.0);
            self.rows_since_total = 0;
        } else if numbers > 0 {
            for (column, numbers) in cells.iter().filter_map(readings) {
                self.sums.resize_with(self.sums.len().max(column + 1), Default::default);
                self.sums[column].iter_mut().zip(numbers).for_each(|(sum, number)| sum.add(number));
            }
            self.rows_since_total += 1;
            self.labels_above = label_count;
        }
        verdict
    }
}

fn is_tax(label: &str) -> bool {
    const TAXES: [&str; 9] = ["vat", "tax", "gst", "mwst", "ust", "umsatzsteuer", "tva", "iva", "btw"];
    label.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| TAXES.contains(&word))
}

fn is_closing(label: &str) -> bool {
    static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?i)^(?:{CLOSINGS})(?: (?:EUR|USD|GBP|CHF))?\PL*$"))
            .expect("the pattern is fixed")
    });
    CLOSING.is_match(label.trim())
}

fn is_result(label: &str) -> bool {
    static RESULT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("(?i)^(?:{RESULTS})")).expect("the pattern is fixed"));
    RESULT.is_match(label)
}

/// Whether a row has a cell like "Opening balance", and so is no payment. New Balance is also a shop.
pub fn is_balance(text: &str, is_dated: bool) -> bool {
    static BALANCE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "(opening|closing|beginning|starting|ending|previous|new) balance|(balance )?(brought|carried) forward|balance [bc]/[fd]|\
            anfangssaldo|endsaldo|(alter |neuer )?kontostand|übertrag|(begin|eind)saldo|(solde|saldo) (initial|inicial|iniziale|final|anterior)";
        Regex::new(&format!(r"(?im)^(?:{words})( (as of|as at|on|am|vom|per|au))?[^\pL\n]*$"))
            .expect("the pattern is fixed")
    });
    BALANCE.find(text).is_some_and(|found| !is_dated || !found.as_str().to_lowercase().starts_with("new"))
}

/// Whether a label says "Total" or the like, and nothing else.
pub fn says_total(label: &str) -> bool {
    wording(label) == Wording::OnlyTotal
}

#[derive(PartialEq)]
enum Wording {
    /// "Grand total:"
    OnlyTotal,
    /// "North total", but also "Total Wine".
    WithTotal,
    Other,
}

fn wording(label: &str) -> Wording {
    static TOTALS: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());
    let label = label.to_lowercase();
    let words = label.split(|c: char| !c.is_alphabetic());
    let words: Vec<&str> = words.filter(|word| !word.is_empty() && !QUALIFIERS.contains(word)).collect();
    let says_total = |word: &str| TOTALS.contains(word);
    match words.as_slice() {
        [only] if says_total(only) => Wording::OnlyTotal,
        [first, .., last] if says_total(first) || says_total(last) => Wording::WithTotal,
        _ => Wording::Other,
    }
}

/// Whether a formula, like `SUM(B2:B9)` in B10, is made of other cells of its own column.
pub fn sums_own_column(formula: &str, at: Position) -> bool {
    let Some((function, arguments)) = formula.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return false;
    };
    // OpenDocument writes the same range as [.B2:.B9].
    let is_own = |corner: &str| {
        Position::parse(corner.trim_matches(['[', ']', '.'])).is_some_and(|corner| corner.column == at.column)
    };
    let function = function.to_ascii_uppercase();
    let is_own_range = |range: &str| range.contains(':') && range.split(':').all(is_own);
    match function.as_str() {
        "SUBTOTAL" => arguments.contains('[') || arguments.split([',', ';']).skip(1).all(is_own_range),
        name => AGGREGATES.contains(&name) && arguments.split([',', ';']).all(is_own_range),
    }
}
