use std::fs;

use porchlight_clients::System::{Linux, MacOs, Windows};
use porchlight_clients::{Error, IDS, Machine};
use serde_json::json;

use crate::{Home, registry};

const ROAMING: &str = "AppData/Roaming/Claude/claude_desktop_config.json";
const PACKAGE: &str = "AppData/Local/Packages/Claude_pzs8sxrjxfjjc";
const PACKAGED: &str =
    "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";

#[test]
fn each_assistant_has_its_file_where_its_system_keeps_it() {
    for (system, id, expected) in [
        (MacOs, "claude-desktop", "Library/Application Support/Claude/claude_desktop_config.json"),
        (Windows, "claude-desktop", ROAMING),
        (Linux, "claude-desktop", ".config/Claude/claude_desktop_config.json"),
        (Windows, "claude-code", ".claude.json"),
        (MacOs, "codex", ".codex/config.toml"),
        (Windows, "cursor", ".cursor/mcp.json"),
        (MacOs, "vscode", "Library/Application Support/Code/User/mcp.json"),
        (Linux, "gemini", ".gemini/settings.json"),
        (MacOs, "windsurf", ".config/devin/mcp_config.json"),
        (Windows, "windsurf", "AppData/Roaming/devin/mcp_config.json"),
        (MacOs, "zed", ".config/zed/settings.json"),
        (Windows, "zed", "AppData/Roaming/Zed/settings.json"),
        (Linux, "lm-studio", ".lmstudio/mcp.json"),
    ] {
        let home = Home::on(system);
        assert_eq!(home.config(id), home.path(expected), "{id} on {system:?}");
    }
}

#[test]
fn both_kinds_of_claude_on_windows_get_the_entry() {
    let home = Home::on(Windows);
    home.write(ROAMING, r#"{"mcpServers":{"old":{}}}"#);
    home.write(PACKAGED, r#"{"mcpServers":{"new":{}}}"#);
    home.write("AppData/Local/Packages/Other_1/file", "");

    home.registry.connect("claude-desktop", None).unwrap();
    assert_eq!(home.assistant("claude-desktop").config_files.len(), 2);
    for file in [ROAMING, PACKAGED] {
        assert_eq!(home.json(file)["mcpServers"]["porchlight"]["command"], json!(home.command()));
    }

    home.registry.disconnect("claude-desktop").unwrap();
    assert_eq!(home.read(ROAMING), r#"{"mcpServers":{"old":{}}}"#);
    assert_eq!(home.read(PACKAGED), r#"{"mcpServers":{"new":{}}}"#);
}

#[test]
fn the_packaged_build_is_found_before_its_first_launch() {
    let home = Home::on(Windows);
    fs::create_dir_all(home.path(PACKAGE)).unwrap();
    assert!(home.assistant("claude-desktop").installed);

    home.registry.connect("claude-desktop", None).unwrap();
    assert!(home.path(PACKAGED).exists());
    assert!(!home.path(ROAMING).exists());
}

#[test]
fn creating_the_packaged_file_hides_no_server() {
    let home = Home::on(Windows);
    fs::create_dir_all(home.path(PACKAGE)).unwrap();
    home.write(ROAMING, r#"{"mcpServers":{"old":{}}}"#);

    home.registry.connect("claude-desktop", None).unwrap();
    assert_eq!(home.json(PACKAGED)["mcpServers"]["old"], json!({}));
}

#[test]
fn one_bad_file_leaves_the_other_untouched_too() {
    let home = Home::on(Windows);
    home.write(PACKAGED, "{}");
    home.write(ROAMING, "{");
    home.registry.connect("claude-desktop", None).unwrap_err();
    assert_eq!(home.read(PACKAGED), "{}");
}

#[test]
fn a_mistake_in_the_file_that_would_be_copied_is_blamed_on_that_file() {
    let home = Home::on(Windows);
    fs::create_dir_all(home.path(PACKAGE)).unwrap();
    home.write(ROAMING, "{");
    let error = home.registry.connect("claude-desktop", None).unwrap_err();
    assert!(matches!(error, Error::Unparsable { path, .. } if path == home.path(ROAMING)));
}

#[test]
fn windsurf_is_served_in_each_folder_it_has() {
    let home = Home::new();
    home.write(".codeium/windsurf/x", "");
    assert_eq!(home.config("windsurf"), home.path(".codeium/windsurf/mcp_config.json"));
    home.write(".config/devin/x", "");
    assert_eq!(home.assistant("windsurf").config_files.len(), 2);
}

#[test]
fn lm_studio_is_followed_to_its_folder() {
    let home = Home::new();
    home.write(".cache/lm-studio/x", "");
    assert_eq!(home.config("lm-studio"), home.path(".cache/lm-studio/mcp.json"));
    for pointer in [format!("{}\n", home.path("models").display()), json!(home.path("models")).to_string()] {
        home.write(".lmstudio-home-pointer", pointer);
        assert_eq!(home.config("lm-studio"), home.path("models/mcp.json"));
    }
}

#[test]
fn an_assistant_counts_as_installed_once_it_has_left_a_trace() {
    let home = Home::new();
    home.write(".cursor/argv.json", "{}");
    home.write(".gemini/config/mcp_config.json", "{}");
    let installed: Vec<_> =
        home.registry.list().into_iter().filter(|it| it.installed).map(|it| it.id).collect();
    assert_eq!(installed, ["cursor"]);
}

#[test]
fn the_guarded_paths_cover_every_file_wherever_variables_put_it() {
    for system in [MacOs, Windows, Linux] {
        let mut home = Home::on(system);
        fs::create_dir_all(home.path(PACKAGE)).unwrap();
        let mut files =
            vec![home.path(".claude/settings.json"), home.path("CLAUDE_CONFIG_DIR/settings.json")];
        files.extend(IDS.iter().map(|id| home.config(id)));

        let moved = ["APPDATA", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"]
            .into_iter()
            .fold(Machine::new(system, home.path("")), |machine, name| {
                machine.with_variable(name, home.path(name))
            });
        let guarded = moved.config_paths();
        home.registry = registry(moved, home.folder.path());
        files.extend(IDS.iter().map(|id| home.config(id)));

        assert_eq!(home.config("claude-code"), home.path("CLAUDE_CONFIG_DIR/.claude.json"));
        assert_eq!(home.config("codex"), home.path("CODEX_HOME/config.toml"));
        assert_eq!(home.config("gemini"), home.path("GEMINI_CLI_HOME/.gemini/settings.json"));
        let is_guarded = |file: &std::path::Path| guarded.iter().any(|path| file.starts_with(path));
        for file in files {
            assert!(is_guarded(&file), "{} on {system:?}", file.display());
        }
        assert!(!is_guarded(&home.path("Documents/mcp.json")));
    }
}
