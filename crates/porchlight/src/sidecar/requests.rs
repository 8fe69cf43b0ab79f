//! Each request of the window, handed to whatever does the work.

use std::net::{Ipv4Addr, TcpListener};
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
    let not_kept = || match conversion.is_plain_text {
        true => Problem::new(
            "ERR_UNSUPPORTED_MIME_TYPE",
            "It is plain text, which assistants read as it is, so it needs no readable copy.",
        ),
        false => Problem::new(
            "ERR_RESOURCE_LIMIT_EXCEEDED",
            "Assistants can read it, but its readable copy is too large for the space allowed, or the disk is full.",
        ),
    };
    conversion.entry.ok_or_else(not_kept)
}

impl Sidecar {
    /// For a change to the folders or the assistants, which may end an "Allow for an hour".
    fn changing_access<T>(&self, changed: std::result::Result<T, impl Into<Problem>>) -> Result<T> {
        self.end_outdated_allowances();
        changed.map_err(Into::into)
    }
}

impl Handler for Sidecar {
    fn status(&self) -> Result<Status> {
        let settings = self.engine.settings();
        let broken = settings.as_ref().err().cloned().or_else(|| self.engine.check_history(false).err());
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
            allowances: self.approvals.allowances(),
        })
    }

    fn set_paused(&self, paused: bool) -> Result<()> {
        Ok(self.engine.set_paused(paused)?)
    }

    fn answer_approval(&self, id: u64, answer: Answer) -> Result<()> {
        self.approvals.answer(id, answer)
    }

    fn end_allowance(&self, actor: String, folder: String) -> Result<()> {
        self.approvals
            .end_allowances(|given_to, given_for| given_to == actor && given_for == Path::new(&folder));
        Ok(())
    }

    fn folders(&self) -> Result<Folders> {
        let shared = self.engine.shared_folders()?;
        // An unplugged disk is an everyday thing, and shows on its own row.
        let blocked = shared
            .iter()
            .filter(|folder| folder.state != FolderState::Unavailable)
            .find_map(doctor::trouble_with);
        self.set_trouble(Topic::Settings, blocked);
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

    fn add_folder(&self, path: String, access: Access, confirmed: bool) -> Result<Folder> {
        Ok(self.engine.add_folder(path.as_ref(), access, confirmed)?)
    }

    fn set_access(&self, path: String, access: Access) -> Result<()> {
        self.changing_access(self.engine.set_access(path.as_ref(), access))
    }

    fn remove_folder(&self, path: String, leftover: Option<Leftover>) -> Result<RemovedFolder> {
        self.changing_access(self.engine.remove_folder(path.as_ref(), leftover))
    }

    fn share_again(&self, folder: RemovedFolder) -> Result<()> {
        Ok(self.engine.share_again(&folder)?)
    }

    fn share_folder(&self, path: String, access: Access, confirmed: bool) -> Result<()> {
        self.changing_access(self.engine.share_folder(path.as_ref(), access, confirmed).map(drop))
    }

    fn unshare_folder(&self, path: String) -> Result<()> {
        self.changing_access(self.engine.unshare_folder(path.as_ref()))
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

    fn hidden_by(&self, rule_or_pattern: String) -> Result<Hidden> {
        Ok(self.engine.hidden_by(&rule_or_pattern)?)
    }

    fn assistants(&self) -> Result<Assistants> {
        let (mut known, shared) = (
            self.connections().known(),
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
        self.set_trouble(Topic::Assistants, broken.map(doctor::lost_connection));
        Ok(Assistants {
            known,
            by_hand: self.connections().by_hand(),
            refuses_newcomers: self.connections().admission().refuses_newcomers,
            snippet: self.registry.snippet(),
        })
    }

    fn connect(&self, id: String, hooks: Option<bool>) -> Result<()> {
        self.connections().connect(&id, hooks)
    }

    fn disconnect(&self, id: String) -> Result<()> {
        self.changing_access(self.connections().disconnect(&id))
    }

    fn let_in(&self, name: String, let_in: bool) -> Result<()> {
        self.changing_access(self.connections().let_in(&name, let_in))
    }

    fn disconnect_everything(&self) -> Result<()> {
        self.changing_access(self.connections().disconnect_everything())
    }

    fn check_setup(&self) -> Result<Vec<Check>> {
        let mut checks = doctor::check(&self.engine, &self.registry);
        checks.extend(self.endpoint.problem().map(|problem| doctor::finding("Other programs", Err(problem))));
        Ok(checks)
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
        export::to_csv(&self.engine, filter, &search, path.as_ref()).map_err(|error| {
            Problem::new(
                "ERR_FS_WRITE_FAILED",
                format!("{path} could not be saved: {error}. Choose another place."),
            )
        })
    }

    fn effects(&self, id: i64, search: String, offset: u32, limit: u32) -> Result<Effects> {
        Ok(self.engine.effects(id, &search, offset as usize, limit as usize)?)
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

    fn preview_undo(&self, id: Option<i64>, since: Option<i64>) -> Result<UndoPreview> {
        let target = id.map(UndoTarget::Entry).or(since.map(UndoTarget::Since));
        Ok(self.engine.preview_undo(target.unwrap_or(UndoTarget::Latest))?)
    }

    fn undo_loss(&self, days: u32, budget_bytes: u64) -> Result<UndoLoss> {
        Ok(self.engine.undo_loss(&Preferences {
            undo_days: days,
            undo_budget_bytes: budget_bytes,
            ..self.preferences()?
        })?)
    }

    fn repair_history(&self) -> Result<HistoryRepair> {
        Ok(self.engine.repair_history()?)
    }

    fn undo_space(&self) -> Result<UndoSpace> {
        stored(self.engine.history()?.undo_space())
    }

    fn free_undo_space(&self) -> Result<()> {
        Ok(self.engine.free_undo_space()?)
    }

    fn search(&self, query: String, options: Option<SearchOptions>) -> Result<SearchResults> {
        let mut search = Search { query, limit: 40, ..Search::default() };
        if let Some(SearchOptions { typing, kind, folder, after, before, limit }) = options {
            let [after, before] = [after, before].map(|time| jiff::Timestamp::from_millisecond(time?).ok());
            search =
                Search { is_typing: typing, kind, folder, after, before, limit: limit as usize, ..search };
        }
        let found = self.engine.search(&search, false)?;
        Ok(SearchResults {
            hits: found.hits.into_iter().map(|(hit, _)| hit).collect(),
            notes: found.notes,
            remarks: found.remarks as u32,
            files: found.files as u64,
            has_more: found.has_more,
            cut_short: found.cut_short,
        })
    }

    fn index_progress(&self) -> Result<IndexProgress> {
        Ok(self.engine.index_progress()?)
    }

    fn scan_reading(&self) -> Result<ScanReading> {
        Ok(self.engine.scan_reading()?)
    }

    fn turn_scans_on(&self, from: Option<String>) -> Result<()> {
        Ok(self.engine.turn_scans_on(from.as_deref().map(Path::new), &|_| ())?)
    }

    fn turn_scans_off(&self) -> Result<()> {
        Ok(self.engine.turn_scans_off()?)
    }

    fn cache(&self, search: String, order: CacheOrder, offset: u32, limit: u32) -> Result<CacheListing> {
        Ok(self.engine.readable_copies(&search, order, offset, limit)?)
    }

    fn cache_text(&self, key: String, offset: u64) -> Result<CacheText> {
        Ok(self.engine.cache_text(&key, offset)?)
    }

    fn cache_guide(&self, source: String, key: String) -> Result<CacheGuide> {
        Ok(self.engine.cache_guide(&source, &key)?)
    }

    fn forget_document(&self, source: String) -> Result<()> {
        stored(self.engine.cache()?.drop_sources(|known| known == source))
    }

    fn dismiss_locked(&self, path: String) -> Result<()> {
        stored(self.engine.cache()?.set_locked(&path, false))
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

    fn use_free_port(&self) -> Result<u16> {
        let preferences = self.preferences()?;
        let is_free = |port: &u16| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok();
        let port = (preferences.http_port..=u16::MAX).chain(1024..preferences.http_port).find(is_free);
        let http_port =
            port.ok_or_else(|| Problem::new("ERR_HTTP_ENDPOINT", "No port is free. Restart the computer."))?;
        self.set_preferences(Preferences { http_port, ..preferences })?;
        self.endpoint.try_again();
        Ok(http_port)
    }

    fn http_endpoint(&self, renew: bool) -> Result<HttpEndpoint> {
        let token = http::token(renew)?;
        if renew {
            self.endpoint.take_new_token();
        }
        Ok(HttpEndpoint { url: format!("http://127.0.0.1:{}/mcp", self.preferences()?.http_port), token })
    }
}
