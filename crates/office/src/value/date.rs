//! Dates and times as people write them.

use jiff::civil::{Date, Time};

/// Excel counts as if 1900 had been a leap year, so from this day, and correctly only from that March on.
const DAY_ZERO: Date = Date::constant(1899, 12, 30);
const FIRST_DAY: Date = Date::constant(1900, 3, 1);
const SECONDS_A_DAY: f64 = 86_400.0;
const LONGEST_BYTES: usize = 32;

/// Each spelling, and the Excel format that shows a date in it.
const SPELLINGS: [(&str, &str); 8] = [
    ("%Y-%m-%d", "yyyy-mm-dd"),
    ("%Y/%m/%d", "yyyy-mm-dd"),
    ("%d.%m.%Y", "yyyy-mm-dd"),
    ("%d %B %Y", "d mmmm yyyy"),
    ("%d %b %Y", "d mmm yyyy"),
    ("%d-%b-%Y", "d mmm yyyy"),
    ("%B %d, %Y", "mmmm d, yyyy"),
    ("%b %d, %Y", "mmm d, yyyy"),
];

/// The value in days, and its format.
pub fn parse(text: &str, day_first: bool) -> Option<(f64, &'static str)> {
    if text.len() > LONGEST_BYTES || !text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if !text.contains(':') {
        return day(text, day_first);
    }
    let Some((date, clock)) = text.rsplit_once([' ', 'T']) else {
        // "1:10" may be a scale or a score.
        return time(text).filter(|_| text.find(':') == Some(2));
    };
    let (fraction, format) = time(clock)?;
    let format = if format == "hh:mm" { "yyyy-mm-dd hh:mm" } else { "yyyy-mm-dd hh:mm:ss" };
    Some((day(date, day_first)?.0 + fraction, format))
}

fn day(text: &str, day_first: bool) -> Option<(f64, &'static str)> {
    let ordered = if day_first { ["%d/%m/%Y", "%d-%m-%Y"] } else { ["%m/%d/%Y", "%m-%d-%Y"] };
    let mut spellings = SPELLINGS.into_iter().chain(ordered.map(|spelling| (spelling, "yyyy-mm-dd")));
    spellings.find_map(|(spelling, format)| {
        let date = Date::strptime(spelling, text).ok().filter(|date| *date >= FIRST_DAY)?;
        Some((date.duration_since(DAY_ZERO).as_secs() as f64 / SECONDS_A_DAY, format))
    })
}

fn time(text: &str) -> Option<(f64, &'static str)> {
    let (spelling, format) = match text.split(':').skip(1).map(str::len).collect::<Vec<_>>()[..] {
        [2] => ("%H:%M", "hh:mm"),
        [2, 2] => ("%H:%M:%S", "hh:mm:ss"),
        _ => return None,
    };
    let time = Time::strptime(spelling, text).ok()?;
    Some((time.duration_since(Time::midnight()).as_secs() as f64 / SECONDS_A_DAY, format))
}
