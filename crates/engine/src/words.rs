//! Numbers and names as they appear in sentences.

use std::path::Path;

/// "1 file", "15,000 files".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// "812 bytes", "4.2 MB".
pub fn size(bytes: u64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "KB")];
    let unit = units.iter().find(|(scale, _)| bytes as f64 >= *scale);
    unit.map_or_else(|| count(bytes, "byte"), |(scale, unit)| format!("{:.1} {unit}", bytes as f64 / scale))
}

/// The last name of a path.
pub fn name(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// At most `bytes` of the text, with an ellipsis if that is not all.
pub fn clipped(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(bytes)])
    }
}

/// The first few of a list, and how many more there are.
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let shown =
        items.iter().take(most).map(|item| clipped(item.as_ref(), 300)).collect::<Vec<_>>().join(", ");
    if items.len() > most {
        format!("{shown} and {} more", grouped((items.len() - most) as u64))
    } else {
        shown
    }
}

/// A name may hold line breaks and terminal codes, with which it could pass for other lines of a list.
pub fn one_line(text: &str) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut line, character| {
        if character.is_control() {
            line.extend(character.escape_default())
        } else {
            line.push(character)
        }
        line
    })
}
