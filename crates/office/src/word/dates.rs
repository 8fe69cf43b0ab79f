//! Shows a date in one of Word's formats, such as `d MMMM yyyy`.

use jiff::civil::Date;

const LETTERS: [(&str, &str); 10] = [
    ("dddd", "%A"),
    ("ddd", "%a"),
    ("dd", "%d"),
    ("d", "%-d"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("yyyy", "%Y"),
    ("yy", "%y"),
];

/// `None` unless `given` is like 2026-04-05, and any names that the format needs are in English.
pub fn formatted(given: &str, mut format: &str, language: Option<&str>) -> Option<String> {
    let date: Date = given.trim().parse().ok().filter(|_| given.trim().len() == "2026-04-05".len())?;
    if language.is_some_and(|language| !language.starts_with("en"))
        && (format.contains("MMM") || format.contains("ddd"))
    {
        return None;
    }
    let mut shown = String::new();
    while let Some(first) = format.chars().next() {
        let known = LETTERS.iter().find(|(letters, _)| format.starts_with(letters));
        match known {
            Some((_, code)) => shown += &date.strftime(code).to_string(),
            None if first.is_ascii_alphabetic() => return None,
            None => shown.push(first),
        }
        format = &format[known.map_or(first.len_utf8(), |(letters, _)| letters.len())..];
    }
    Some(shown)
}
