//! Each request of the window, handed to whatever does the work.

use std::path::Path;

use porchlight_api::*;
use porchlight_engine::documents::Conversion;
use porchlight_engine::index::Search;
use porchlight_engine::{Error, UndoTarget, locked, real_path, words};
use porchlight_store::Settings;

use super::{Sidecar, export};
use crate::server::http;
use crate::{doctor, setup};

type Result<T> = std::result::Result<T, Problem>;

fn stored<T>(result: porchlight_store::Result<T>) -> Result<T> {
    Ok(result.map_err(Error::from)?)
}

fn cached(conversion: Conversion) -> Result<CacheEntry> {
    let not_kept = "No readable copy was kept: plain text needs none, and a document needs room on the disk. Choose a PDF, Office file or mail.";
    conversion.entry.ok_or_else(|| Problem::new("ERR_UNSUPPORTED_MIME_TYPE", not_kept))
}

impl Sidecar {
    fn change_assistant(&self, changed: std::result::Result<(), porchlight_clients::Error>) -> Result<()> {
        self.engine.home().signal(Topic::Assistants);
        changed.map_err(|error| Problem::new(error.code(), error))
    }
}

impl Handler for Sidecar {
    fn status(&self) -> Result<Status> {
        let settings = self.engine.settings();
        let broken = settings.as_ref().err().cloned().or_else(|| self.engine.history().err());
        let approvals = self.approvals.waiting();
        Ok(Status {
            version: setup::VERSION.to_owned(),
            platform: std::env::consts::OS.to_owned(),
            home: self.engine.user_home().to_string_lossy().into_owned(),
            paused: settings.is_ok_and(|settings| settings.paused),
            attention: broken
                .map(Problem::from)
                .or_else(|| locked(&self.troubles).values().next().cloned())
                .or_else(|| self.endpoint.problem()),
            work: locked(&self.work).values().cloned().collect(),
            approvals,
        })
    }

    fn set_paused(&self, paused: bool) -> Result<()> {
        Ok(self.engine.set_paused(paused)?)
    }

    fn answer_approval(&self, id: u64, answer: Answer) -> Result<()> {
        self.approvals.answer(id, answer)
    }

    fn folders(&self) -> Result<Folders> {
        let shared = self.engine.shared_folders()?;
        // An unplugged disk is an everyday thing, and shows on its own row.
        let blocked = shared
            .iter()
            .filter(|folder| folder.state != FolderState::Unavailable)
            .find_map(doctor::trouble_with);
        self.set_trouble(
            Topic::Settings,
            blocked.map(|trouble| Problem::new("ERR_FS_PERMISSION_DENIED", trouble)),
        );
        let usual = [
            (dirs::document_dir(), "Documents"),
            (dirs::desktop_dir(), "Desktop"),
            (dirs::download_dir(), "Downloads"),
        ];
        let suggest = |(known, name): (Option<std::path::PathBuf>, &str)| {
            let home = self.engine.user_home();
            let path =
                real_path(&known.filter(|path| path != home).unwrap_or_else(|| home.join(name))).ok()?;
            // Looking inside would make macOS ask for a permission that nobody wants yet.
            #[expect(clippy::disallowed_methods, reason = "it only asks whether the folder is there")]
            let text = path.is_dir().then(|| path.to_string_lossy().into_owned())?;
            Some(SuggestedFolder {
                name: words::name(&path),
                shared: shared.iter().any(|folder| folder.path == text),
                path: text,
            })
        };
        Ok(Folders { suggested: usual.into_iter().filter_map(suggest).collect(), shared })
    }

    fn share_folder(&self, path: String, access: Access, confirmed: bool) -> Result<()> {
        self.approvals.withdraw_allowances();
        Ok(self.engine.share_folder(path.as_ref(), access, confirmed).map(drop)?)
    }

    fn unshare_folder(&self, path: String) -> Result<()> {
        self.approvals.withdraw_allowances();
        Ok(self.engine.unshare_folder(path.as_ref())?)
    }

    fn set_indexed(&self, path: String, indexed: bool) -> Result<()> {
        Ok(self.engine.set_indexed(path.as_ref(), indexed)?)
    }

    fn privacy(&self) -> Result<Privacy> {
        Ok(self.engine.privacy_rules()?)
    }

    fn set_privacy_rule(&self, id: String, active: bool) -> Result<()> {
        Ok(self.engine.set_privacy_rule(&id, active)?)
    }

    fn set_privacy_patterns(&self, patterns: Vec<String>) -> Result<()> {
        Ok(self.engine.set_privacy_patterns(&patterns)?)
    }

    fn assistants(&self) -> Result<Assistants> {
        let (mut known, shared) = (
            self.registry.list(),
            self.engine.settings().ok().and_then(|settings| settings.folders).unwrap_or_default(),
        );
        for assistant in &mut known {
            assistant.importable_folders.retain(|path| {
                !shared.iter().any(|folder| {
                    folder.path == Path::new(path) || folder.alias.as_deref() == Some(path.as_ref())
                })
            });
        }
        let broken = known.iter().find(|assistant| assistant.connection == Connection::NeedsRepair);
        let trouble = broken.map(|assistant| {
            format!(
                "{} has lost its connection to Porchlight. Repair it on the Assistants page.",
                assistant.name
            )
        });
        self.set_trouble(Topic::Assistants, trouble.map(|trouble| Problem::new("ERR_NEEDS_REPAIR", trouble)));
        Ok(Assistants { known, snippet: self.registry.snippet() })
    }

