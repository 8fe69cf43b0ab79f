//! The tray: how things stand, what happened last, and the few things worth doing without the window.

use std::time::Duration;

use porchlight_api::{
    Activity, ActivityFilter, ActivityKind, Problem, Request, Status, UndoReport, UndoState,
};
use tauri::menu::{Menu, MenuBuilder, MenuItemBuilder};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_dialog::MessageDialogButtons;
use tokio::sync::Notify;

use crate::sidecar::ask;
use crate::tray_icon::{Mood, is_bar_dark};
use crate::{dialogs, window};

/// Replacing the menu closes it, so it is not done more often than a person can read it.
const BETWEEN_REDRAWS: Duration = Duration::from_millis(500);
const RECENT_ENTRIES: u32 = 5;
const LONGEST_LABEL: usize = 60;

#[derive(Default)]
pub struct Tray {
    out_of_date: Notify,
}

/// All that the tray shows.
#[derive(PartialEq)]
struct View {
    mood: Mood,
    on_dark_bar: bool,
    paused: bool,
    recent: Vec<String>,
    /// The change that "Undo last change" takes back. It is fixed when the menu is drawn, so that a
    /// change made since is not undone in its place.
    last_change: Option<Activity>,
}

pub fn start(app: &AppHandle) -> tauri::Result<()> {
    let view = View {
        mood: Mood::Ready,
        on_dark_bar: is_bar_dark(app),
        paused: false,
        recent: Vec::new(),
        last_change: None,
    };
    let tray = TrayIconBuilder::new()
        .icon_templated(view.mood.icon(view.on_dark_bar))
        .menu(&view.menu(app)?)
        .on_menu_event(|app, event| {
            let app = app.clone();
            tauri::async_runtime::spawn(async move {
                if let Err(problem) = choose(&app, event.id.as_ref()).await {
                    dialogs::notify(&app, "That did not work", &problem.message);
                }
            });
        });
    tauri::async_runtime::spawn(keep_current(app.clone(), tray.tooltip(view.mood.words()).build(app)?, view));
    Ok(())
}

pub fn refresh(app: &AppHandle) {
    app.state::<Tray>().out_of_date.notify_one();
}

async fn keep_current(app: AppHandle, tray: TrayIcon, mut shown: View) {
    let mut announced = Vec::new();
    loop {
        app.state::<Tray>().out_of_date.notified().await;
        let status: Option<Status> = ask(&app, Request::Status {}).await.ok();
        let approvals = status.as_ref().map(|status| status.approvals.clone()).unwrap_or_default();
        for approval in approvals.iter().filter(|approval| !announced.contains(*approval)) {
            dialogs::notify(
                &app,
                &format!("{} wants to {}", approval.actor, approval.summary),
                "Allow or deny it in Porchlight. No answer means no.",
            );
            window::show_behind(&app);
        }
        announced = approvals;
        let view = View::of(&app, status).await;
        if view != shown && view.draw(&app, &tray, &shown).is_ok() {
            shown = view;
        }
        tokio::time::sleep(BETWEEN_REDRAWS).await;
    }
}

impl View {
    async fn of(app: &AppHandle, status: Option<Status>) -> Self {
        let entries = async |filter, limit| {
            ask::<Vec<Activity>>(
                app,
                Request::Activity { filter, search: String::new(), before: None, limit },
            )
            .await
            .unwrap_or_default()
        };
        let stands =
            |entry: &Activity| entry.undo == UndoState::Available && entry.kind != ActivityKind::Undo;
        Self {
            mood: Mood::of(status.as_ref()),
            on_dark_bar: is_bar_dark(app),
            paused: status.is_some_and(|status| status.paused),
            recent: entries(ActivityFilter::All, RECENT_ENTRIES)
                .await
                .iter()
                .map(Activity::sentence)
                .collect(),
            last_change: entries(ActivityFilter::Changes, 100).await.into_iter().find(stands),
        }
    }

