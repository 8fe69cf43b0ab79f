//! Excel's number formats. `ssfmt` applies them; this keeps from it the ones that it would get wrong.

use ssfmt::{DateSystem, FormatOptions};

/// The language in a locale's code that the formatter names months in.
const ENGLISH: u32 = 9;

pub struct NumberFormat {
    format: ssfmt::NumberFormat,
    options: FormatOptions,
    is_date: bool,
    /// It shows thousands or millions, as `0,,"M"` does.
    is_scaled: bool,
}

impl NumberFormat {
    /// `None` for a format that leaves a number as it is.
    pub fn new(id: u32, code: Option<&str>, counts_from_1904: bool) -> Option<Self> {
        let code = regional(id).or(code).or_else(|| built_in(id))?;
        let (letters, locales) = letters_and_locales(code);
        let code = match letters.contains('h') {
            _ if !has_other_calendar(&letters, &locales) => code,
            true => "yyyy-mm-dd hh:mm",
            false => "yyyy-mm-dd",
        };
        let format = ssfmt::NumberFormat::parse(code)
            .ok()
            .filter(|_| !code.eq_ignore_ascii_case("general") && code != "@")?;
        let date_system = if counts_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let is_scaled = letters.split(',').skip(1).any(|after| !after.starts_with(['0', '#', '?']));
        let is_date = format.is_date_format();
        Some(Self {
            format,
            options: FormatOptions { date_system, ..Default::default() },
            is_date,
            is_scaled: is_scaled && !is_date,
        })
    }

    pub fn is_date(&self) -> bool {
        self.is_date
    }

    /// `None` if it would show nothing, or cannot show this number.
    pub fn show(&self, number: f64) -> Option<String> {
        // The formatter holds the whole part in 64 bits, and shows anything larger as its maximum.
        if number.abs() >= 1e17 {
            return None;
        }
        let number = match number.fract() == 0.0 {
            // It cuts a whole number short when it scales it, and rounds any other.
            true if self.is_scaled && number != 0.0 => number + number.signum() / 1024.0,
            // 8.325 is stored as a little less, and a sheet still rounds it up.
            false if !self.is_date => number.abs().next_up().next_up().copysign(number),
            _ => number,
        };
        let apply = |number| {
            self.format.try_format(number, &self.options).ok().filter(|shown| !shown.trim().is_empty())
        };
        let shown = apply(number)?;
        let lost_sign = number < 0.0
            && looks_like_a_gain(&shown)
            && apply(-number).is_some_and(|gain| gain.trim() == shown.trim());
        Some(if lost_sign { format!("-{}", shown.trim()) } else { shown })
    }
}

/// Some formats tell a loss from a gain by its colour alone.
pub fn looks_like_a_gain(shown: &str) -> bool {
    shown.contains(|c| matches!(c, '1'..='9'))
        && !shown.contains(['-', '−', '(', '▲', '△', '▼'])
        && !["CR", "DR"].iter().any(|side| shown.trim_end().to_ascii_uppercase().ends_with(side))
}

/// A code in lower case without its literal text and brackets, and what its `[$-…]` brackets name.
fn letters_and_locales(code: &str) -> (String, Vec<String>) {
    let (mut letters, mut locales) = (String::new(), Vec::new());
    let code = code.to_lowercase();
    let mut rest = code.chars();
    while let Some(c) = rest.next() {
        match c {
            '\\' | '_' | '*' => drop(rest.next()),
            '"' => drop(rest.find(|c| *c == '"')),
            '[' => {
                let inside: String = rest.by_ref().take_while(|c| *c != ']').collect();
                locales.extend(
                    inside.strip_prefix('$').and_then(|locale| Some(locale.split_once('-')?.1.to_owned())),
                );
            }
            _ => letters.push(c),
        }
    }
    (
        letters
            .replace("general", "0")
            .replace("g/標準", "0")
            .replace("g/通用格式", "0")
            .replace("g/표준", "0"),
        locales,
    )
}

/// Whether it is a date in eras, in Buddhist or Hijri years, with local names, or as the reader's system writes dates.
fn has_other_calendar(letters: &str, locales: &[String]) -> bool {
    let is_number = letters.replace("s.0", "").contains(['0', '#', '?']);
    let is_date = letters.contains(['y', 'd']);
    let names_months = letters.contains("mmm") && letters.contains('d') && letters.contains('y');
    // Digits before the four of the language give a calendar and numerals, of which 01 is the usual one.
    let is_foreign = |locale: &String| match u32::from_str_radix(locale, 16) {
        Ok(code) => code == 0xF800 || (code >> 16) & 0xFF > 1 || names_months && code & 0x3FF != ENGLISH,
        Err(_) => locale.contains("sysdate") || locale.contains(','),
    };
    !is_number
        && (letters.contains(['g', 'e', 'b', 'r', 'ป'])
            || letters.contains("aaa")
            || is_date && locales.iter().any(is_foreign))
}

/// These formats follow the reader's regional settings, which the file does not record, so dates
/// are given in the one order nobody misreads.
fn regional(id: u32) -> Option<&'static str> {
    match id {
        14 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        _ => None,
    }
}

fn built_in(id: u32) -> Option<&'static str> {
    match id {
        // Excel spells these out. Libraries that do not mean the American ones.
        5 | 6 | 42 => Some("$#,##0;($#,##0)"),
        7 | 8 | 44 => Some("$#,##0.00;($#,##0.00)"),
        41 => Some("#,##0"),
        43 => Some("#,##0.00"),
        // East Asian dates and times.
        27..=31 | 36 | 50..=58 => Some("yyyy-mm-dd"),
        32..=35 | 75 | 76 => Some("hh:mm:ss"),
        // Thai dates.
        71..=74 | 81 => Some("yyyy-mm-dd"),
        77 => Some("yyyy-mm-dd hh:mm"),
        _ => ssfmt::format_code_from_id(id),
    }
}
