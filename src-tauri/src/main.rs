//! The desktop shell: it keeps the sidecar running, draws the tray, opens native dialogs, and passes
//! the window's requests on. It decides nothing about files.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod dialogs;
mod installing;
#[cfg(target_os = "linux")]
mod shedding;
mod sidecar;
mod tray;
mod tray_icon;
mod updates;
mod window;

use tauri::{Manager, RunEvent, WindowEvent};

/// Given when the app starts at login.
const IN_THE_TRAY: &str = "--in-the-tray";

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, _, _| window::show(app)))
        .plugin(tauri_plugin_autostart::Builder::new().arg(IN_THE_TRAY).build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .plugin(tauri_plugin_shell::init())
        .plugin(window::stay_on_own_pages())
        .manage(sidecar::Sidecar::default())
        .manage(tray::Tray::default())
        .manage(window::Presence::default())
        .invoke_handler(tauri::generate_handler![
            commands::request,
            commands::pick_folders,
            commands::pick_file,
            commands::pick_save_path,
            commands::reveal,
            commands::open_original,
            commands::open_homepage,
            commands::open_privacy_settings,
            commands::start_at_login,
            commands::set_start_at_login,
            commands::can_update,
        ])
        .on_window_event(|window, event| match event {
            WindowEvent::CloseRequested { api, .. } => {
                api.prevent_close();
                window::close(window.app_handle());
            }
            WindowEvent::ThemeChanged(_) => tray::refresh(window.app_handle()),
            _ => {}
        })
        .setup(|app| {
            let app = app.handle();
            tray::start(app)?;
            tauri::async_runtime::spawn(sidecar::supervise(app.clone()));
            updates::start(app)?;
            tauri::async_runtime::spawn(installing::offer_to_move(app.clone()));
            if std::env::args().any(|argument| argument == IN_THE_TRAY) {
                window::close(app)
            } else {
                window::show(app)
            }
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|_app, event| match event {
        // The last window has gone. Only Quit gives a code.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(_app),
        _ => {}
    });
    Ok(())
}
