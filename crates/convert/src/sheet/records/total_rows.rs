//! Tells the rows that sum up other rows, and so would count twice, from data such as "Total Wine".

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::Cell;
use crate::address::Position;
use crate::number::Mark;

const WORDS: &str = "total totals subtotal subtotals sum average summe gesamt gesamtsumme gesamtbetrag \
    zwischensumme endsumme insgesamt totale totaal subtotaal totalt totaux somme suma soma summa razem \
    celkem yhteensä összesen toplam итого всего 合計 合计 小計 小计 総計 总计 總計 합계";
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

#[derive(Clone, Copy, Default)]
struct Sum {
    overall: f64,
    since_total: f64,
}

impl Sum {
    fn comes_to(self, number: f64) -> bool {
        number != 0.0
            && [self.overall, self.since_total]
                .iter()
                .any(|sum| (sum - number).abs() < 1e-4 + number.abs() * 1e-11)
    }
}

impl TotalRows {
    /// Call it once for each row, in order. `by_formula` of its cells sum up their own columns.
    pub fn is_total(&mut self, text: &str, cells: &[(Position, &str, Cell)], by_formula: usize) -> bool {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&format!("(?i){}", WORDS.replace(' ', "|"))).expect("the pattern is fixed")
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
        let label_count = labels().count();
        let numbers = cells.len() - label_count;
        let adds_up = || {
            let is_sum = |(column, numbers): &(usize, [f64; 2])| {
                self.sums
                    .get(*column)
                    .is_some_and(|sums| sums.iter().zip(numbers).any(|(sum, number)| sum.comes_to(*number)))
            };
            let sums = cells.iter().filter_map(readings).filter(is_sum).count();
            sums > 0 && 2 * sums >= numbers
        };
        let is_total = by_formula > 0 && 2 * by_formula >= numbers
            || match label_count {
                0 => self.labels_above > 0 && self.rows_since_total != 1 && adds_up(),
                _ if !MENTION.is_match(text) || labels().all(|label| wording(label) == Wording::Other) => {
                    false
                }
                1 => {
                    labels().all(says_total)
                        || adds_up()
                        || self.labels_above > 1 && cells.len() <= self.labels_above
                }
                _ => self.rows_since_total != 1 && adds_up(),
            };
        if is_total {
            self.sums.iter_mut().flatten().for_each(|sum| sum.since_total = 0.0);
            self.rows_since_total = 0;
        } else if numbers > 0 {
            for (column, numbers) in cells.iter().filter_map(readings) {
                self.sums.resize(self.sums.len().max(column + 1), Default::default());
                for (sum, number) in self.sums[column].iter_mut().zip(numbers) {
                    *sum = Sum { overall: sum.overall + number, since_total: sum.since_total + number };
                }
            }
            self.rows_since_total += 1;
            self.labels_above = label_count;
        }
        is_total
    }
}

/// Whether a row reads like "Opening balance", which is no payment but may be meant to count.
pub fn is_balance(text: &str) -> bool {
    static BALANCE: LazyLock<Regex> = LazyLock::new(|| {
        let words = "(opening|closing|beginning|starting|ending|previous) balance|(balance )?(brought|carried) forward|balance [bc]/[fd]|\
            anfangssaldo|endsaldo|(alter |neuer )?kontostand|übertrag|(begin|eind)saldo|(solde|saldo) (initial|inicial|iniziale|final|anterior)";
        Regex::new(&format!("(?im)^(?:{words})")).expect("the pattern is fixed")
    });
    BALANCE.is_match(text)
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
