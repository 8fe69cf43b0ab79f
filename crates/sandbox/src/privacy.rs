//! Which files inside shared folders are hidden from assistants.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use crate::{Error, Result, names};

/// Starts the name of every temporary file and undo store that Porchlight puts in a shared folder.
pub const OWN_PREFIX: &str = ".porchlight-";
pub const TEMPORARY_PREFIX: &str = ".porchlight-tmp-";
/// Marks what undo puts beside a changed item: "a (earlier version).txt". It is as hidden as `a.txt`.
pub const EARLIER_VERSION: &str = "earlier version";

const OWN_FILES: &str = "Porchlight's own files";
const PERSONS_PATTERN: &str = "one of the person's own patterns";
const ENV_TEMPLATES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];

/// A kind of secret that is hidden unless the person lifts the rule.
pub struct Rule {
    pub id: &'static str,
    pub title: &'static str,
    /// Each matches the end of a path, in any letter case, and hides all that is below it.
    pub patterns: &'static [&'static str],
}

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    Rule { id: "env", title: "Secret settings of programs", patterns: &[".env", ".env.*", "*.env", ".envrc"] },
    Rule {
        id: "keys",
        title: "SSH and signing keys",
        patterns: &[".ssh", ".gnupg", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_*_sk", "*.pem", "*.p12", "*.pfx", "*.ppk"],
    },
    Rule {
        id: "cloud",
        title: "Cloud and developer sign-ins",
        patterns: &[
            ".aws", ".azure", ".kube", ".config/gcloud", "Roaming/gcloud", ".config/gh", ".docker/config.json", ".netrc",
            ".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".cargo/credentials.toml", ".claude/.credentials.json",
            ".codex/auth.json", ".gemini/oauth_creds.json", ".vault-token", ".terraform.d/credentials.tfrc.json",
        ],
    },
    Rule {
        id: "vaults",
        title: "Password vaults and wallets",
        patterns: &[
            "*.kdbx", "*.kdb", "*.1pux", "*.opvault", "*.agilekeychain", "*.keychain", "*.keychain-db", ".password-store",
            "Library/Keychains", ".local/share/keyrings", "Microsoft/Credentials", "Microsoft/Protect", "wallet.dat",
        ],
    },
    Rule {
        id: "browsers",
        title: "Browser profiles",
        patterns: &[
            ".mozilla", "Firefox/Profiles", "Google/Chrome", ".config/google-chrome", ".config/chromium",
            "Application Support/Chromium", "BraveSoftware", "Microsoft/Edge", "Application Support/Microsoft Edge",
            ".config/microsoft-edge", "Library/Safari", "Library/Cookies", "Login Data", "logins.json", "key4.db",
            "cookies.sqlite",
        ],
    },
];

/// The default hides nothing.
#[derive(Default)]
pub struct Privacy {
    /// Hold wherever the shared folder is: sharing `.ssh` itself shows nothing.
    everywhere: GlobSet,
    titles: Vec<&'static str>,
    /// The person's bare names hold only from the shared folder down, so that "private" does not
    /// hide everything under macOS's `/private`.
    within: GlobSet,
    /// Matches the last name of anything that could be hidden, which rules most files out quickly.
    last_names: GlobSet,
    state: Option<PathBuf>,
}

impl Privacy {
    /// `lifted` holds ids from [`RULES`]; `state` is Porchlight's own folder.
    pub fn new(lifted: &[String], patterns: &[String], home: &Path, state: &Path) -> Result<Self> {
        let (mut everywhere, mut within, mut titles) =
            (GlobSetBuilder::new(), GlobSetBuilder::new(), Vec::new());
        for rule in RULES.iter().filter(|rule| !lifted.iter().any(|id| id == rule.id)) {
            for pattern in rule.patterns {
                everywhere.add(glob(pattern, &format!("**/{pattern}"))?);
                titles.push(rule.title);
            }
        }
        for pattern in patterns {
            let text = pattern.trim().replace('\\', "/");
            let text = text.trim_end_matches("/**").trim_end_matches('/');
            let anchored = match text.strip_prefix("~/") {
                Some(rest) => Some(format!("{}/{rest}", globset::escape(&slashed(home)))),
                None => {
                    (text.starts_with('/') || names::is_absolute_on_windows(text)).then(|| text.to_owned())
                }
            };
            if let Some(anchored) = anchored {
                everywhere.add(glob(pattern, &anchored)?);
                titles.push(PERSONS_PATTERN);
            } else {
                within.add(glob(pattern, &format!("**/{}", text.trim_start_matches("./")))?);
            }
        }
        let own = [
            format!("{OWN_PREFIX}*"),
            globset::escape(&state.file_name().unwrap_or_default().to_string_lossy()),
        ];
        let all = RULES
            .iter()
            .flat_map(|rule| rule.patterns)
            .copied()
            .chain(own.iter().chain(patterns).map(String::as_str));
        let mut last_names = GlobSetBuilder::new();
        all.for_each(|pattern| _ = last_names.add(last_name(pattern)));
        let build = |set: GlobSetBuilder| set.build().map_err(|error| invalid(&patterns.join(", "), &error));
        Ok(Self {
            everywhere: build(everywhere)?,
            titles,
            within: build(within)?,
            last_names: build(last_names)?,
            state: Some(names::folded_path(state)),
        })
    }

