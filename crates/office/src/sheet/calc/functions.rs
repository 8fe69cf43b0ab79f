//! What is known of Excel's functions. All go by their [bare names](crate::sheet::formula::bare_name).

use ironcalc_base::language::get_default_language;
use ironcalc_base::types::{Cell, FormulaValue};
use porchlight_convert::date::Dated;
use porchlight_convert::number::Typed;

use super::library;
use super::snapshot::{Filling, Shape};
use crate::sheet::formula::{Call, tokens};

/// The library gets these right, also given blanks, text and truth values, but for what [`is_proven`] and
/// [`is_misread`] rule out and what `corrections` puts right.
const PROVEN: &str = "ABS AND AVERAGE AVERAGEIF AVERAGEIFS CEILING CHOOSE COLUMN COLUMNS CONCAT CONCATENATE COS COUNT \
    COUNTA COUNTBLANK COUNTIF COUNTIFS DATE DAY DAYS EDATE EOMONTH EXACT EXP FALSE FIND FLOOR FV HLOOKUP HOUR IF \
    IFERROR IFNA IFS INDEX INT IPMT ISBLANK ISERROR ISEVEN ISNA ISNUMBER ISODD ISTEXT LARGE LEFT LEN LN LOG LOG10 LOWER \
    MATCH MAX MAXIFS MEDIAN MID MIN MINIFS MINUTE MOD MONTH MROUND N NA NETWORKDAYS NOT NPV OR PI PMT POWER PPMT PRODUCT \
    PROPER PV QUOTIENT RADIANS RANK RANK.EQ REPT RIGHT ROUND ROUNDDOWN ROUNDUP ROW ROWS SEARCH SIGN SIN SMALL SQRT STDEV \
    STDEV.P STDEV.S SUBSTITUTE SUBTOTAL SUM SUMIF SUMIFS SUMPRODUCT SWITCH TAN TEXTJOIN TIME TRIM TRUE TRUNC UPPER VAR \
    VLOOKUP WEEKDAY WORKDAY XLOOKUP VALUE YEAR";
/// Those of them that it also applies to each cell of a range, or to the range that results.
const PROVEN_ON_ARRAYS: &str = "ABS IF INDEX LEN MATCH MAX MIN MONTH SUM SUMPRODUCT XLOOKUP YEAR";
const CHANGEABLE: &str = "NOW TODAY RAND RANDBETWEEN RANDARRAY";
/// These ask about the file or about formulas, of which the library is told nothing.
const INTROSPECTIVE: &str = "CELL INFO ISFORMULA FORMULATEXT SHEET SHEETS";
/// The library counts days from 1900 only.
const CALENDAR: &str = "DATE DATEDIF DATEVALUE DAY DAYS360 EDATE EOMONTH ISOWEEKNUM MONTH NETWORKDAYS NETWORKDAYS.INTL TEXT \
    VALUE WEEKDAY WEEKNUM WORKDAY WORKDAY.INTL YEAR YEARFRAC";
/// Excel's functions that the library lacks, or of which it takes other arguments, with the fewest and the most.
const ARGUMENTS: [(&str, usize, usize); 14] = [
    ("NA NOW TODAY", 0, 0),
    ("ANCHORARRAY BAHTTEXT CUBESETCOUNT DBCS DETECTLANGUAGE JIS PHONETIC SINGLE", 1, 1),
    ("VALUETOTEXT", 1, 2),
    ("TRANSLATE", 1, 3),
    ("CONCAT CUBEVALUE IMPRODUCT IMSUM MAX MIN STOCKHISTORY", 1, 255),
    ("FILTERXML", 2, 2),
    ("REGEXTEST CUBEMEMBER", 2, 3),
    ("REGEXEXTRACT", 2, 4),
    ("CUBESET", 2, 5),
    ("GETPIVOTDATA", 2, 255),
    ("CUBEKPIMEMBER CUBEMEMBERPROPERTY CUBERANKEDMEMBER", 3, 4),
    ("EUROCONVERT REGEXREPLACE", 3, 5),
    ("FORECAST.ETS FORECAST.ETS.CONFINT FORECAST.ETS.SEASONALITY FORECAST.ETS.STAT", 2, 7),
    ("AGGREGATE GROUPBY PIVOTBY", 3, 255),
];

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn is_in_library(name: &str) -> bool {
    get_default_language().functions.lookup(name).is_some()
}

