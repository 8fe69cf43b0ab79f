//! All that the window can ask of the shell.

use std::path::Path;

use porchlight_api::{Assistants, Problem, Request};
use serde_json::Value;
use tauri::{AppHandle, Manager, Window};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};
use tauri_plugin_opener::OpenerExt;

use crate::sidecar::{ask, internal};

/// Opening these shows them. Opening anything else might run it, and an assistant may have written it.
const SAFE_TO_OPEN: &str = "pdf docx doc xlsx xlsm xlsb xls ods odt odp pptx ppt rtf epub eml msg csv tsv txt md html htm jpg jpeg png gif webp heic";
const MACOS_PRIVACY_SETTINGS: &str =
    "x-apple.systempreferences:com.apple.preference.security?Privacy_FilesAndFolders";

#[tauri::command]
pub async fn request(app: AppHandle, request: Request) -> Result<Value, Problem> {
    let _page = app.state::<crate::window::Presence>().keep();
    ask(&app, request).await
}

#[tauri::command]
pub async fn pick_folders(window: Window) -> Result<Vec<String>, Problem> {
    pick(&window, "Choose folders to share", |dialog| dialog.blocking_pick_folders().unwrap_or_default())
        .await
}

#[tauri::command]
pub async fn pick_file(window: Window) -> Result<Option<String>, Problem> {
    Ok(pick(&window, "Choose a document", |dialog| Vec::from_iter(dialog.blocking_pick_file())).await?.pop())
}

#[tauri::command]
pub async fn pick_save_path(window: Window, name: String) -> Result<Option<String>, Problem> {
    Ok(pick(&window, "Save", move |dialog| Vec::from_iter(dialog.set_file_name(name).blocking_save_file()))
        .await?
        .pop())
}

async fn pick(
    window: &Window,
    title: &str,
    show: impl FnOnce(FileDialogBuilder<tauri::Wry>) -> Vec<FilePath> + Send + 'static,
) -> Result<Vec<String>, Problem> {
    let dialog = window.dialog().file().set_title(title).set_parent(window);
    let picked = tauri::async_runtime::spawn_blocking(move || show(dialog)).await.map_err(internal)?;
    picked
        .into_iter()
        .map(|path| Ok(path.into_path().map_err(internal)?.to_string_lossy().into_owned()))
        .collect()
}

#[tauri::command]
pub async fn reveal(app: AppHandle, path: String) -> Result<(), Problem> {
    app.opener().reveal_item_in_dir(&path).map_err(|_| cannot_open(&path))
}

#[tauri::command]
pub async fn open_original(app: AppHandle, path: String) -> Result<(), Problem> {
    let extension = Path::new(&path).extension().unwrap_or_default();
    if path.starts_with("https://") || path.starts_with("http://") {
        open_url(&app, &path)
    } else if SAFE_TO_OPEN.split(' ').any(|safe| extension.eq_ignore_ascii_case(safe)) {
        app.opener().open_path(&path, None::<&str>).map_err(|_| cannot_open(&path))
    } else {
        reveal(app, path).await
    }
}

#[tauri::command]
pub async fn open_homepage(app: AppHandle, id: String) -> Result<(), Problem> {
    let assistants: Assistants = ask(&app, Request::Assistants {}).await?;
    assistants
        .known
        .iter()
        .filter(|assistant| assistant.id == id)
        .try_for_each(|assistant| open_url(&app, &assistant.homepage))
}

#[tauri::command]
pub async fn open_privacy_settings(app: AppHandle) -> Result<(), Problem> {
    open_url(&app, MACOS_PRIVACY_SETTINGS)
}

#[tauri::command]
pub async fn start_at_login(app: AppHandle) -> Result<bool, Problem> {
    app.autolaunch().is_enabled().map_err(internal)
}

#[tauri::command]
pub async fn set_start_at_login(app: AppHandle, enabled: bool) -> Result<(), Problem> {
    if enabled && crate::installing::passing_bundle().is_some() {
        tauri::async_runtime::spawn(crate::installing::offer_to_move(app));
        return Err(Problem::new(
            "ERR_OPERATION_FAILED",
            "Move Porchlight to Applications first, then turn this on.",
        ));
    }
    let changed = if enabled { app.autolaunch().enable() } else { app.autolaunch().disable() };
    let message = "That could not be changed. Change it in your system's settings for login items.";
    changed.map_err(|_| Problem::new("ERR_OPERATION_FAILED", message))
}

#[tauri::command]
pub fn can_update(app: AppHandle) -> bool {
    crate::updates::has_key(&app)
}

fn open_url(app: &AppHandle, url: &str) -> Result<(), Problem> {
    app.opener().open_url(url, None::<&str>).map_err(|_| cannot_open(url))
}

fn cannot_open(what: &str) -> Problem {
    let message = format!("{what} could not be opened. It may have been moved or deleted.");
    Problem::new("ERR_OPERATION_FAILED", message)
}
