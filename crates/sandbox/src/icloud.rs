//! Before macOS 14, iCloud Drive keeps a stub called `.Name.icloud` in the place of a file that is only
//! online. A stub is shown as the file that it stands for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The program that turns a stub into its file. Tests of a debug build name one in `PORCHLIGHT_ICLOUD`.
pub(crate) fn downloader() -> Option<&'static Path> {
    static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let for_tests = std::env::var_os("PORCHLIGHT_ICLOUD").filter(|_| cfg!(debug_assertions));
        for_tests.map(PathBuf::from).or(cfg!(target_os = "macos").then(|| "/usr/bin/brctl".into()))
    });
    PROGRAM.as_deref()
}

/// `None` on a system that has no stubs.
pub(crate) fn stub_for(name: &OsStr) -> Option<OsString> {
    downloader().map(|_| OsString::from_iter([".".as_ref(), name, ".icloud".as_ref()]))
}

/// The file that an item of this name stands for.
pub(crate) fn stood_for(name: &OsStr) -> Option<&OsStr> {
    downloader()?;
    let name = name.to_str()?.strip_prefix('.')?.strip_suffix(".icloud")?;
    (!matches!(name, "" | "." | "..")).then_some(name.as_ref())
}
