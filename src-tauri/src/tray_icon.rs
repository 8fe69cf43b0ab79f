//! What the tray icon says at a glance.

use porchlight_api::Status;
use tauri::AppHandle;
use tauri::image::Image;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Ready,
    Working,
    Paused,
    NeedsAttention,
}

impl Mood {
    /// `None` while the sidecar does not answer.
    pub fn of(status: Option<&Status>) -> Self {
        match status {
            Some(status) if status.attention.is_some() || !status.approvals.is_empty() => {
                Self::NeedsAttention
            }
            Some(status) if status.paused => Self::Paused,
            Some(status) if !status.work.is_empty() => Self::Working,
            Some(_) => Self::Ready,
            None => Self::NeedsAttention,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Ready => "Porchlight is ready",
            Self::Working => "Porchlight is working",
            Self::Paused => "Porchlight is paused",
            Self::NeedsAttention => "Porchlight needs attention",
        }
    }

    pub fn icon(self, on_dark_bar: bool) -> Image<'static> {
        use tauri::include_image;
        match (self, on_dark_bar) {
            (Self::Ready, false) => include_image!("icons/tray/ready-dark.png"),
            (Self::Ready, true) => include_image!("icons/tray/ready-light.png"),
            (Self::Working, false) => include_image!("icons/tray/working-dark.png"),
            (Self::Working, true) => include_image!("icons/tray/working-light.png"),
            (Self::Paused, false) => include_image!("icons/tray/paused-dark.png"),
            (Self::Paused, true) => include_image!("icons/tray/paused-light.png"),
            (Self::NeedsAttention, false) => include_image!("icons/tray/attention-dark.png"),
            (Self::NeedsAttention, true) => include_image!("icons/tray/attention-light.png"),
        }
    }
}

/// macOS recolours a template icon itself.
#[cfg(target_os = "macos")]
pub fn is_bar_dark(_: &AppHandle) -> bool {
    false
}

/// The taskbar has a theme of its own, apart from that of apps.
#[cfg(windows)]
pub fn is_bar_dark(_: &AppHandle) -> bool {
    let theme =
        windows_registry::CURRENT_USER.open(r"Software\Microsoft\Windows\CurrentVersion\Themes\Personalize");
    !matches!(theme.and_then(|theme| theme.get_u32("SystemUsesLightTheme")), Ok(1))
}

/// KDE's panel follows the theme, which KDE also writes into GTK's settings. Most others are dark in any theme.
#[cfg(target_os = "linux")]
#[expect(clippy::disallowed_methods, reason = "it is the desktop's own file")]
pub fn is_bar_dark(app: &AppHandle) -> bool {
    let is_kde = std::env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("KDE"));
    let settings = || {
        std::fs::read_to_string(tauri::Manager::path(app).config_dir().ok()?.join("gtk-3.0/settings.ini"))
            .ok()
    };
    !is_kde || settings().is_some_and(|settings| settings.contains("prefer-dark-theme=true"))
}
