//! The assistants we know: what each is called, where its files are and what it can read.

use std::fs;
use std::path::PathBuf;

use crate::syntax::Syntax;
use crate::{Error, Machine, System, disk};

/// The IDs that `porchlight connect` accepts.
pub const IDS: &[&str] = &{
    let mut ids = [""; CLIENTS.len()];
    let mut index = 0;
    while index < ids.len() {
        ids[index] = CLIENTS[index].id;
        index += 1;
    }
    ids
};

/// The name that starts a sentence such as "Claude edited Budget.xlsx".
pub fn display_name(id: &str) -> Option<&'static str> {
    let client = find(id).ok()?;
    Some(if client.id == CLAUDE_DESKTOP { "Claude" } else { client.name })
}

/// The same for an assistant that calls itself this in MCP's handshake.
pub fn name_in_handshake(client_name: &str) -> Option<&'static str> {
    display_name(match client_name {
        "claude-ai" => CLAUDE_DESKTOP,
        "codex-mcp-client" => "codex",
        id => id,
    })
}

pub(crate) const CLAUDE_DESKTOP: &str = "claude-desktop";

pub(crate) struct Client {
    pub id: &'static str,
    pub name: &'static str,
    pub homepage: &'static str,
    pub restart_hint: &'static str,
    pub syntax: Syntax,
    /// The key under which its servers are listed.
    pub servers_key: &'static str,
    /// Its entries say `"type": "stdio"`.
    pub names_transport: bool,
    /// A byte-order mark is known to do no harm.
    pub reads_bom: bool,
    pub locate: fn(&Machine) -> Location,
    /// The file that holds its hooks, if it has any.
    pub hooks_file: Option<fn(&Machine) -> PathBuf>,
    /// Everything it loads commands from, worked out without touching the disk.
    pub territory: fn(&Machine) -> Vec<PathBuf>,
}

/// Where one assistant is on one computer.
pub(crate) struct Location {
    /// The files that need our entry. Never empty; the first is the one most likely to be read.
    pub files: Vec<PathBuf>,
    /// Any of these existing suggests that it is installed.
    pub signs: Vec<PathBuf>,
    /// A file that the assistant reads for as long as its own does not exist.
    pub inherited: Option<PathBuf>,
}

impl Location {
    fn new(file: PathBuf, signs: Vec<PathBuf>) -> Self {
        Self { files: vec![file], signs, inherited: None }
    }

    fn in_folder(folder: PathBuf, file: &str, app_bundles: Vec<PathBuf>) -> Self {
        Self::new(folder.join(file), [vec![folder], app_bundles].concat())
    }
}

pub(crate) fn find(id: &str) -> Result<&'static Client, Error> {
    CLIENTS.iter().find(|client| client.id == id).ok_or_else(|| Error::UnknownAssistant { id: id.to_owned() })
}