    fn draw(&self, app: &AppHandle, tray: &TrayIcon, before: &Self) -> tauri::Result<()> {
        if (self.mood, self.on_dark_bar) != (before.mood, before.on_dark_bar) {
            tray.set_icon_templated(Some(self.mood.icon(self.on_dark_bar)))?;
            tray.set_tooltip(Some(self.mood.words()))?;
        }
        tray.set_menu(Some(self.menu(app)?))
    }

    fn menu(&self, app: &AppHandle) -> tauri::Result<Menu<Wry>> {
        let item = |id: &str, text: &str, enabled| {
            MenuItemBuilder::with_id(id, label(text)).enabled(enabled).build(app)
        };
        let mut menu = MenuBuilder::new(app).item(&item("state", self.mood.words(), false)?).separator();
        for (index, sentence) in self.recent.iter().enumerate() {
            menu = menu.item(&item(&format!("open:{index}"), sentence, true)?);
        }
        if self.recent.is_empty() {
            menu = menu.item(&item("nothing", "No activity yet", false)?);
        }
        let undo = match &self.last_change {
            Some(change) => {
                item(&format!("undo:{}", change.id), &format!("Undo last change ({})", change.summary), true)
            }
            None => item("undo", "Undo last change", false),
        };
        let (id, text) = if self.paused { ("resume", "Resume") } else { ("pause", "Pause") };
        menu.separator()
            .text(id, text)
            .item(&undo?)
            .separator()
            .text("open", "Open Porchlight")
            .text("quit", "Quit…")
            .build()
    }
}

/// A file's name as a menu shows it: on one line, and with no `&` taken for a keyboard mark.
fn label(text: &str) -> String {
    let short: String =
        text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(LONGEST_LABEL).collect();
    format!("{}{}", short.replace('&', "&&"), if text.chars().count() > LONGEST_LABEL { "…" } else { "" })
}

async fn choose(app: &AppHandle, id: &str) -> Result<(), Problem> {
    match id.split_once(':').unwrap_or((id, "")) {
        ("open", _) => window::show(app),
        ("pause" | "resume", _) => ask(app, Request::SetPaused { paused: id == "pause" }).await?,
        ("undo", entry) => {
            let report: UndoReport = ask(app, Request::Undo { id: entry.parse().ok() }).await?;
            let (title, text) = match (report.restored, report.conflicts.first()) {
                (0, None) => ("Nothing was put back", "No file had to change."),
                (0, Some(conflict)) => ("Nothing was put back", conflict.as_str()),
                (_, None) => ("Undone", "It is back as it was."),
                (_, Some(conflict)) => ("Some things had changed since", conflict.as_str()),
            };
            dialogs::notify(app, title, text);
        }
        ("quit", _) => quit(app).await?,
        _ => {}
    }
    Ok(())
}

async fn quit(app: &AppHandle) -> Result<(), Problem> {
    const PAUSE_AND_QUIT: &str = "Pause and quit";
    const QUIT: &str = "Quit";
    let message = "Your assistants keep their access to your shared folders while Porchlight is closed. What they do is still recorded, and can be undone.\n\nTo stop them until you come back, pause first.";
    let buttons =
        MessageDialogButtons::YesNoCancelCustom(QUIT.into(), PAUSE_AND_QUIT.into(), "Cancel".into());
    match dialogs::choose(app, "Quit Porchlight?", message, buttons).await.as_deref() {
        Some(PAUSE_AND_QUIT) => ask(app, Request::SetPaused { paused: true }).await?,
        Some(QUIT) => {}
        _ => return Ok(()),
    }
    app.exit(0);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn a_file_name_stays_text_in_a_menu() {
        assert_eq!(label("Claude read R&D\nplan.txt"), "Claude read R&&D plan.txt");
        assert_eq!(label(&"é".repeat(61)), format!("{}…", "é".repeat(60)));
    }
}
