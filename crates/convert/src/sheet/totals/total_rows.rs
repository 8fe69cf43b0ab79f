//! Tells the rows that sum up other rows, and so would count twice, from data such as "Total Wine".

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Row;
use crate::address::Position;
use crate::number::{Decimal, Typed};

const WORDS: &str = "total totals subtotal subtotals sum average summe gesamt gesamtsumme gesamtbetrag \
    zwischensumme endsumme insgesamt totale totaal subtotaal totalt totaux somme suma soma summa razem \
    celkem yhteensä összesen toplam итого всего 合計 合计 小計 小计 総計 总计 總計 합계";
const QUALIFIERS: [&str; 8] = ["grand", "sub", "sous", "overall", "général", "general", "geral", "all"];
const AGGREGATES: [&str; 7] = ["SUM", "AVERAGE", "MIN", "MAX", "COUNT", "COUNTA", "MEDIAN"];

/// What the rows so far have come to.
#[derive(Default)]
pub struct TotalRows {
    overall: i128,
    since_total: i128,
    rows_since_total: u32,
    /// How many cells of the last data row were not numbers.
    labels_above: usize,
}

impl TotalRows {
    /// Call it once for each row, in order, with the row's number in the totalled column.
    pub fn is_total(&mut self, row: &Row, value: Option<Decimal>, by_formula: bool) -> bool {
        let labels: Vec<&str> = row.cells().map(|(_, text)| text).filter(|text| is_label(text)).collect();
        let units = value.map(|value| value.units);
        let adds_up =
            units.is_some_and(|units| units != 0 && [self.overall, self.since_total].contains(&units));
        let is_total = by_formula
            || match labels.as_slice() {
                [] => adds_up && self.labels_above > 0 && self.rows_since_total != 1,
                [label] if wording(label) == Wording::OnlyTotal => true,
                _ if labels.iter().all(|label| wording(label) == Wording::Other) => false,
                [_] => adds_up || self.labels_above > 1 && row.cells().count() <= self.labels_above,
                _ => adds_up && self.rows_since_total != 1,
            };
        if is_total {
            (self.since_total, self.rows_since_total) = (0, 0);
        } else if let Some(units) = units {
            self.overall = self.overall.saturating_add(units);
            self.since_total = self.since_total.saturating_add(units);
            self.rows_since_total += 1;
            self.labels_above = labels.len();
        }
        is_total
    }
}

/// Whether a cell is anything but a number. Most cells show that without being parsed.
pub fn is_label(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_plain_number = digits > 0 && digits + usize::from(text.contains('.')) == text.len();
    !is_plain_number && Typed::parse(text).is_none()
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
