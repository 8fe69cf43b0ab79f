//! Where this computer is, which tells the size of its paper and the likely encoding of its older files.

use std::sync::LazyLock;

use crate::Paper;

pub fn paper() -> Paper {
    region().map(Paper::of_region).unwrap_or_default()
}

/// The internet domain by which the detector of encodings takes a hint. Without one, it takes the £ of a list of
/// amounts for a Polish letter. A hint also makes it misread short foreign texts, so only Britain gives one.
pub(crate) fn domain() -> Option<&'static str> {
    (region() == Some("gb")).then_some("uk")
}

fn region() -> Option<&'static str> {
    static REGION: LazyLock<Option<String>> = LazyLock::new(|| {
        let variables =
            ["LC_ALL", "LC_PAPER", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        system_locale().into_iter().chain(variables).find_map(|locale| in_locale(&locale))
    });
    REGION.as_deref()
}

/// Two small letters, for a locale such as "en_US.UTF-8", or macOS's "en_GB@rg=uszzzz".
pub(crate) fn in_locale(locale: &str) -> Option<String> {
    let is_region = |part: &&str| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic());
    let chosen = locale.split_once("rg=").and_then(|(_, region)| region.get(..2));
    let named = locale.trim().split(['.', '@']).next()?.split(['_', '-']).skip(1);
    chosen.into_iter().chain(named).find(is_region).map(str::to_lowercase)
}

/// The regional format, and not the language, which is American English on many computers elsewhere.
#[cfg(windows)]
fn system_locale() -> Option<String> {
    windows_registry::CURRENT_USER.open(r"Control Panel\International").ok()?.get_string("LocaleName").ok()
}

#[cfg(target_os = "macos")]
fn system_locale() -> Option<String> {
    let said =
        std::process::Command::new("/usr/bin/defaults").args(["read", "-g", "AppleLocale"]).output().ok()?;
    String::from_utf8(said.stdout).ok()
}

#[cfg(not(any(windows, target_os = "macos")))]
fn system_locale() -> Option<String> {
    None
}
