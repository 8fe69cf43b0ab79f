//! The libraries and programs that Linux needs beyond Rust and Node. macOS and Windows bring their own web view.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::workspace::{Run, command};
use Sign::{File, Library, Overridable, Program};

/// A Debian package, and how to tell on any distribution that it is there.
pub struct Package(&'static str, Sign);

enum Sign {
    /// Known to `pkg-config`.
    Library(&'static str),
    /// On the `PATH`.
    Program(&'static str),
    /// On the `PATH`, unless a variable names another to use.
    Overridable {
        program: &'static str,
        variable: &'static str,
    },
    File(&'static str),
}

pub const TO_BUILD: &[Package] = &[
    Package("build-essential", Program("cc")),
    Package("pkg-config", Program("pkg-config")),
    Package("libwebkit2gtk-4.1-dev", Library("webkit2gtk-4.1")),
    Package("libayatana-appindicator3-dev", Library("ayatana-appindicator3-0.1")),
    Package("librsvg2-dev", Library("librsvg-2.0")),
    Package("libxdo-dev", File("/usr/include/xdo.h")),
];

pub const TO_TEST: &[Package] = &[
    Package(
        "chromium-headless-shell",
        Overridable { program: "chromium-headless-shell", variable: "CHROMIUM" },
    ),
    Package("webkit2gtk-driver", Program("WebKitWebDriver")),
    Package("xvfb", Program("xvfb-run")),
    Package("xauth", Program("xauth")),
    Package("dbus", Program("dbus-run-session")),
    Package("dbus-x11", Program("dbus-launch")),
    Package("gnome-keyring", Program("gnome-keyring-daemon")),
    Package("openbox", Program("openbox")),
    Package("xdotool", Program("xdotool")),
    Package("x11-utils", Program("xprop")),
    Package("procps", Program("pgrep")),
    Package("python3", Program("python3")),
];

#[cfg(target_os = "linux")]
pub const RIPGREP: &[Package] = &[Package("ripgrep", Program("rg"))];
#[cfg(target_os = "linux")]
pub const VALGRIND: &[Package] = &[Package("valgrind", Program("valgrind"))];
#[cfg(target_os = "linux")]
pub const FD: &[Package] = &[Package("fd-find", Program("fdfind"))];
#[cfg(target_os = "linux")]
pub const POPPLER: &[Package] = &[Package("poppler-utils", Program("pdftotext"))];

#[cfg(target_os = "linux")]
pub const QPDF: &[Package] = &[Package("qpdf", Program("qpdf"))];

pub const PYTHON_ENVIRONMENTS: &[Package] = &[Package("python3-venv", File("/usr/share/doc/python3-venv"))];

#[cfg(target_os = "linux")]
pub const TESSERACT: &[Package] = &[Package("tesseract-ocr", Program("tesseract"))];

pub const TO_CROSS: &[Package] = &[
    Package("build-essential", Program("cc")),
    Package("gcc-mingw-w64-x86-64", Program("x86_64-w64-mingw32-gcc")),
    Package("wine", Program("wine")),
    Package("wine64", Program("wine")),
];

/// Installs what is missing with `apt-get`, or names it where there is none.
pub fn install(groups: &[&[Package]]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let missing: Vec<_> = groups
        .iter()
        .copied()
        .flatten()
        .filter(|package| !package.1.is_present())
        .map(|package| package.0)
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    if !on_path("apt-get") {
        bail!("install your distribution's equivalents of these Debian packages, then try again: {names}");
    }
    eprintln!("These system packages are missing, and will now be installed with apt-get: {names}");
    apt_get()?.arg("update").run()?;
    apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(missing).run()
}

fn apt_get() -> Result<Command> {
    let is_root = command("id").arg("-u").read()?.trim() == "0";
    let mut apt_get = command(if is_root { "env" } else { "sudo" });
    apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    Ok(apt_get)
}

impl Sign {
    fn is_present(&self) -> bool {
        match self {
            Library(name) => {
                command("pkg-config").args(["--exists", name]).status().is_ok_and(|exit| exit.success())
            }
            Program(name) => on_path(name),
            Overridable { program, variable } => on_path(program) || env::var_os(variable).is_some(),
            File(path) => Path::new(path).exists(),
        }
    }
}

pub fn on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
