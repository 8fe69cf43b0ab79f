//! Which files inside shared folders are hidden from assistants.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::globs::slashed;
use crate::{Error, Globs, Result, copies, names};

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
    /// Copies, such as `wallet (2).dat` and `key.pem.bak`, are hidden with it.
    pub patterns: &'static [&'static str],
}

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    Rule { id: "env", title: "Secret settings of programs", patterns: &[".env", ".env.*", "*.env", ".envrc"] },
    Rule {
        id: "keys",
        title: "SSH and signing keys",
        patterns: &[".ssh", ".gnupg", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "id_*_sk", "*.pem", "*.p12", "*.pfx", "*.ppk"],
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
    /// The patterns of the rules in force, each with its rule's title. They hold wherever the
    /// shared folder is: sharing `.ssh` itself shows nothing.
    built_in: Vec<(&'static str, &'static str)>,
    /// Compiled when a name first comes close to one, which in most folders is never.
    compiled: OnceLock<Globs>,
    /// The person's whole paths, which also hold wherever the shared folder is.
    anchored: Globs,
    /// The person's bare names hold only from the shared folder down, so that "private" does not
    /// hide everything under macOS's `/private`.
    within: Globs,
    /// Anything that is hidden has a last name that fits one of these.
    outlines: Vec<Outline>,
    state: Option<PathBuf>,
}

impl Privacy {
    /// `lifted` holds ids from [`RULES`]; `state` is Porchlight's own folder.
    pub fn new(lifted: &[String], patterns: &[String], home: &Path, state: &Path) -> Result<Self> {
        let in_force = RULES.iter().filter(|rule| !lifted.iter().any(|id| id == rule.id));
        let built_in: Vec<_> =
            in_force.flat_map(|rule| rule.patterns.iter().map(|&pattern| (pattern, rule.title))).collect();
        let (mut anchored, mut within) = (Vec::new(), Vec::new());
        let patterns: Vec<_> = patterns.iter().flat_map(|pattern| readings(pattern)).collect();
        for (pattern, text) in &patterns {
            let (set, glob) = match text.strip_prefix("~/") {
                Some(rest) => (&mut anchored, format!("{}/{rest}", Globs::escape(&slashed(home)))),
                None if text.starts_with('/') || names::is_absolute_on_windows(text) => {
                    (&mut anchored, text.to_owned())
                }
                None => (&mut within, format!("**/{}", text.trim_start_matches("./"))),
            };
            set.push((*pattern, glob));
        }
        let own = [
            format!("{OWN_PREFIX}*"),
            Globs::escape(&state.file_name().unwrap_or_default().to_string_lossy()),
        ];
        let all = built_in
            .iter()
            .map(|(pattern, _)| *pattern)
            .chain(own.iter().chain(patterns.iter().map(|(_, text)| text)).map(String::as_str));
        Ok(Self {
            outlines: all.map(Outline::of).collect(),
            built_in,
            compiled: OnceLock::new(),
            anchored: compile(&anchored)?,
            within: compile(&within)?,
            state: Some(names::folded_path(state)),
        })
    }

    /// A quick look that rules most files out, in whatever folder.
    pub(crate) fn may_hide(&self, name: &OsStr) -> bool {
        // Other names may be another spelling of a hidden one.
        let is_plain =
            |name: &&str| name.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
        self.state.is_some() && name.to_str().filter(is_plain).is_none_or(|name| self.fits_an_outline(name))
    }

    /// It, or a name that it is a copy of.
    fn fits_an_outline(&self, name: &str) -> bool {
        self.outlines.iter().any(|outline| outline.fits(name.as_bytes()))
            || copies::without_one_mark(name)
                .is_some_and(|(start, end)| self.fits_an_outline(&[start, end].concat()))
    }

