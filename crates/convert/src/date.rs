//! Dates as people and banks write them: `2026-03-05`, `5.3.26`, `03/05/2026 2:30 PM`, `5. März 2026`.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::{Date, Time};

/// Each month's names, the English one first. The first three or four letters of a name stand for it.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio januari janeiro",
    "february februar février fevrier febrero febbraio februari fevereiro",
    "march märz maerz mrz mars marzo maart mrt março",
    "april avril abril aprile",
    "may mai mayo maggio mei maio maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
];
const LONGEST_BYTES: usize = 48;
/// A year of two digits from this one on is of the last century.
const OLDEST_SHORT_YEAR: i16 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Order {
    DayFirst,
    MonthFirst,
    /// As in 26/03/05. No date shows this of itself.
    YearFirst,
}

#[derive(Clone, Copy)]
pub struct Dated {
    /// What it means in either order. One at least is there.
    day_first: Option<Date>,
    month_first: Option<Date>,
    year_first: Option<Date>,
    pub clock: Option<Clock>,
    pub has_century: bool,
    pub month_name: Option<MonthName>,
}

#[derive(Clone, Copy)]
pub struct MonthName {
    pub is_short: bool,
    pub is_first: bool,
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub time: Time,
    pub has_seconds: bool,
    /// It is followed by a time zone, which is ignored.
    pub has_zone: bool,
}

impl Dated {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() < 6 || text.len() > LONGEST_BYTES {
            return None;
        }
        let (date, clock) = match text.find(':') {
            Some(colon) => {
                let (date, hour) = text[..colon].rsplit_once([' ', 'T'])?;
                (date.trim_end_matches([',', ' ']), Some(Clock::parse(&text[colon - hour.len()..])?))
            }
            None => (text, None),
        };
        let mut parts =
            date.split(|c| "-/., 年月日".contains(c)).filter(|part| !part.is_empty() && *part != "de");
        let parts @ [first, second, third] =
            [parts.next()?, parts.next()?, parts.next().filter(|_| parts.next().is_none())?];
        let named = |part: &str| {
            (!part.starts_with(|c: char| c.is_ascii_digit())).then(|| month_called(part)).flatten()
        };
        let mut month_name = None;
        let (year, [day_first, month_first]) = match (named(first), named(second)) {
            (Some(month), _) | (_, Some(month)) => {
                let is_first = named(first).is_some();
                month_name = Some(MonthName { is_short: parts[usize::from(!is_first)].len() <= 4, is_first });
                let (year, day) = if is_first {
                    (third, second)
                } else if first.len() == 4 && is_digits(first) {
                    (first, third)
                } else {
                    (third, first)
                };
                (year, [Some((month, small(day.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']))?)); 2])
            }
            // Numbers that only spaces or commas set apart are something else.
            _ if date.contains(',') || !date.contains(['-', '/', '.', '年']) || date.starts_with('-') => {
                return None;
            }
            _ if first.len() == 4 => (first, [Some((small(second)?, small(third)?)); 2]),
            // Points go with the day first, except in the United States.
            _ if date.contains('.') && small(second)? <= 12 => {
                (third, [Some((small(second)?, small(first)?)); 2])
            }
            _ => (third, [Some((small(second)?, small(first)?)), Some((small(first)?, small(second)?))]),
        };
        let number: i16 = year.parse().ok().filter(|_| is_digits(year))?;
        let full_year = match year.len() {
            4 if (1800..2300).contains(&number) => number,
            2 => with_century(number),
            _ => return None,
        };
        let [day_first, month_first] = [day_first, month_first]
            .map(|reading| reading.and_then(|(month, day)| Date::new(full_year, month, day).ok()));
        let year_first = || {
            let short_year =
                small(first).filter(|_| month_name.is_none() && first.len() == 2 && third.len() == 2)?;
            Date::new(with_century(short_year.into()), small(second)?, small(third)?).ok()
        };
        day_first.or(month_first).map(|_| Self {
            day_first,
            month_first,
            year_first: year_first(),
            clock,
            has_century: year.len() == 4,
            month_name,
        })
    }

    /// Eight digits, as in 20260305.
    pub fn parse_compact(text: &str) -> Option<Self> {
        (text.len() == 8 && is_digits(text))
            .then(|| Self::parse(&format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..])))?
    }

    /// `None` if it makes no date in that order.
    pub fn date(&self, order: Order) -> Option<Date> {
        match order {
            Order::DayFirst => self.day_first,
            Order::MonthFirst => self.month_first,
            Order::YearFirst => self.year_first,
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        self.day_first.zip(self.month_first).is_some_and(|(one, other)| one != other)
    }

    /// The order that its writer must use, if it shows that.
    pub fn order(&self) -> Option<Order> {
        match (self.day_first, self.month_first) {
            (Some(_), None) => Some(Order::DayFirst),
            (None, Some(_)) => Some(Order::MonthFirst),
            _ => None,
        }
    }
}

impl Clock {
    /// Reads "14:30", "2:30:05 pm" or "14:30:05.120+01:00".
    pub fn parse(text: &str) -> Option<Self> {
        let end = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
        let (digits, rest) =
            (text[..end].split('.').next()?, text[end..].trim().to_ascii_lowercase().replace('.', ""));
        let (hour, minute, second) = match digits.split(':').collect::<Vec<_>>()[..] {
            [hour, minute] if minute.len() == 2 => (small(hour)?, small(minute)?, None),
            [hour, minute, second] if minute.len() == 2 && second.len() == 2 => {
                (small(hour)?, small(minute)?, Some(small(second)?))
            }
            _ => return None,
        };
        let has_zone = matches!(&*rest, "z" | "utc" | "gmt")
            || rest.strip_prefix(['+', '-']).is_some_and(|zone| is_digits(&zone.replace(':', "")));
        let hour = match &*rest {
            "am" if hour <= 12 => hour % 12,
            "pm" if hour <= 12 => hour % 12 + 12,
            _ if rest.is_empty() || has_zone => hour,
            _ => return None,
        };
        Some(Self {
            time: Time::new(hour, minute, second.unwrap_or(0), 0).ok()?,
            has_seconds: second.is_some(),
            has_zone,
        })
    }
}

fn with_century(year: i16) -> i16 {
    year + if year < OLDEST_SHORT_YEAR { 2000 } else { 1900 }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn small(text: &str) -> Option<i8> {
    text.parse().ok().filter(|_| text.len() <= 2 && is_digits(text))
}

fn month_called(name: &str) -> Option<i8> {
    /// `None` for a start that two months share, as "jui" does.
    static STARTS: LazyLock<HashMap<&str, Option<i8>>> = LazyLock::new(|| {
        let mut starts = HashMap::new();
        for (month, name) in
            (1..).zip(MONTHS).flat_map(|(month, names)| names.split(' ').map(move |name| (month, name)))
        {
            let ends = name.char_indices().map(|(at, _)| at).skip(3).take(2).chain([name.len()]);
            for start in ends.map(|end| &name[..end]) {
                starts
                    .entry(start)
                    .and_modify(|known: &mut Option<i8>| *known = known.filter(|known| *known == month))
                    .or_insert(Some(month));
            }
        }
        starts
    });
    *STARTS.get(&*name.to_lowercase())?
}
