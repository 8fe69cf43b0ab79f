//! How building the sidecar and the installer differs between systems.

use std::env::consts::{ARCH, EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{VERSION, copy};
use crate::workspace::{self, Run, cargo, command};

const UNIVERSAL: &str = "universal-apple-darwin";

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    MacOs,
    Windows,
    Linux,
}

pub struct Installer {
    /// As Tauri's bundler and updater call it.
    pub kind: &'static str,
    pub extension: &'static str,
}

impl Installer {
    pub fn find(&self, bundles: &Path) -> Result<PathBuf> {
        let mut files = fs::read_dir(bundles.join(self.kind))?.flatten().map(|entry| entry.path());
        files
            .find(|file| file.extension().is_some_and(|extension| extension == self.extension))
            .with_context(|| format!("Tauri left no .{} in {}", self.extension, bundles.display()))
    }
}

impl Platform {
    pub fn current() -> Self {
        match std::env::consts::OS {
            "macos" => Self::MacOs,
            "windows" => Self::Windows,
            _ => Self::Linux,
        }
    }

    pub fn architectures(self) -> &'static [&'static str] {
        if self == Self::MacOs { &["aarch64", "x86_64"] } else { &[ARCH] }
    }

    pub fn targets(self) -> Vec<String> {
        let system = match self {
            Self::MacOs => "apple-darwin",
            Self::Windows => "pc-windows-msvc",
            Self::Linux => "unknown-linux-gnu",
        };
        self.architectures().iter().map(|architecture| format!("{architecture}-{system}")).collect()
    }

    pub fn installers(self) -> &'static [Installer] {
        match self {
            Self::MacOs => &[Installer { kind: "dmg", extension: "dmg" }],
            // The `.msi` is for administrators. The other installs for one user, and needs none.
            Self::Windows => {
                &[Installer { kind: "msi", extension: "msi" }, Installer { kind: "nsis", extension: "exe" }]
            }
            Self::Linux => &[Installer { kind: "deb", extension: "deb" }],
        }
    }

    /// The name under which a file is released.
    pub fn file_name(self, extension: &str) -> String {
        match self {
            Self::MacOs => format!("Porchlight-{VERSION}-macos.{extension}"),
            Self::Windows => format!("Porchlight-{VERSION}-windows-{ARCH}.{extension}"),
            Self::Linux => format!("Porchlight-{VERSION}-linux-{ARCH}.{extension}"),
        }
    }

    pub fn tauri_arguments(self) -> Vec<&'static str> {
        match self {
            // Without `app`, Tauri deletes the app once it is in the disk image, and makes no update.
            Self::MacOs => vec!["--target", UNIVERSAL, "--bundles", "app,dmg"],
            _ => self.installers().iter().flat_map(|installer| ["--bundles", installer.kind]).collect(),
        }
    }

    /// Where Tauri puts what it bundles.
    pub fn bundles(self) -> PathBuf {
        release_folder(if self == Self::MacOs { UNIVERSAL } else { "" }).join("bundle")
    }

    /// Builds the server, and puts it where `externalBin` names it.
    pub fn build_sidecar(self) -> Result<PathBuf> {
        let targets = self.targets();
        if self == Self::MacOs {
            command("rustup").args(["target", "add"]).args(&targets).run()?;
        }
        for target in &targets {
            let mut build = cargo("build");
            build.args(["--release", "--locked", "--package", "porchlight"]);
            let folder = self.adapt(&mut build, target)?;
            build.run()?;
            copy(&folder.join(format!("porchlight{EXE_SUFFIX}")), &sidecar(target))?;
        }
        if self != Self::MacOs {
            return Ok(sidecar(&targets[0]));
        }
        let halves = targets.iter().map(|target| sidecar(target));
        command("lipo").arg("-create").args(halves).arg("-output").arg(sidecar(UNIVERSAL)).run()?;
        Ok(sidecar(UNIVERSAL))
    }

    /// Makes the server run wherever the app does, and returns the folder it will be built in.
    fn adapt(self, build: &mut Command, target: &str) -> Result<PathBuf> {
        match self {
            Self::MacOs => build.env("MACOSX_DEPLOYMENT_TARGET", oldest_macos()?),
            // A new Windows has no Visual C++ runtime, and assistants start a copy that has no DLL beside it.
            Self::Windows => build.env("RUSTFLAGS", "-C target-feature=+crt-static"),
            Self::Linux => return Ok(release_folder("")),
        };
        build.args(["--target", target]);
        Ok(release_folder(target))
    }

    /// Tauri signs the sidecar in place on Windows, and its copy in the app on macOS.
    pub fn signed_server(self, sidecar: PathBuf) -> PathBuf {
        match self {
            Self::MacOs => self.bundles().join("macos/Porchlight.app/Contents/MacOS/porchlight"),
            _ => sidecar,
        }
    }
}

fn release_folder(target: &str) -> PathBuf {
    workspace::target().join(target).join("release")
}

fn sidecar(target: &str) -> PathBuf {
    workspace::root().join(format!("src-tauri/binaries/porchlight-{target}{EXE_SUFFIX}"))
}

fn oldest_macos() -> Result<String> {
    let config = workspace::read_json("tauri.conf.json")?;
    let version = config["bundle"]["macOS"]["minimumSystemVersion"].as_str();
    Ok(version.context("tauri.conf.json gives no minimumSystemVersion")?.to_owned())
}
