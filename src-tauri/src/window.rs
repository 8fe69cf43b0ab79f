//! The one window. It exists only while it is open, since a web view is most of the app's weight.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tauri::plugin::{Builder, TauriPlugin};
use tauri::{AppHandle, LogicalSize, Manager, WebviewWindow, WebviewWindowBuilder, Wry};
use tokio::sync::Mutex;

/// A closed page may still have changes to send, one after another. It goes once it has been quiet for two of these.
const MOMENT: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Presence {
    is_wanted: AtomicBool,
    /// Held while the window is made or destroyed. That of the last one.
    size: Mutex<Option<LogicalSize<f64>>>,
    requests: Arc<()>,
}

impl Presence {
    /// The page is kept for as long as this is.
    pub fn keep(&self) -> Arc<()> {
        self.requests.clone()
    }
}

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window("main")
}

pub fn show(app: &AppHandle) {
    open(app, true);
}

/// Without asking for the keyboard, so that a key meant for another app answers no question here.
pub fn show_behind(app: &AppHandle) {
    open(app, false);
}

fn open(app: &AppHandle, takes_focus: bool) {
    app.state::<Presence>().is_wanted.store(true, Ordering::SeqCst);
    #[cfg(target_os = "macos")]
    let _ = app.set_activation_policy(tauri::ActivationPolicy::Regular);
    let app = app.clone();
    // On Windows, making a web view inside an event handler deadlocks.
    tauri::async_runtime::spawn(async move {
        if let Err(error) = bring_up(&app, takes_focus).await {
            crate::dialogs::notify(&app, "Porchlight's window could not be opened", &error.to_string());
        }
    });
}

async fn bring_up(app: &AppHandle, takes_focus: bool) -> tauri::Result<()> {
    let presence = app.state::<Presence>();
    let size = presence.size.lock().await;
    let make = || {
        let mut builder =
            WebviewWindowBuilder::from_config(app, &app.config().app.windows[0])?.focused(takes_focus);
        if let Some(size) = *size {
            builder = builder.inner_size(size.width, size.height);
        }
        builder.build()
    };
    let window = get(app).map_or_else(make, Ok)?;
    window.show()?;
    window.unminimize()?;
    if takes_focus { window.set_focus() } else { Ok(()) }
}

pub fn close(app: &AppHandle) {
    app.state::<Presence>().is_wanted.store(false, Ordering::SeqCst);
    // Leaves the Dock too, as menu bar apps do.
    #[cfg(target_os = "macos")]
    let _ = app.set_activation_policy(tauri::ActivationPolicy::Accessory);
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        if let Some(window) = get(&app) {
            take_down(window).await?;
        }
        #[cfg(target_os = "linux")]
        {
            tokio::time::sleep(4 * MOMENT).await;
            let presence = app.state::<Presence>();
            let _none_is_made = presence.size.lock().await;
            get(&app).is_none().then(crate::shedding::shed);
        }
        tauri::Result::Ok(())
    });
}

async fn take_down(window: WebviewWindow) -> tauri::Result<()> {
    let (app, scale) = (window.app_handle(), window.scale_factor()?);
    let presence = app.state::<Presence>();
    let last_size = window.inner_size()?.to_logical(scale);
    window.hide()?;
    let mut quiet_moments = 0;
    while quiet_moments < 2 {
        tokio::time::sleep(MOMENT).await;
        quiet_moments = if Arc::strong_count(&presence.requests) == 1 { quiet_moments + 1 } else { 0 };
    }
    let mut size = presence.size.lock().await;
    if presence.is_wanted.load(Ordering::SeqCst) {
        return window.show();
    }
    *size = Some(last_size);
    window.destroy()?;
    // The next one cannot have its label until then.
    while get(app).is_some() {
        tokio::time::sleep(MOMENT / 10).await;
    }
    Ok(())
}

/// A content security policy does not stop a page from being navigated away.
pub fn stay_on_own_pages() -> TauriPlugin<Wry> {
    Builder::new("own-pages")
        .on_navigation(|_, url| {
            matches!(url.scheme(), "tauri" | "about") || url.host_str() == Some("tauri.localhost")
        })
        .build()
}