pub(crate) const CLIENTS: &[Client] = &[
    Client {
        id: CLAUDE_DESKTOP,
        name: "Claude Desktop",
        homepage: "https://claude.ai/download",
        restart_hint: "Quit Claude from its icon in the menu bar or tray, then open it again. \
                       Closing its window is not enough.",
        syntax: Syntax::JSON,
        servers_key: "mcpServers",
        names_transport: false,
        reads_bom: false,
        locate: locate_claude_desktop,
        hooks_file: None,
        territory: |machine| {
            let mut paths = vec![machine.app_settings().join("Claude")];
            // Finding Claude's own package would take a look at the disk.
            paths.extend(windows_packages(machine));
            paths
        },
    },
    Client {
        id: "claude-code",
        name: "Claude Code",
        homepage: "https://claude.com/product/claude-code",
        restart_hint: "Start Claude Code again.",
        syntax: Syntax::JSON,
        servers_key: "mcpServers",
        names_transport: true,
        reads_bom: true,
        locate: |machine| {
            let file = claude_code_file(machine);
            Location::new(file.clone(), vec![file, claude_code_folder(machine)])
        },
        hooks_file: Some(|machine| claude_code_folder(machine).join("settings.json")),
        territory: |machine| vec![claude_code_file(machine), claude_code_folder(machine)],
    },
    Client {
        id: "codex",
        name: "Codex",
        homepage: "https://openai.com/codex",
        restart_hint: "Start Codex again. The ChatGPT desktop app uses the same connection.",
        syntax: Syntax::Toml,
        servers_key: "mcp_servers",
        names_transport: false,
        reads_bom: true,
        locate: |machine| Location::in_folder(codex_folder(machine), "config.toml", Vec::new()),
        hooks_file: None,
        territory: |machine| vec![codex_folder(machine)],
    },
    Client {
        id: "cursor",
        name: "Cursor",
        homepage: "https://cursor.com",
        restart_hint: "Quit Cursor, then open it again.",
        syntax: Syntax::JSONC,
        servers_key: "mcpServers",
        names_transport: false,
        reads_bom: false,
        locate: |machine| {
            Location::in_folder(machine.in_home(&[".cursor"]), "mcp.json", machine.app_bundles("Cursor.app"))
        },
        hooks_file: None,
        territory: |machine| vec![machine.in_home(&[".cursor"]), editor_profile(machine, "Cursor")],
    },
    Client {
        id: "vscode",
        name: "VS Code",
        homepage: "https://code.visualstudio.com",
        restart_hint: "Open the chat in VS Code, and agree when it asks whether to trust Porchlight.",
        syntax: Syntax::JSONC,
        servers_key: "servers",
        names_transport: true,
        reads_bom: false,
        locate: |machine| {
            let app_bundles = machine.app_bundles("Visual Studio Code.app");
            Location::in_folder(editor_profile(machine, "Code"), "mcp.json", app_bundles)
        },
        hooks_file: None,
        territory: |machine| {
            vec![
                editor_profile(machine, "Code"),
                editor_profile(machine, "Code - Insiders"),
                machine.in_home(&[".vscode"]),
                machine.in_home(&[".vscode-insiders"]),
                machine.folder("COPILOT_HOME", &[".copilot"]),
            ]
        },
    },
    Client {
        id: "gemini",
        name: "Gemini CLI",
        homepage: "https://github.com/google-gemini/gemini-cli",
        restart_hint: "Start Gemini CLI again, in a folder that you have told it to trust.",
        syntax: Syntax::JSON_WITH_COMMENTS,
        servers_key: "mcpServers",
        names_transport: false,
        reads_bom: false,
        locate: |machine| {
            // The folder alone proves nothing: Antigravity uses it too.
            let file = gemini_folder(machine).join("settings.json");
            Location::new(file.clone(), vec![file])
        },
        hooks_file: None,
        territory: |machine| vec![gemini_folder(machine)],
    },
    Client {
        id: "windsurf",
        name: "Windsurf",
        homepage: "https://windsurf.com",
        restart_hint: "Quit Windsurf (now called Devin Desktop), then open it again.",
        syntax: Syntax::JSON,
        servers_key: "mcpServers",
        names_transport: false,
        reads_bom: false,
        locate: locate_windsurf,
        hooks_file: None,
        territory: |machine| {
            let profiles = ["Devin", "Windsurf"].map(|app| editor_profile(machine, app));
            [windsurf_folders(machine), profiles].concat()
        },
    },
    Client {
        id: "zed",
        name: "Zed",
        homepage: "https://zed.dev",
        restart_hint: "Open the agent panel in Zed. If Porchlight is not there, restart Zed.",
        syntax: Syntax::JSONC,
        servers_key: "context_servers",
        names_transport: false,
        reads_bom: false,
        locate: |machine| {
            Location::in_folder(zed_folder(machine), "settings.json", machine.app_bundles("Zed.app"))
        },
        hooks_file: None,
        territory: |machine| vec![zed_folder(machine)],
    },
    Client {
        id: "lm-studio",
        name: "LM Studio",
        homepage: "https://lmstudio.ai",
        restart_hint: "Quit LM Studio, open it again and turn on porchlight among the chat's integrations.",
        syntax: Syntax::JSON,
        servers_key: "mcpServers",
        names_transport: false,
        reads_bom: false,
        locate: locate_lm_studio,
        hooks_file: None,
        territory: |machine| [&lm_studio_folders(machine)[..], &[lm_studio_pointer(machine)]].concat(),
    },
];

