//! On macOS, people often open the app in its disk image or in Downloads, where it has no lasting path.
#![expect(clippy::disallowed_methods, reason = "it looks at the app itself, not at a person's files")]

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tauri::AppHandle;
use tauri_plugin_dialog::MessageDialogButtons;

use crate::dialogs;

const APPLICATIONS: &str = "/Applications";
const MOVE: &str = "Move to Applications";

/// The app's bundle, if its path will be gone after a restart.
pub fn passing_bundle() -> Option<PathBuf> {
    passing_bundle_of(&std::env::current_exe().ok()?, std::env::consts::OS).map(Path::to_owned)
}

/// macOS runs a downloaded app that Finder has not moved from a random, "translocated" path.
fn passing_bundle_of<'a>(program: &'a Path, system: &str) -> Option<&'a Path> {
    let bundle = program.ancestors().find(|folder| folder.extension().is_some_and(|end| end == "app"))?;
    let is_translocated = bundle.iter().any(|name| name == "AppTranslocation");
    let is_in_disk_image = bundle.ancestors().nth(2) == Some(Path::new("/Volumes"));
    (system == "macos" && (is_translocated || is_in_disk_image)).then_some(bundle)
}

pub async fn offer_to_move(app: AppHandle) {
    let Some(bundle) = passing_bundle() else { return };
    let buttons = MessageDialogButtons::OkCancelCustom(MOVE.into(), "Not now".into());
    let message = "From where it is now, Porchlight cannot start at login or update itself.";
    if dialogs::choose(&app, "Move Porchlight to Applications?", message, buttons).await.as_deref()
        != Some(MOVE)
    {
        return;
    }
    match tauri::async_runtime::spawn_blocking(move || install(&bundle)).await {
        Ok(Ok(())) => app.exit(0),
        _ => {
            let message = "Applications has a Porchlight already, or you may not add to it. Quit Porchlight, then drag it there in Finder.";
            dialogs::choose(&app, "Porchlight was not moved", message, MessageDialogButtons::Ok).await;
        }
    }
}

/// Copies the app, replacing nothing, and has the copy opened once this one has ended.
fn install(bundle: &Path) -> io::Result<()> {
    const OPEN_AFTER: &str = r#"while kill -0 "$1" 2>/dev/null; do sleep 0.2; done; /usr/bin/open "$2""#;
    let installed = Path::new(APPLICATIONS).join(bundle.file_name().unwrap_or_default());
    std::fs::create_dir(&installed)?;
    // With its quarantine mark, which the person has answered already, the copy would be translocated again.
    let copied = Command::new("/usr/bin/ditto").arg("--noqtn").args([bundle, &installed]).status();
    if !copied.is_ok_and(|status| status.success()) {
        return std::fs::remove_dir_all(&installed).and(Err(io::Error::other("it could not be copied")));
    }
    let own_id = std::process::id().to_string();
    Command::new("/bin/sh").args(["-c", OPEN_AFTER, "sh", &own_id]).arg(installed).spawn().map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_disk_image_and_a_translocated_path_are_passing() {
        let is_passing = |folder: &str, system| {
            passing_bundle_of(&Path::new(folder).join("Porchlight.app/Contents/MacOS/porchlight-app"), system)
                .is_some()
        };
        assert!(is_passing("/Volumes/Porchlight 1", "macos"));
        assert!(is_passing("/private/var/folders/x/T/AppTranslocation/6F2A/d", "macos"));
        assert!(!is_passing("/Applications", "macos") && !is_passing("/Volumes/Work/Applications", "macos"));
        assert!(!is_passing("/Volumes/Porchlight", "linux"));
    }
}