    fn connect(&self, id: String, hooks: Option<bool>) -> Result<()> {
        self.change_assistant(self.registry.connect(&id, hooks))
    }

    fn disconnect(&self, id: String) -> Result<()> {
        self.change_assistant(self.registry.disconnect(&id))
    }

    fn disconnect_everything(&self) -> Result<()> {
        let ours = self.registry.list().into_iter().filter(|assistant| {
            assistant.connection != Connection::NotConnected || assistant.hooks == Some(true)
        });
        // One that fails does not keep the others connected.
        let outcomes: Vec<_> = ours.map(|assistant| self.registry.disconnect(&assistant.id)).collect();
        self.set_preferences(Preferences { http_enabled: false, ..self.preferences()? })?;
        self.change_assistant(outcomes.into_iter().collect())
    }

    fn check_setup(&self) -> Result<Vec<Check>> {
        Ok(doctor::check(&self.engine, &self.registry))
    }

    fn activity(
        &self,
        filter: ActivityFilter,
        search: String,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Activity>> {
        stored(self.engine.history()?.activity(filter, &search, before, limit))
    }

    fn export_activity(&self, filter: ActivityFilter, search: String, path: String) -> Result<u64> {
        export::to_csv(self.engine.history()?, filter, &search, path.as_ref()).map_err(|error| {
            Problem::new(
                "ERR_FS_WRITE_FAILED",
                format!("{path} could not be saved: {error}. Choose another place."),
            )
        })
    }

    fn file_changes(&self, id: i64) -> Result<FileChanges> {
        Ok(self.engine.file_changes(id)?)
    }

    fn compare(&self, step: i64) -> Result<Comparison> {
        Ok(self.engine.compare(step)?)
    }

    fn versions(&self, path: String) -> Result<Vec<Version>> {
        Ok(self.engine.versions(path.as_ref())?)
    }

    fn restore_version(&self, step: i64) -> Result<String> {
        Ok(self.engine.restore_version(step)?.to_string_lossy().into_owned())
    }

    fn undo(&self, id: Option<i64>) -> Result<UndoReport> {
        Ok(self.engine.undo(id.map_or(UndoTarget::Latest, UndoTarget::Entry))?)
    }

    fn undo_since(&self, time: i64) -> Result<UndoReport> {
        Ok(self.engine.undo(UndoTarget::Since(time))?)
    }

    fn undo_space(&self) -> Result<UndoSpace> {
        stored(self.engine.history()?.undo_space())
    }

    fn free_undo_space(&self) -> Result<()> {
        Ok(self.engine.free_undo_space()?)
    }

    fn search(&self, query: String) -> Result<SearchResults> {
        let found = self.engine.search(&Search { query, limit: 40, ..Search::default() }, false)?;
        Ok(SearchResults { hits: found.hits.into_iter().map(|(hit, _)| hit).collect(), notes: found.notes })
    }

    fn index_progress(&self) -> Result<IndexProgress> {
        Ok(self.engine.index_progress()?)
    }

    fn cache(&self, search: String, order: CacheOrder, offset: u32, limit: u32) -> Result<CacheListing> {
        stored(self.engine.cache()?.list(&search, order, offset, limit))
    }

    fn cache_text(&self, key: String, offset: u64) -> Result<CacheText> {
        Ok(self.engine.cache_text(&key, offset)?)
    }

    fn convert_file(&self, path: String, again: bool) -> Result<CacheEntry> {
        cached(self.engine.convert_file(path.as_ref(), again, None)?)
    }

    fn remove_from_cache(&self, key: String) -> Result<()> {
        stored(self.engine.cache()?.remove(&[key]))
    }

    fn clear_cache(&self) -> Result<()> {
        Ok(self.engine.clear_cache()?)
    }

    fn locked_documents(&self) -> Result<Vec<LockedDocument>> {
        stored(self.engine.cache()?.locked())
    }

    fn unlock_document(&self, path: String, password: String) -> Result<CacheEntry> {
        let mut conversion = self.engine.convert_file(path.as_ref(), true, Some(&password))?;
        conversion.password_not_kept.take().map_or_else(|| cached(conversion), |error| Err(error.into()))
    }

    fn preferences(&self) -> Result<Preferences> {
        Ok(self.engine.settings()?.preferences)
    }

    fn set_preferences(&self, preferences: Preferences) -> Result<()> {
        Ok(self.engine.set_preferences(preferences)?)
    }

    fn reset_settings(&self) -> Result<()> {
        stored(Settings::reset_if_damaged(self.engine.home()))
    }

    fn http_endpoint(&self, renew: bool) -> Result<HttpEndpoint> {
        let token = http::token(renew)?;
        if renew {
            self.endpoint.take_new_token();
        }
        Ok(HttpEndpoint { url: format!("http://127.0.0.1:{}/mcp", self.preferences()?.http_port), token })
    }
}
