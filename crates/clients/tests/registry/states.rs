use porchlight_api::Connection::{Connected, NeedsRepair, NotConnected, RestartNeeded};
use porchlight_clients::{Error, display_name};
use serde_json::json;

use crate::Home;

#[test]
fn connected_takes_a_handshake_and_a_dropped_entry_needs_repair() {
    let home = Home::new();
    let id = "claude-desktop";
    let state = || home.assistant(id).connection;
    home.registry.record_handshake(id).unwrap();
    assert_eq!(state(), NotConnected);

    home.registry.connect(id, None).unwrap();
    assert_eq!(state(), RestartNeeded);
    home.registry.record_handshake(id).unwrap();
    assert_eq!(state(), Connected);
    home.registry.connect(id, None).unwrap();
    assert_eq!(state(), Connected);

    for rewritten in [r#"{"preferences":{}}"#, r#"{"mcpServers":{"porchlight":{"command":"/elsewhere"}}}"#] {
        home.write(home.config(id), rewritten);
        assert_eq!(state(), NeedsRepair);
        home.registry.connect(id, None).unwrap();
        assert_eq!(state(), RestartNeeded);
    }

    home.registry.disconnect(id).unwrap();
    assert_eq!(state(), NotConnected);
}

#[test]
fn an_unknown_id_is_refused_with_the_known_ones_but_its_handshake_ignored() {
    let home = Home::new();
    let error = home.registry.connect("claude", None).unwrap_err();
    assert!(error.to_string().contains("claude-desktop, claude-code"), "{error}");

    home.registry.record_handshake("other").unwrap();
    assert!(!home.path(".porchlight").exists());
    assert_eq!([display_name("claude-desktop"), display_name("other")], [Some("Claude"), None]);
}

#[test]
fn a_connection_made_by_a_later_version_is_not_changed() {
    let home = Home::new();
    home.write(".porchlight/assistants/zed/connected.json", r#"{"format":2,"at":0}"#);
    assert!(matches!(home.registry.disconnect("zed"), Err(Error::NewerFormat { .. })));
}

#[test]
fn folders_of_the_servers_we_replace_are_offered_once_each() {
    let home = Home::new();
    let names = ["Notes", "Work", "Code", "Taxes", "Private"];
    names.iter().for_each(|name| home.write(format!("{name}/file"), ""));
    let [notes, work, code, taxes, private] = names.map(|name| home.path(name).display().to_string());
    let servers = json!({
        "files": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-filesystem", notes, "~/Work/", "~/Gone"] },
        "port": { "command": "/usr/bin/fileport", "args": ["mcp", code, notes] },
        "conduit": { "command": "node", "env": { "CONDUIT_ALLOWED_PATHS": "~/Taxes:~/Notes" } },
        "git": { "command": "mcp-server-git", "args": [private] },
        "odd": 7,
    });
    home.write(home.config("cursor"), json!({ "mcpServers": servers }).to_string());

    assert_eq!(home.assistant("cursor").importable_folders, [notes, work, code, taxes]);
}

#[test]
fn a_folder_that_the_other_server_may_only_read_is_offered_as_such() {
    let home = Home::new();
    ["Notes/file", "Taxes/file"].iter().for_each(|path| home.write(path, ""));
    let [notes, taxes] = ["Notes", "Taxes"].map(|name| home.path(name).display().to_string());
    let servers = json!({
        "notes": { "command": "fileport", "args": ["mcp", notes] },
        "taxes": { "command": "fileport", "args": ["mcp", "--read-only", taxes] },
    });
    home.write(home.config("cursor"), json!({ "mcpServers": servers }).to_string());

    let assistant = home.assistant("cursor");
    assert_eq!(assistant.importable_folders, [notes, taxes.clone()]);
    assert_eq!(assistant.read_only_folders, [taxes]);
}