    /// The rule that hides `path` itself, given that its folder is not hidden.
    pub fn hides(&self, path: &Path) -> Option<&'static str> {
        let path = self.folded_if_suspect(path)?;
        let rule = |path: &Path| {
            self.hides_everywhere(path).or_else(|| self.within.is_match(path).then_some(PERSONS_PATTERN))
        };
        rule(&path).or_else(|| originals(&path).iter().find_map(|original| rule(original)))
    }

    /// The rule that hides `path`, or any folder above it, in the shared folder `root`.
    pub(crate) fn hides_within(&self, root: &Path, path: &Path) -> Option<&'static str> {
        path.ancestors().find_map(|path| {
            if path.as_os_str().len() >= root.as_os_str().len() {
                self.hides(path)
            } else {
                let path = self.folded_if_suspect(path)?;
                self.hides_everywhere(&path)
                    .or_else(|| originals(&path).iter().find_map(|original| self.hides_everywhere(original)))
            }
        })
    }

    fn folded_if_suspect(&self, path: &Path) -> Option<PathBuf> {
        let is_suspect = path.file_name().map_or(self.state.is_some(), |name| self.may_hide(name));
        is_suspect.then(|| names::folded_path(path))
    }

    fn hides_everywhere(&self, folded: &Path) -> Option<&'static str> {
        let name = folded.file_name()?.to_str()?;
        if name.starts_with(OWN_PREFIX)
            || self.state.as_ref().is_some_and(|state| state.as_os_str() == folded)
        {
            return Some(OWN_FILES);
        }
        let compiled = self.compiled.get_or_init(|| {
            let globs = self.built_in.iter().map(|&(pattern, _)| (pattern, format!("**/{pattern}")));
            compile(&Vec::from_iter(globs)).expect("the rules are valid globs")
        });
        let is_public = ENV_TEMPLATES.contains(&name) || (name.starts_with("id_") && name.ends_with(".pub"));
        let rule = compiled.first_match(folded).filter(|_| !is_public);
        rule.map(|index| self.built_in[index].1)
            .or_else(|| self.anchored.is_match(folded).then_some(PERSONS_PATTERN))
    }
}

/// The last name of a pattern, as far as it can be tested without a glob.
enum Outline {
    Exactly(String),
    /// What comes before the first wildcard, and after the last.
    Between(String, String),
}

impl Outline {
    /// In doubt, it fits any name.
    fn of(pattern: &str) -> Self {
        let pattern = names::folded(&pattern.trim().replace('\\', "/"));
        let name =
            pattern.trim_end_matches("/**").trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let is_clear = !matches!(name, "" | "~" | ".") && !pattern.contains(['{', '[']);
        let mut parts = if is_clear { name } else { "*" }.split(['*', '?']).map(str::to_owned);
        match (parts.next().unwrap_or_default(), parts.next_back()) {
            (whole, None) => Self::Exactly(whole),
            (start, Some(end)) => Self::Between(start, end),
        }
    }

    fn fits(&self, name: &[u8]) -> bool {
        // Byte by byte, since nearly every name differs in the first.
        let is = |part: &[u8], text: &String| {
            part.len() == text.len()
                && part.iter().zip(text.as_bytes()).all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        match self {
            Self::Exactly(whole) => is(name, whole),
            Self::Between(start, end) => {
                name.len() >= start.len() + end.len()
                    && is(&name[..start.len()], start)
                    && is(&name[name.len() - end.len()..], end)
            }
        }
    }
}

/// A person's pattern as globs, each beside the pattern. A name is hidden with any extension too, since
/// their system may not show them extensions at all. A final slash says that just a folder is meant.
fn readings(pattern: &str) -> Vec<(&str, String)> {
    let text = pattern.trim().replace('\\', "/");
    let name = text.trim_end_matches("/**").trim_end_matches('/');
    let mut readings = vec![(pattern, name.to_owned())];
    if name == text && !name.ends_with('*') {
        readings.push((pattern, format!("{name}.*")));
    }
    readings
}

/// What `path` may be a copy of: with ever fewer marks on its last name, and with none on any.
fn originals(path: &Path) -> Vec<PathBuf> {
    let unmarked = |name: &String| copies::without_one_mark(name).map(|(start, end)| format!("{start}{end}"));
    let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
    let names = std::iter::successors(name, unmarked).skip(1).take_while(|name| !name.is_empty());
    let original =
        |name: &OsStr| name.to_str().and_then(copies::original_of).map_or(name.to_owned(), Into::into);
    names.map(|name| path.with_file_name(name)).chain([path.iter().map(original).collect()]).collect()
}

/// Each glob comes with the pattern that it was made from, for the error.
fn compile(globs: &[(&str, String)]) -> Result<Globs> {
    let folded =
        |globs: &[(&str, String)]| Globs::new(globs.iter().map(|(_, glob)| names::folded(glob)), false);
    folded(globs).map_err(|reason| {
        let faulty = globs.chunks(1).find(|one| folded(one).is_err()).unwrap_or(globs);
        Error::InvalidPattern { pattern: faulty[0].0.to_owned(), reason }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_look_at_a_last_name_lets_nothing_hidden_through() {
        let patterns = [
            "Diary/",
            "*.TAX",
            "~/Work/pay*",
            "{a/b,c}",
            "/x/[yz]/q",
            "old/**",
            "p/**/r",
            "n\\o",
            "a[!x]b",
            "p?a*n",
        ];
        let names = "diary b.tax Work pay1 a b c q old r o .ENV.local Chrome Google config.json .docker .porchlight-x state plain id_x_sk k.PEM";
        for pattern in patterns {
            let new =
                || Privacy::new(&[], &[pattern.to_owned()], "/h".as_ref(), "/h/state".as_ref()).unwrap();
            let (quick, thorough) = (new(), Privacy { outlines: vec![Outline::of("*")], ..new() });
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