/// Whether the library can be trusted with a shape that the workbook gives no evidence on.
pub fn is_proven(shape: &Shape) -> bool {
    let is_array = shape.filling != Filling::OneCell;
    let list = if is_array || shape.calls.names().any(|name| name == "SUMPRODUCT") {
        PROVEN_ON_ARRAYS
    } else {
        PROVEN
    };
    let is_sure = |call: &Call| match &*call.name {
        // Looking for the nearest value goes astray among cells of another kind.
        "VLOOKUP" | "HLOOKUP" | "MATCH" | "XLOOKUP" => looks_up_exactly(call, &shape.text),
        _ => true,
    };
    // It puts "É" after "Z".
    let orders_text = tokens(&shape.text).filter(|token| token.text.starts_with('"')).any(|token| {
        let before = shape.text[..token.span.start].trim_end().trim_end_matches('=');
        before.ends_with(['<', '>']) && !before.ends_with("<>")
            || shape.text[token.span.end..].trim_start().replace("<>", "=").starts_with(['<', '>'])
    });
    !orders_text
        && shape.calls.functions.iter().all(|call| is_among(list, &call.name) && is_sure(call))
        && (is_array || !shape.calls.needs_array)
}

/// What the library gets right only until a cell is empty or a value changes: criteria like "<>Paid" and
/// ">10%", and `AVERAGE(IF(…))` over ranges.
pub fn is_misread(shape: &Shape) -> bool {
    let calls = |wanted| shape.calls.names().any(|name| name == wanted);
    if shape.filling != Filling::OneCell && calls("AVERAGE") && calls("IF") {
        return true;
    }
    let is_misread = |criterion: &str| {
        let Some(text) = criterion.strip_prefix('"').and_then(|rest| rest.split('"').next()) else {
            return false;
        };
        let value = text.trim_start_matches(['<', '>', '=']);
        let is_plain =
            value.parse::<f64>().is_ok() || value.len() == 10 && value.parse::<jiff::civil::Date>().is_ok();
        match value {
            "" => criterion.starts_with(r#""<>"&"#),
            _ if is_plain || value.contains('*') && !text.starts_with(['<', '>']) => false,
            // "10%", "$1,000" and "1 Feb 2026" are numbers to Excel, in the reader's regional spelling.
            _ => {
                text.starts_with(['<', '>']) || Typed::parse(value).is_some() || Dated::parse(value).is_some()
            }
        }
    };
    let with_criteria = shape
        .calls
        .functions
        .iter()
        .filter(|call| call.name.len() > 3 && call.name.trim_end_matches('S').ends_with("IF"));
    with_criteria.flat_map(|call| &call.arguments).any(|span| is_misread(shape.text[span.clone()].trim()))
}

pub fn looks_up_exactly(call: &Call, formula: &str) -> bool {
    let argument =
        |number: usize| call.arguments.get(number).map(|span| formula[span.clone()].trim().to_uppercase());
    let is_off = |text: String| matches!(&*text, "" | "0" | "FALSE" | "FALSE()");
    match &*call.name {
        "XLOOKUP" => argument(4).is_none_or(is_off) && argument(5).is_none(),
        "MATCH" => argument(2).is_some_and(is_off),
        _ => argument(3).is_some_and(is_off),
    }
}

pub fn is_changeable(name: &str) -> bool {
    is_among(CHANGEABLE, name)
}

pub fn is_calculated(name: &str) -> bool {
    (is_in_library(name) || name == "SINGLE") && !is_among(INTROSPECTIVE, name)
}

pub fn reads_calendar(name: &str) -> bool {
    is_among(CALENDAR, name)
}

/// Whether a function takes this many arguments. `None` if Excel has none of that name.
pub fn takes(name: &str, count: usize) -> Option<bool> {
    if let Some((_, fewest, most)) = ARGUMENTS.iter().find(|(names, ..)| is_among(names, name)) {
        return Some((*fewest..=*most).contains(&count));
    }
    if !is_in_library(name) {
        return None;
    }
    // The library keeps the counts to itself, but says when a call has the wrong one.
    let mut model = library::empty_model().ok()?;
    model.update_cell_with_formula(0, 1, 1, format!("={name}({})", vec!["Z9"; count].join(","))).ok()?;
    model.evaluate();
    Some(match model.workbook.worksheets[0].cell(1, 1).as_deref() {
        Some(
            Cell::CellFormula { v: FormulaValue::Error { d, .. }, .. }
            | Cell::ArrayFormula { v: FormulaValue::Error { d, .. }, .. },
        ) => d.m != "Wrong number of arguments",
        _ => true,
    })
}
