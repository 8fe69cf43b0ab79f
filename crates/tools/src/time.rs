//! Times as callers write them and as replies give them.

use std::time::SystemTime;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};
use porchlight_engine::{Error, Result};

/// ISO 8601. A time with no offset is local, and a bare date is local midnight.
/// A bare time of day is the last such time on this computer's clock. A caller that does not know the date
/// can write "7 days ago".
pub fn parse(text: &str, argument: &str) -> Result<Timestamp> {
    let text = text.trim();
    let date = || on_this_clock(text.parse::<Date>().ok().filter(|_| !text.contains(':'))?.into());
    let local = || on_this_clock(text.parse().ok()?);
    let time_of_day = || {
        let time: Time = format!("{text:0>5}").parse().ok().filter(|_| text.contains(':'))?;
        let today = Timestamp::now().to_zoned_datetime(TimeZone::system()).date();
        let on = |day: Date| on_this_clock(day.to_datetime(time));
        on(today).filter(|&at| at <= Timestamp::now()).or_else(|| on(today.yesterday().ok()?))
    };
    let ago = || {
        let span = text.parse::<Span>().ok().filter(|_| text.ends_with("ago"))?;
        Some(Timestamp::now().to_zoned_datetime(TimeZone::system()).checked_sub(span.abs()).ok()?.timestamp())
    };
    text.parse().ok().or_else(date).or_else(local).or_else(time_of_day).or_else(ago).ok_or_else(|| {
        Error::invalid(format!(
            "`{argument}` is not a date or time. Write it like 2026-03-31, 2026-03-31T14:05:00Z or \"7 days ago\"."
        ))
    })
}

fn on_this_clock(time: DateTime) -> Option<Timestamp> {
    Some(time.to_zoned_datetime(TimeZone::system()).ok()?.timestamp())
}

/// The local day that holds `time`.
pub(crate) fn day_of(time: Timestamp) -> std::ops::RangeInclusive<Timestamp> {
    let day = time.to_zoned_datetime(TimeZone::system()).date();
    let [start, end] = [Some(day), day.tomorrow().ok()].map(|day| on_this_clock(day?.into()));
    start.unwrap_or(time)..=end.map_or(time, |end| shifted(end, -1))
}

pub(crate) fn shifted(time: Timestamp, nanoseconds: i64) -> Timestamp {
    time.checked_add(SignedDuration::from_nanos(nanoseconds)).unwrap_or(time)
}

/// UTC with milliseconds.
pub(crate) fn iso(time: SystemTime) -> String {
    format!("{:.3}", Timestamp::try_from(time).unwrap_or_default())
}

pub fn from_millis(milliseconds: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + std::time::Duration::from_millis(milliseconds.unsigned_abs())
}

/// To the minute, on this computer's clock.
pub fn local(time: SystemTime) -> String {
    Timestamp::try_from(time)
        .unwrap_or_default()
        .to_zoned_datetime(TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}
