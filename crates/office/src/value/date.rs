//! Which typed dates and times are stored as such, and the format that shows each much as it was written.

use jiff::civil::{Date, Time};
use porchlight_convert::date::{Clock, Dated, MonthName, Order};

/// Excel counts as if 1900 had been a leap year, so from this day, and correctly only from that March on.
const DAY_ZERO: Date = Date::constant(1899, 12, 30);
const FIRST_DAY: Date = Date::constant(1900, 3, 1);
const SECONDS_A_DAY: f64 = 86_400.0;

/// The value in days, and its format.
pub fn parse(text: &str, day_first: bool) -> Option<(f64, &'static str)> {
    // "1:10" may be a scale or a score.
    if let Some(clock) = text.get(2..3).filter(|sign| *sign == ":").and_then(|_| Clock::parse(text)) {
        return (!clock.has_zone)
            .then(|| (fraction(clock), if clock.has_seconds { "hh:mm:ss" } else { "hh:mm" }));
    }
    // "1.2.26" may be a version, and a cell has no place for a time zone.
    let dated = Dated::parse(text)
        .filter(|dated| dated.has_century && !dated.clock.is_some_and(|clock| clock.has_zone))?;
    let date = dated
        .date(if day_first { Order::DayFirst } else { Order::MonthFirst })
        .filter(|date| *date >= FIRST_DAY)?;
    let format = match (dated.clock, dated.month_name) {
        (Some(Clock { has_seconds: true, .. }), _) => "yyyy-mm-dd hh:mm:ss",
        (Some(_), _) => "yyyy-mm-dd hh:mm",
        (None, None) => "yyyy-mm-dd",
        (None, Some(MonthName { is_first: false, is_short })) => {
            if is_short {
                "d mmm yyyy"
            } else {
                "d mmmm yyyy"
            }
        }
        (None, Some(MonthName { is_first: true, is_short })) => {
            if is_short {
                "mmm d, yyyy"
            } else {
                "mmmm d, yyyy"
            }
        }
    };
    Some((
        date.duration_since(DAY_ZERO).as_secs() as f64 / SECONDS_A_DAY + dated.clock.map_or(0.0, fraction),
        format,
    ))
}

fn fraction(clock: Clock) -> f64 {
    clock.time.duration_since(Time::midnight()).as_secs() as f64 / SECONDS_A_DAY
}
