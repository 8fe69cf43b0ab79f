//! Which names are hidden.

use std::path::Path;
use std::time::{Duration, Instant};

use porchlight_api as api;
use porchlight_sandbox::{Link, OWN_PREFIX, Privacy, RULES, Sandbox, Walk, real_path};
use porchlight_store::Settings;

use crate::engine::saved_folders;
use crate::{Code, Engine, Error, Result};

const MOST_PATHS_SHOWN: usize = 50;
const TIME_TO_LOOK: Duration = Duration::from_secs(3);

impl Engine {
    pub fn privacy_rules(&self) -> Result<api::Privacy> {
        let settings = self.settings()?;
        let describe = |rule: &porchlight_sandbox::Rule| api::PrivacyRule {
            id: rule.id.to_owned(),
            title: rule.title.to_owned(),
            patterns: rule.patterns.iter().map(ToString::to_string).collect(),
            active: !settings.lifted_rules.iter().any(|id| id == rule.id),
        };
        Ok(api::Privacy {
            rules: RULES.iter().map(describe).collect(),
            patterns: settings.hidden_patterns.clone(),
        })
    }

    pub fn set_privacy_rule(&self, id: &str, active: bool) -> Result<()> {
        if !RULES.iter().any(|rule| rule.id == id) {
            let ids: Vec<_> = RULES.iter().map(|rule| rule.id).collect();
            return Err(Error::plain(
                Code::InvalidParameter,
                format!("There is no rule called {id:?}."),
                &format!("The rules are {}.", ids.join(", ")),
            ));
        }
        self.update_privacy(|settings| {
            settings.lifted_rules.retain(|lifted| lifted != id);
            settings.lifted_rules.extend((!active).then(|| id.to_owned()));
        })
    }

    pub fn set_privacy_patterns(&self, patterns: &[String]) -> Result<()> {
        self.update_privacy(|settings| {
            settings.hidden_patterns.clear();
            for pattern in patterns.iter().map(|pattern| pattern.trim().to_owned()) {
                if !pattern.is_empty() && !settings.hidden_patterns.contains(&pattern) {
                    settings.hidden_patterns.push(pattern);
                }
            }
        })
    }

    fn update_privacy(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let folders = self.update_settings(|settings| {
            change(settings);
            self.privacy(settings)?;
            Ok(saved_folders(settings).into_iter().map(|folder| folder.path).collect::<Vec<_>>())
        })?;
        self.forget_unshared(&folders)
    }

    /// What a pattern, or `rule:` and a built-in rule's ID, matches in the saved folders.
    pub fn hidden_by(&self, rule_or_pattern: &str) -> Result<api::Hidden> {
        let rule = rule_or_pattern.strip_prefix("rule:").filter(|id| RULES.iter().any(|rule| rule.id == *id));
        let others = Vec::from_iter(
            RULES.iter().filter(|other| Some(other.id) != rule).map(|other| other.id.to_owned()),
        );
        let patterns = Vec::from_iter(rule.is_none().then(|| rule_or_pattern.to_owned()));
        let [home, state] = [self.user_home(), self.home().path()]
            .map(|path| real_path(path).unwrap_or_else(|_| path.to_owned()));
        let privacy = Privacy::new(&others, &patterns, &home, &state)?;
        let (started, folders) = (Instant::now(), saved_folders(&self.settings()?));
        let mut hidden = api::Hidden { count: 0, paths: Vec::new(), complete: true };
        let mut is_hidden = |path: &Path| {
            let is_ours = path == state || crate::words::name(path).starts_with(OWN_PREFIX);
            let matches = !is_ours && privacy.hides(path).is_some();
            hidden.count += u64::from(matches);
            if matches && hidden.paths.len() < MOST_PATHS_SHOWN {
                hidden.paths.push(path.to_string_lossy().into_owned());
            }
            is_ours || matches
        };
        let mut complete = true;
        let is_inner =
            |path: &Path| folders.iter().any(|outer| path != outer.path && path.starts_with(&outer.path));
        for folder in folders.iter().filter(|folder| !is_inner(&folder.path)) {
            if is_hidden(&folder.path) {
                continue;
            }
            let place = (folder.state() == api::FolderState::Ready)
                .then(|| Sandbox::for_owner(&folder.path).resolve_path(&folder.path, Link::Keep));
            let Some(Ok(mut walk)) = place.map(|place| place.and_then(|place| Walk::everything(&place)))
            else {
                complete = false;
                continue;
            };
            while let Some(entry) = walk.next() {
                if started.elapsed() > TIME_TO_LOOK {
                    complete = false;
                    break;
                }
                if is_hidden(entry.place.path()) {
                    walk.prune();
                }
            }
        }
        Ok(api::Hidden { complete, ..hidden })
    }
}
