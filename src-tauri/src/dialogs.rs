//! Native questions and notifications, for when the window may be closed.

use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogResult};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::oneshot;

/// The label of the button that the person chose.
pub async fn choose(
    app: &AppHandle,
    title: &str,
    message: &str,
    buttons: MessageDialogButtons,
) -> Option<String> {
    let (sender, answer) = oneshot::channel();
    app.dialog()
        .message(message)
        .title(title)
        .buttons(buttons)
        .show_with_result(|result| drop(sender.send(result)));
    if let Ok(MessageDialogResult::Custom(label)) = answer.await { Some(label) } else { None }
}

pub fn notify(app: &AppHandle, title: &str, body: &str) {
    // Linux desktops read a notification's body as markup, and it holds file names.
    let body = if cfg!(target_os = "linux") {
        body.replace('&', "&amp;").replace('<', "&lt;")
    } else {
        body.to_owned()
    };
    let _ = app.notification().builder().title(title).body(body).show();
}
