//! What file names mean on each system, as pure functions so that all of them are tested everywhere.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// Equal for names a person could not tell apart: either Unicode normal form, any kind of space.
pub fn look_alike_key(name: &str) -> String {
    name.nfc().map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}

/// Equal for every pair of names that some disk takes for the same. Restrictions compare these, so
/// that no other spelling slips past one.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    // HFS+ ignores these in names.
    let ignorable = |c| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    // Upper case first, so that `ſ` meets `s`, as it does on APFS.
    look_alike_key(&name.replace(ignorable, "").to_uppercase().to_lowercase())
}

pub(crate) fn folded_path(path: &Path) -> PathBuf {
    folded(&path.to_string_lossy()).into()
}

/// What is left of `path` below `folder`, comparing whole names as this system usually does.
pub(crate) fn below<'a>(folder: &Path, path: &'a Path) -> Option<&'a Path> {
    let same = |a: &OsStr, b: &OsStr| {
        a == b
            || a.to_str().zip(b.to_str()).is_some_and(|(a, b)| {
                let key = if cfg!(any(windows, target_os = "macos")) { folded } else { look_alike_key };
                key(a) == key(b)
            })
    };
    let mut rest = path.components();
    let inside = folder
        .components()
        .all(|name| rest.next().is_some_and(|next| same(name.as_os_str(), next.as_os_str())));
    inside.then_some(rest.as_path())
}

/// `path` without its first `..` and the name before it; `None` if it has no `..`.
pub(crate) fn without_first_parent(path: &Path) -> Option<PathBuf> {
    let mut components = path.components();
    let mut kept = PathBuf::new();
    loop {
        match components.next()? {
            Component::ParentDir => {
                kept.pop();
                return Some(kept.join(components.as_path()));
            }
            component => kept.push(component),
        }
    }
}

/// Replaces a leading `~` with the home folder.
pub fn expand_home(text: &str, home: &Path) -> PathBuf {
    match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(std::path::is_separator) => {
            home.join(rest.trim_start_matches(std::path::is_separator))
        }
        _ => text.into(),
    }
}

/// A Windows path as people write it: backslashes, and no `\\?\`.
pub fn ordinary_windows_path(text: &str) -> String {
    let text = text.replace('/', "\\");
    match text.strip_prefix(r"\\?\") {
        Some(rest) if rest.get(..4).is_some_and(|unc| unc.eq_ignore_ascii_case(r"UNC\")) => {
            format!(r"\\{}", &rest[4..])
        }
        Some(rest) if has_drive(rest) => rest.to_owned(),
        _ => text,
    }
}

pub(crate) fn ordinary(path: PathBuf) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(windows) => ordinary_windows_path(text).into(),
        _ => path,
    }
}

/// `C:\…`, `C:/…` or `\\host\…`.
pub fn is_absolute_on_windows(text: &str) -> bool {
    text.starts_with(r"\\") || has_drive(text)
}

fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':'] | [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic())
}

/// A name to use instead, if on Windows `name` would be a device, a hidden stream or a file that
/// cannot be deleted.
pub fn windows_substitute(name: &str) -> Option<String> {
    let plain = name.replace(|c: char| c < ' ' || r#"<>:"|?*"#.contains(c), "_");
    let plain = plain.trim_end_matches(['.', ' ']);
    let stem = plain.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    let device = matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
    let usable = if device || plain.is_empty() { format!("_{plain}") } else { plain.to_owned() };
    (usable != name).then_some(usable)
}

/// Whether a Windows file with these attributes would have to be downloaded to be read.
pub fn is_online_only_on_windows(attributes: u32) -> bool {
    const OFFLINE: u32 = 0x1000;
    const RECALL_ON_OPEN: u32 = 0x4_0000;
    const RECALL_ON_DATA_ACCESS: u32 = 0x40_0000;
    attributes & (OFFLINE | RECALL_ON_OPEN | RECALL_ON_DATA_ACCESS) != 0
}

/// Whether a macOS file with these `st_flags` would have to be downloaded to be read.
pub fn is_online_only_on_macos(flags: u32) -> bool {
    const SF_DATALESS: u32 = 0x4000_0000;
    flags & SF_DATALESS != 0
}

/// Whether a macOS item with these `st_flags` is locked, as Finder's tick box does it or in another way.
pub fn is_locked_on_macos(flags: u32) -> bool {
    const IMMUTABLE_OR_APPEND_ONLY: u32 = 0x6;
    // The upper half holds the same flags as the administrator sets them.
    (flags | flags >> 16) & IMMUTABLE_OR_APPEND_ONLY != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbatim_and_forward_slash_paths_become_ordinary() {
        assert_eq!(ordinary_windows_path(r"\\?\C:\Docs\a.txt"), r"C:\Docs\a.txt");
        assert_eq!(ordinary_windows_path("c:/docs/A.txt"), r"c:\docs\A.txt");
        assert_eq!(ordinary_windows_path(r"\\?\UNC\nas\team\a"), r"\\nas\team\a");
        assert_eq!(ordinary_windows_path(r"\\?\GLOBALROOT\x"), r"\\?\GLOBALROOT\x");
    }

    #[test]
    fn devices_streams_and_trailing_dots_get_a_usable_name() {
        for (name, usable) in [
            ("nul", "_nul"),
            ("CON.txt", "_CON.txt"),
            ("com¹", "_com¹"),
            ("report.", "report"),
            ("a.txt:extra", "a.txt_extra"),
            (".env::$DATA", ".env__$DATA"),
        ] {
            assert_eq!(windows_substitute(name).as_deref(), Some(usable));
            assert_eq!(windows_substitute(usable), None);
        }
        assert_eq!(windows_substitute("console.txt"), None);
        assert_eq!(windows_substitute("COM10"), None);
    }

    #[test]
    fn online_only_files_are_known_by_their_attributes() {
        let (archive, reparse_point, pinned) = (0x20, 0x400, 0x8_0000);
        assert!(is_online_only_on_windows(archive | reparse_point | 0x40_0000));
        assert!(!is_online_only_on_windows(archive | reparse_point | pinned));
        assert!(is_online_only_on_macos(0x4000_0020));
        assert!(!is_online_only_on_macos(0x20));
    }

    #[test]
    fn a_locked_file_is_known_by_its_flags() {
        let (locked, system_locked, hidden, compressed, dataless) =
            (0x2, 0x2_0000, 0x8000, 0x20, 0x4000_0000);
        assert!(is_locked_on_macos(locked) && is_locked_on_macos(system_locked));
        assert!(!is_locked_on_macos(hidden | compressed | dataless));
    }

    #[test]
    fn spellings_that_a_disk_takes_for_the_same_name_fold_together() {
        for spelling in [".SSH", ".ſſh", ".s\u{200c}sh"] {
            assert_eq!(folded(spelling), ".ssh");
        }
        assert_eq!(folded("RE\u{301}SUME\u{301}"), "résumé");
    }
}