    /// The rule that hides `path` itself, given that its folder is not hidden.
    pub(crate) fn hides(&self, path: &Path) -> Option<&'static str> {
        self.state.as_ref()?;
        let is_plain = |name: &&str| name.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'(');
        let plain_name = path.file_name().and_then(|name| name.to_str()).filter(is_plain);
        if plain_name.is_some_and(|name| !self.last_names.is_match(name.to_ascii_lowercase())) {
            return None;
        }
        let path = names::folded_path(path);
        let rule = |path: &Path| {
            self.hides_everywhere(path).or_else(|| self.within.is_match(path).then_some(PERSONS_PATTERN))
        };
        rule(&path).or_else(|| rule(without_version_marks(path.to_str()?)?.as_ref()))
    }

    /// The rule that hides `path`, or any folder above it, in the shared folder `root`.
    pub(crate) fn hides_within(&self, root: &Path, path: &Path) -> Option<&'static str> {
        self.state.as_ref()?;
        path.ancestors().find_map(|path| {
            if path.as_os_str().len() >= root.as_os_str().len() {
                self.hides(path)
            } else {
                self.hides_everywhere(&names::folded_path(path))
            }
        })
    }

    fn hides_everywhere(&self, folded: &Path) -> Option<&'static str> {
        let name = folded.file_name()?.to_str()?;
        if name.starts_with(OWN_PREFIX)
            || self.state.as_ref().is_some_and(|state| state.as_os_str() == folded)
        {
            return Some(OWN_FILES);
        }
        if !self.everywhere.is_match(folded) {
            return None;
        }
        let mut titles = self.everywhere.matches(folded).into_iter().map(|index| self.titles[index]);
        titles.find(|&title| title == PERSONS_PATTERN || !ENV_TEMPLATES.contains(&name))
    }
}

/// `None` if it has none.
fn without_version_marks(path: &str) -> Option<String> {
    let (before, mark) = path.split_once(EARLIER_VERSION)?;
    let after = mark.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).strip_prefix(')');
    let rest = |text: &str| without_version_marks(text).unwrap_or_else(|| text.to_owned());
    Some(match before.strip_suffix(" (").zip(after) {
        Some((before, after)) => format!("{before}{}", rest(after)),
        None => format!("{before}{EARLIER_VERSION}{}", rest(mark)),
    })
}

/// A glob for the last name of whatever `pattern` matches. In doubt, it matches any name.
fn last_name(pattern: &str) -> Glob {
    let pattern = names::folded(&pattern.trim().replace('\\', "/"));
    let name = pattern.trim_end_matches("/**").trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let is_clear = !matches!(name, "" | "~" | ".") && !pattern.contains(['{', '[']);
    Glob::new(if is_clear { name } else { "*" })
        .or_else(|_| Glob::new("*"))
        .expect("a lone star is a valid glob")
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn glob(as_written: &str, pattern: &str) -> Result<Glob> {
    GlobBuilder::new(&names::folded(pattern))
        .literal_separator(true)
        .build()
        .map_err(|error| invalid(as_written, &error))
}

fn invalid(pattern: &str, error: &globset::Error) -> Error {
    Error::InvalidPattern { pattern: pattern.to_owned(), reason: error.kind().to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn s8_the_quick_look_at_a_last_name_lets_nothing_hidden_through() {
        let patterns =
            ["Diary/", "*.TAX", "~/Work/pay*", "{a/b,c}", "/x/[yz]/q", "old/**", "p/**/r", "n\\o", "a[!x]b"];
        let names = "diary b.tax Work pay1 a b c q old r o .ENV.local Chrome Google config.json .docker .porchlight-x state plain";
        for pattern in patterns {
            let new =
                || Privacy::new(&[], &[pattern.to_owned()], "/h".as_ref(), "/h/state".as_ref()).unwrap();
            let (quick, thorough) =
                (new(), Privacy { last_names: GlobSet::new([last_name("*")]).unwrap(), ..new() });
            for folder in names
                .split(' ')
                .map(|name| format!("/h/{name}"))
                .chain(["/x/y", "/h/p/s", "/h/n", "/h"].map(String::from))
            {
                for path in names.split(' ').map(|name| Path::new(&folder).join(name)) {
                    assert_eq!(quick.hides(&path), thorough.hides(&path), "{pattern} on {path:?}");
                }
            }
        }
    }
}