/// The packaged Windows build sees `%APPDATA%` through a private overlay: a file in the overlay hides the
/// ordinary one. Both kinds of install can be present, so each gets our entry.
fn locate_claude_desktop(machine: &Machine) -> Location {
    const FILE: &str = "claude_desktop_config.json";
    let folder = machine.app_settings().join("Claude");
    let mut location = Location::in_folder(folder.clone(), FILE, machine.app_bundles("Claude.app"));

    let mut packages = windows_packages(machine).map(|all| disk::sorted_entries(&all)).unwrap_or_default();
    packages.retain(|package| {
        package.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"Claude_"))
    });
    if packages.is_empty() {
        return location;
    }
    location.files = packages
        .iter()
        .map(|package| package.join("LocalCache").join("Roaming").join("Claude").join(FILE))
        .chain(folder.is_dir().then(|| folder.join(FILE)))
        .collect();
    location.inherited = Some(folder.join(FILE));
    location.signs.extend(packages);
    location
}

fn windows_packages(machine: &Machine) -> Option<PathBuf> {
    (machine.system == System::Windows).then(|| machine.local_app_data().join("Packages"))
}

fn claude_code_file(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", &[]).join(".claude.json")
}

fn claude_code_folder(machine: &Machine) -> PathBuf {
    machine.folder("CLAUDE_CONFIG_DIR", &[".claude"])
}

fn codex_folder(machine: &Machine) -> PathBuf {
    machine.folder("CODEX_HOME", &[".codex"])
}

/// The settings folder of VS Code or an editor derived from it.
fn editor_profile(machine: &Machine, app: &str) -> PathBuf {
    machine.app_settings().join(app).join("User")
}

fn gemini_folder(machine: &Machine) -> PathBuf {
    machine.folder("GEMINI_CLI_HOME", &[]).join(".gemini")
}

/// Where it keeps its servers since it was renamed, and where it did before.
fn windsurf_folders(machine: &Machine) -> [PathBuf; 2] {
    [machine.dot_config().join("devin"), machine.in_home(&[".codeium", "windsurf"])]
}

/// Which folder a given version reads is not documented, so each that exists gets our entry.
fn locate_windsurf(machine: &Machine) -> Location {
    const FILE: &str = "mcp_config.json";
    let folders = windsurf_folders(machine);
    let signs = [folders.to_vec(), machine.app_bundles("Devin.app"), machine.app_bundles("Windsurf.app")];
    let mut location = Location::new(folders[0].join(FILE), signs.concat());
    if folders.iter().any(|folder| folder.is_dir()) {
        location.files =
            folders.iter().filter(|folder| folder.is_dir()).map(|folder| folder.join(FILE)).collect();
    }
    location
}

fn zed_folder(machine: &Machine) -> PathBuf {
    machine.dot_config().join(if machine.system == System::Windows { "Zed" } else { "zed" })
}

fn lm_studio_pointer(machine: &Machine) -> PathBuf {
    machine.in_home(&[".lmstudio-home-pointer"])
}

fn lm_studio_folders(machine: &Machine) -> [PathBuf; 2] {
    [machine.in_home(&[".lmstudio"]), machine.in_home(&[".cache", "lm-studio"])]
}

fn locate_lm_studio(machine: &Machine) -> Location {
    let pointed_at = fs::read_to_string(lm_studio_pointer(machine)).ok().map(|text| {
        // Some versions write the path as a JSON string.
        serde_json::from_str(&text).unwrap_or_else(|_| PathBuf::from(text.trim()))
    });
    let [current, older] = lm_studio_folders(machine);
    let folder = pointed_at
        .filter(|folder| folder.is_absolute())
        .unwrap_or(if !current.is_dir() && older.is_dir() { older } else { current });
    Location::in_folder(folder, "mcp.json", machine.app_bundles("LM Studio.app"))
}
