//! Items that systems and programs give a meaning by their name alone.

use std::ffi::OsStr;
use std::path::Path;

/// A folder that Finder shows as one item, and that breaks if anything is taken out of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Package {
    Document,
    /// A program, or a program's own store. Nothing in it is meant to be read.
    Library,
}

const DOCUMENTS: [&str; 9] =
    ["rtfd", "pages", "numbers", "key", "scriv", "graffle", "textbundle", "band", "logicx"];
const LIBRARIES: [&str; 15] = [
    "app",
    "framework",
    "bundle",
    "photoslibrary",
    "photolibrary",
    "migratedphotolibrary",
    "aplibrary",
    "musiclibrary",
    "tvlibrary",
    "imovielibrary",
    "fcpbundle",
    "lrdata",
    "sparsebundle",
    "vmwarevm",
    "pvm",
];
/// File managers leave these in folders.
const FOLDER_NOTES: [&str; 6] =
    [".DS_Store", ".localized", "Icon\r", "desktop.ini", "Thumbs.db", "ehthumbs.db"];

/// What a folder of this name is.
pub fn package(name: &OsStr) -> Option<Package> {
    let extension = Path::new(name).extension()?;
    let is_among = |known: &[&str]| known.iter().any(|known| extension.eq_ignore_ascii_case(known));
    is_among(&DOCUMENTS).then_some(Package::Document).or(is_among(&LIBRARIES).then_some(Package::Library))
}

/// The outermost package that `path` lies inside, below the folder `root`.
pub fn package_around<'a>(path: &'a Path, root: &Path) -> Option<&'a Path> {
    let folders = path.ancestors().skip(1).take_while(|folder| *folder != root);
    folders.filter(|folder| folder.file_name().and_then(package).is_some()).last()
}

/// Whether a system or program keeps a file of this name for itself.
pub fn is_litter(name: &OsStr) -> bool {
    !ordinary_twins(name).is_empty()
}

/// For litter, some names like it that are not. A pattern that also matches one of them does not name it.
pub fn ordinary_twins(name: &OsStr) -> Vec<String> {
    let Some(name) = name.to_str() else { return Vec::new() };
    if FOLDER_NOTES.iter().any(|note| note.eq_ignore_ascii_case(name)) {
        let initial = usize::from(name.starts_with('.'));
        return vec![[&name[..initial], &name[initial + 1..]].concat(), name[..name.len() - 1].to_owned()];
    }
    let lock = name.strip_prefix(".~lock.").and_then(|rest| rest.strip_suffix('#'));
    Vec::from_iter(lock.or(name.strip_prefix("._")).or(name.strip_prefix("~$")).map(str::to_owned))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suite {
    Microsoft,
    LibreOffice,
}

/// The files that an office program puts beside the document `name` while it has it open.
pub fn owner_files(name: &str) -> Vec<(String, Suite)> {
    let mut files =
        vec![(format!(".~lock.{name}#"), Suite::LibreOffice), (format!("~${name}"), Suite::Microsoft)];
    // Word alone keeps to eight letters where it can, by dropping the first one or two.
    if let Some((stem, extension)) = name.rsplit_once('.')
        && ["doc", "docx", "docm", "dot", "dotx", "dotm", "rtf", "odt"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(extension))
        && let dropped @ 1.. = stem.chars().count().saturating_sub(6).min(2)
    {
        files.push((format!("~${}", String::from_iter(name.chars().skip(dropped))), Suite::Microsoft));
    }
    files
}

/// Whose owner file this is, if it is one.
pub fn owner_of(name: &OsStr) -> Option<Suite> {
    let name = name.to_str()?;
    let is_lock = name.starts_with(".~lock.") && name.ends_with('#');
    is_lock.then_some(Suite::LibreOffice).or(name.starts_with("~$").then_some(Suite::Microsoft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_shortens_a_long_name_and_excel_does_not() {
        let last = |name| owner_files(name).pop().unwrap().0;
        assert_eq!(last("Letter.docx"), "~$Letter.docx");
        assert_eq!(last("Letters.docx"), "~$etters.docx");
        assert_eq!(last("Öffentlich.DOC"), "~$fentlich.DOC");
        assert_eq!(last("Budget 2026.xlsx"), "~$Budget 2026.xlsx");
    }

    #[test]
    fn litter_is_known_in_any_case_and_its_twins_are_ordinary() {
        for name in [".DS_Store", "Desktop.ini", "THUMBS.DB", "._a.jpg", "~$a.docx", ".~lock.a.odt#"] {
            let twins = ordinary_twins(name.as_ref());
            assert!(!twins.is_empty() && !twins.iter().any(|twin| is_litter(twin.as_ref())), "{name}");
        }
        assert!(
            !["my desktop.ini", "a._b", "~draft.txt", ".~lock.a"].iter().any(|name| is_litter(name.as_ref()))
        );
    }

    #[test]
    fn a_package_that_is_shared_itself_is_an_ordinary_folder() {
        let photo = Path::new("/P/Photos.photoslibrary/originals/x.app/a.jpg");
        assert_eq!(package_around(photo, "/P".as_ref()), Some("/P/Photos.photoslibrary".as_ref()));
        assert_eq!(package_around("/P/a.app/b".as_ref(), "/P/a.app".as_ref()), None);
        assert_eq!(package_around("/P/a.app".as_ref(), "/P".as_ref()), None);
    }
}
