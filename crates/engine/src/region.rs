//! The customs of the place where this computer is.

use std::sync::LazyLock;

use porchlight_convert::Paper;

pub(crate) fn paper() -> Paper {
    static PAPER: LazyLock<Paper> = LazyLock::new(|| {
        let mut locales =
            ["LC_ALL", "LC_PAPER", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        by_system().or_else(|| locales.find_map(|locale| Paper::of_locale(&locale))).unwrap_or_default()
    });
    *PAPER
}

/// By the regional format, and not by the language, which is American English on many computers elsewhere.
#[cfg(windows)]
fn by_system() -> Option<Paper> {
    Paper::of_locale(
        &windows_registry::CURRENT_USER
            .open(r"Control Panel\International")
            .ok()?
            .get_string("LocaleName")
            .ok()?,
    )
}

#[cfg(target_os = "macos")]
fn by_system() -> Option<Paper> {
    let said =
        std::process::Command::new("/usr/bin/defaults").args(["read", "-g", "AppleLocale"]).output().ok()?;
    Paper::of_locale(String::from_utf8_lossy(&said.stdout).trim())
}

#[cfg(not(any(windows, target_os = "macos")))]
fn by_system() -> Option<Paper> {
    None
}
