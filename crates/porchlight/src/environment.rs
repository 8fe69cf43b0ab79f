//! What the environment and the command line say about folders, limits and tools.

use std::env;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use porchlight_api::Access;
use porchlight_engine::{GivenFolder, Limits, Scope, names, real_path};
use porchlight_tools::{Options, Toolset};

use crate::cli::Mcp;

/// An unset or unparsable variable is `None`.
pub fn variable<T: FromStr>(name: &str) -> Option<T> {
    env::var(name).ok().filter(|text| !text.trim().is_empty())?.trim().parse().ok()
}

pub fn limits() -> Limits {
    let default = Limits::default();
    let positive = |name, default| variable(name).filter(|&number: &u64| number > 0).unwrap_or(default);
    Limits {
        reply_bytes: variable("PORCHLIGHT_REPLY_BYTES")
            .map_or(default.reply_bytes, |bytes: usize| bytes.clamp(2000, 1 << 30)),
        payload_bytes: positive("CONDUIT_MAX_PAYLOAD_SIZE_BYTES", default.payload_bytes),
        read_bytes: positive("CONDUIT_MAX_FILE_READ_BYTES", default.read_bytes),
        find_bytes: positive("CONDUIT_MAX_FILE_READ_BYTES_FIND", default.find_bytes),
        download_bytes: positive(
            "CONDUIT_MAX_URL_DOWNLOAD_SIZE_BYTES",
            positive("CONDUIT_MAX_URL_DOWNLOAD_BYTES", default.download_bytes),
        ),
        http_timeout_ms: positive("CONDUIT_HTTP_TIMEOUT_MS", default.http_timeout_ms),
        image_threshold_bytes: variable("CONDUIT_IMAGE_COMPRESSION_THRESHOLD_BYTES")
            .unwrap_or(default.image_threshold_bytes),
        image_quality: variable("CONDUIT_IMAGE_COMPRESSION_QUALITY")
            .filter(|quality| (1..=100).contains(quality))
            .unwrap_or(default.image_quality),
        depth: variable("CONDUIT_MAX_RECURSIVE_DEPTH").unwrap_or(default.depth),
        size_timeout_ms: variable("CONDUIT_RECURSIVE_SIZE_TIMEOUT_MS").unwrap_or(default.size_timeout_ms),
        checksum: variable("CONDUIT_DEFAULT_CHECKSUM_ALGORITHM").unwrap_or(default.checksum),
        extract_bytes: variable("PORCHLIGHT_MAX_EXTRACT_BYTES"),
    }
}

pub fn options(home: &Path) -> Options {
    let mdify_cache_dir =
        variable::<String>("MDIFY_CACHE_DIR").and_then(|folder| absolute(&folder, home).ok());
    Options {
        started: porchlight_store::now(),
        chat_server_url: variable("CHAT_SERVER_URL"),
        mdify_cache_dir,
    }
}

/// Which folders a server may use: the first of these that applies.
pub fn scope(arguments: &Mcp, home: &Path) -> Result<Scope> {
    if arguments.client.is_some() {
        if !(arguments.folders.is_empty() && arguments.read_only.is_empty()) {
            eprintln!("warning: With --client, only the folders saved in Porchlight are shared.");
        }
        return Ok(Scope::Saved);
    }
    if let Some(given) = given_folders(arguments, home)? {
        return Ok(Scope::Given(given));
    }
    let fallback = if arguments.tools.contains(&Toolset::Conduit) {
        vec![home.to_owned(), env::temp_dir()]
    } else {
        // Clients start servers in `/` or the home folder without anybody having chosen to share it.
        let is_chosen = |folder: &PathBuf| {
            folder.parent().is_some() && !real_path(home).is_ok_and(|home| home.starts_with(folder))
        };
        env::current_dir().and_then(|folder| real_path(&folder)).into_iter().filter(is_chosen).collect()
    };
    Ok(Scope::SavedOr(
        fallback
            .into_iter()
            .filter(|path| path.is_absolute())
            .map(|path| GivenFolder { path, access: Access::ReadWrite })
            .collect(),
    ))
}

/// By argument, or else by variable. A variable that is set but empty shares nothing.
pub fn given_folders(arguments: &Mcp, home: &Path) -> Result<Option<Vec<GivenFolder>>> {
    let mut writable = arguments.folders.clone();
    if writable.is_empty() && arguments.read_only.is_empty() {
        let Some(list) = env::var_os("CONDUIT_ALLOWED_PATHS").or_else(|| env::var_os("FILEPORT_ROOTS"))
        else {
            return Ok(None);
        };
        writable = env::split_paths(&list).map(|path| path.to_string_lossy().trim().to_owned()).collect();
    }
    let folders = writable
        .iter()
        .map(|path| (path, Access::ReadWrite))
        .chain(arguments.read_only.iter().map(|path| (path, Access::ReadOnly)));
    let given = folders
        .filter(|(path, _)| !path.is_empty())
        .map(|(path, access)| Ok(GivenFolder { path: absolute(path, home)?, access }));
    given.collect::<Result<_>>().map(Some)
}

/// A configuration file has no shell to expand `~`.
pub fn absolute(path: &str, home: &Path) -> std::io::Result<PathBuf> {
    std::path::absolute(names::expand_home(path, home))
}
