//! Tauri's signed updater. It is off unless the build was given a key and the person leaves it on.

use std::time::Duration;

use porchlight_api::{Preferences, Request};
use tauri::AppHandle;
use tauri_plugin_dialog::MessageDialogButtons;
use tauri_plugin_updater::UpdaterExt;

use crate::dialogs;
use crate::sidecar::ask;

/// Long enough for somebody on their first run to turn it off first.
const BEFORE_FIRST_CHECK: Duration = Duration::from_secs(15 * 60);
const BETWEEN_CHECKS: Duration = Duration::from_secs(24 * 60 * 60);

pub fn has_key(app: &AppHandle) -> bool {
    app.config()
        .plugins
        .0
        .get("updater")
        .and_then(|updater| updater["pubkey"].as_str())
        .is_some_and(|key| !key.is_empty())
}

pub fn start(app: &AppHandle) -> tauri::Result<()> {
    if !has_key(app) {
        return Ok(());
    }
    app.plugin(tauri_plugin_updater::Builder::new().build())?;
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        tokio::time::sleep(BEFORE_FIRST_CHECK).await;
        loop {
            if ask(&app, Request::Preferences {})
                .await
                .is_ok_and(|preferences: Preferences| preferences.check_for_updates)
            {
                offer_update(&app).await;
            }
            tokio::time::sleep(BETWEEN_CHECKS).await;
        }
    });
    Ok(())
}

async fn offer_update(app: &AppHandle) {
    const INSTALL: &str = "Install and restart";
    // Being offline is nothing to tell anybody about.
    let Ok(Some(update)) = async { app.updater()?.check().await }.await else { return };
    let message = format!(
        "Porchlight {} is available. Your assistants stay connected while it is installed.",
        update.version
    );
    let buttons = MessageDialogButtons::OkCancelCustom(INSTALL.into(), "Later".into());
    if dialogs::choose(app, "Update Porchlight?", &message, buttons).await.as_deref() == Some(INSTALL) {
        match update.download_and_install(|_, _| (), || ()).await {
            Ok(()) => app.restart(),
            Err(error) => dialogs::notify(
                app,
                "Porchlight was not updated",
                &format!("{error}. It will try again tomorrow."),
            ),
        }
    }
}
