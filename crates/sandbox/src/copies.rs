//! Tells from a name that it is a copy of another, which is then as private as the original.

use crate::EARLIER_VERSION;

/// After a dot, at the very end.
const EXTENSIONS: [&str; 10] = ["bak", "backup", "bkp", "old", "orig", "save", "copy", "tmp", "swp", "prev"];
/// At the end of the name or before its extension, as Finder, Explorer and people add them.
const ENDINGS: [&str; 11] =
    [" - copy", " copy", "-copy", "_copy", " backup", "-backup", "_backup", "-bak", "_bak", "-old", "_old"];
const BEGINNING: &str = "copy of ";

/// `name` without the marks of a copy. `None` if it has none.
pub(crate) fn original_of(name: &str) -> Option<String> {
    let (start, end) = without_one_mark(name).filter(|(start, _)| !start.is_empty())?;
    let unmarked = format!("{start}{end}");
    Some(original_of(&unmarked).unwrap_or(unmarked))
}

/// What comes before the mark, and after.
pub(crate) fn without_one_mark(name: &str) -> Option<(&str, &str)> {
    if let Some(start) = name.strip_suffix('~').or_else(|| without_ending(name)) {
        return Some((start, ""));
    }
    // Editors' swap and owner files.
    let companion = [(".", ".swp"), (".~lock.", "#"), ("~$", ""), ("._", "")];
    if let Some(original) =
        companion.iter().find_map(|(start, end)| name.strip_prefix(start)?.strip_suffix(end))
    {
        // The dot of `.env.swp` belongs to the name.
        let is_dotted = name.ends_with(".swp") && !original.contains('.');
        return Some((if is_dotted { &name[..name.len() - ".swp".len()] } else { original }, ""));
    }
    if name.get(..BEGINNING.len()).is_some_and(|start| start.eq_ignore_ascii_case(BEGINNING)) {
        return Some((&name[BEGINNING.len()..], ""));
    }
    let (stem, dotted) = name.split_at(name.rfind('.')?);
    let extension = &dotted[1..];
    let is_mark = EXTENSIONS.iter().any(|mark| mark.eq_ignore_ascii_case(extension))
        || extension.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    if is_mark { Some((stem, "")) } else { Some((without_ending(stem)?, dotted)) }
}

fn without_ending(text: &str) -> Option<&str> {
    let unnumbered = |text| str::trim_end_matches(text, |c: char| c.is_ascii_digit());
    if let Some((start, bracketed)) = text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        let words = unnumbered(bracketed).trim_end();
        let is_mark =
            ["", "copy", "another copy", EARLIER_VERSION].iter().any(|mark| mark.eq_ignore_ascii_case(words));
        return is_mark.then(|| start.trim_end());
    }
    // "Diary 2" is a copy, and "Diary 2026" is not.
    if let Some(start) =
        unnumbered(text).strip_suffix(' ').filter(|start| (2..=3).contains(&(text.len() - start.len())))
    {
        return Some(start);
    }
    ENDINGS.iter().find_map(|ending| {
        let (start, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(start)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_that_systems_and_people_add_come_off() {
        let copies = "a.pem.bak|a.pem~|a.pem.1|a.pem.2026-01-31|a (2).pem|a(1).pem|a copy 3.pem|a - Copy (2).pem|Copy of a.pem|\
                      a_old.pem.OLD|a (earlier version 2).pem|a.pem (copy)";
        for copy in copies.split('|') {
            assert_eq!(original_of(copy).as_deref(), Some("a.pem"), "{copy}");
        }
        for name in ["a.pem", "Diary 2026.docx", "photocopy.pdf", "a (final).doc", ".bak", "~", "é"] {
            assert_eq!(original_of(name), None, "{name}");
        }
    }
}
