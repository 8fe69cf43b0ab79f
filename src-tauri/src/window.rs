//! The one window, which is hidden and never closed.

use tauri::plugin::{Builder, TauriPlugin};
use tauri::{AppHandle, Manager, WebviewWindow, Wry};

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window("main")
}

pub fn show(app: &AppHandle) {
    show_behind(app);
    let _ = get(app).map(|window| window.set_focus());
}

/// Without asking for the keyboard, so that a key meant for another app answers no question here.
pub fn show_behind(app: &AppHandle) {
    #[cfg(target_os = "macos")]
    let _ = app.set_activation_policy(tauri::ActivationPolicy::Regular);
    let _ = get(app).map(|window| window.show().and_then(|()| window.unminimize()));
}

pub fn hide(app: &AppHandle) {
    let _ = get(app).map(|window| window.hide());
    // Leaves the Dock too, as menu bar apps do.
    #[cfg(target_os = "macos")]
    let _ = app.set_activation_policy(tauri::ActivationPolicy::Accessory);
}

/// A content security policy does not stop a page from being navigated away.
pub fn stay_on_own_pages() -> TauriPlugin<Wry> {
    Builder::new("own-pages")
        .on_navigation(|_, url| {
            matches!(url.scheme(), "tauri" | "about") || url.host_str() == Some("tauri.localhost")
        })
        .build()
}
