use std::fs;

use porchlight_clients::{Error, IDS};
use serde_json::json;

use crate::Home;

/// Files as people and programs really leave them. Each has the word `other` once, outside our entry.
const SAMPLES: &[(&str, &str)] = &[
    (
        "claude-desktop",
        "{\n  \"mcpServers\": {\n    \"other\": {\n      \"command\": \"npx\"\n    }\n  },\n  \"n\": 1.50\n}\n",
    ),
    ("claude-desktop", "{\n\t\"mcpServers\": {\n\t\t\"other\": { \"command\": \"é\\u00e9\" }\n\t}\n}"),
    ("claude-desktop", r#"{"mcpServers":{"other":{"command":"npx"}},"n":12345678901234567890123}"#),
    ("claude-desktop", "{ \"mcpServers\" : { \"other\" : {} } }\n\n"),
    ("claude-desktop", "{\n    \"mcpServers\": {\n        \"other\": {}}}\n"),
    ("claude-desktop", "{\n  \"other\": true\n}\n"),
    ("claude-code", "\u{feff}{\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n"),
    ("claude-code", r#"{"other":"\ud83d\ude00 \\ud83d cut off \ud83d","x":"\ude00"}"#),
    ("gemini", "{\n  \"mcpServers\": {\n    \"other\": {} // mine, really\n    // later\n  }\n}\n"),
    ("vscode", "{\n  \"servers\": { // all\n    /* a, b */ \"other\": {} /* c */ , // d\n  },\n}\n"),
    ("zed", "// Zed settings\n//\n{\n  \"theme\": \"other\", // dark\n}\n"),
    ("cursor", "{\n  \"mcpServers\": {\n    // \"other\": {}\n  }\n}\n"),
    (
        "codex",
        "# mine\nmodel = 'x'  # fast\n\n[mcp_servers.other]\ncommand = \"npx\"\n\n[tui]\nx = [\n  1,\n]\n# end\n",
    ),
    ("codex", "[mcp_servers.other]\ncommand   =   \"npx\""),
    ("codex", "\u{feff}[mcp_servers]\nother = { command = \"npx\" }\n"),
    ("codex", "mcp_servers.other.command = \"npx\"\n"),
    ("codex", "notes = \"\"\"\nother\nlines\"\"\"\n"),
];

/// Files of which the edited text alone does not tell how they were.
const AMBIGUOUS: &[(&str, &str)] = &[
    ("claude-desktop", "{\"mcpServers\": { }}"),
    ("claude-desktop", "{\"mcpServers\": null}"),
    ("claude-desktop", "\u{feff}{\"mcpServers\": {\"other\": {}}}"),
    ("claude-desktop", ""),
    ("zed", "// nothing yet"),
    ("codex", "mcp_servers = { other = { command = \"npx\" } }\n"),
    ("codex", "a = 1\r\nb = 2\n"),
];

fn with_both_line_ends(samples: &'static [(&str, &str)]) -> impl Iterator<Item = (&'static str, String)> {
    samples.iter().flat_map(|(id, text)| {
        [(*id, text.to_string()), (*id, text.replace("\r\n", "\n").replace('\n', "\r\n"))]
    })
}

fn connected(id: &str, text: &str) -> Home {
    let home = Home::new();
    home.write(home.config(id), text);
    home.registry.connect(id, None).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    home
}

#[test]
fn connecting_twice_then_disconnecting_restores_every_byte() {
    for (id, original) in with_both_line_ends(SAMPLES).chain(with_both_line_ends(AMBIGUOUS)) {
        let home = connected(id, &original);
        let once = home.read(home.config(id));
        home.registry.connect(id, None).unwrap();

        assert_eq!(home.read(home.config(id)), once);
        assert_eq!(home.backups(id), [original.as_str()]);
        let arguments = ["mcp", "--client", id].map(String::from).to_vec();
        assert_eq!(
            home.registry.registered_command(id).unwrap(),
            Some((home.command(), arguments)),
            "{once}"
        );

        home.registry.disconnect(id).unwrap();
        assert_eq!(home.read(home.config(id)), original);
    }
}

#[test]
fn an_edit_made_while_connected_survives_byte_for_byte() {
    for (id, original) in with_both_line_ends(SAMPLES) {
        let home = connected(id, &original);
        let config = home.config(id);
        let text = home.read(&config);
        if original.contains('\r') {
            assert!(!text.replace("\r\n", "").contains('\n'), "mixed line ends in {text:?}");
        }
        home.write(&config, text.replace("other", "edited"));

        home.registry.disconnect(id).unwrap();
        assert_eq!(home.read(&config), original.replace("other", "edited"));
    }
}

#[test]
fn the_entry_is_laid_out_like_its_neighbours() {
    let home = connected("cursor", "{\n\t\"mcpServers\": {\n\t\t\"a\": {} // mine\n\t}\n}\n");
    let expected = "{\n\t\"mcpServers\": {\n\t\t\"a\": {}, // mine\n\t\t\"porchlight\": {\n\t\t\t\"command\": COMMAND,\n\
                    \t\t\t\"args\": [\n\t\t\t\t\"mcp\",\n\t\t\t\t\"--client\",\n\t\t\t\t\"cursor\"\n\t\t\t]\n\t\t}\n\t}\n}\n";
    assert_eq!(
        home.read(home.config("cursor")),
        expected.replace("COMMAND", &json!(home.command()).to_string())
    );
}

#[test]
fn our_entry_is_removed_from_wherever_it_was_moved() {
    for (id, before, after) in [
        ("cursor", r#"{"mcpServers":{"porchlight":{},"a":{}}}"#, r#"{"mcpServers":{"a":{}}}"#),
        (
            "cursor",
            r#"{"mcpServers":{"porchlight":{},"a":{},"porchlight":{}}}"#,
            r#"{"mcpServers":{"a":{}}}"#,
        ),
        (
            "cursor",
            "{\"mcpServers\":{\"a\":{}, // a\n\"porchlight\":{}}}",
            "{\"mcpServers\":{\"a\":{} // a\n}}",
        ),
        ("codex", "[mcp_servers.porchlight]\n[mcp_servers.porchlight.env]\nA = '1'\n[tui]\n", "[tui]\n"),
        ("codex", "a = 1\n# b = 2\n[mcp_servers.porchlight]\ncommand = 'x'\n", "a = 1\n# b = 2\n"),
    ] {
        let home = Home::new();
        home.write(home.config(id), before);
        home.registry.disconnect(id).unwrap();
        assert_eq!(home.read(home.config(id)), after);
    }
}

#[test]
fn claude_desktop_gets_a_command_entry_and_no_byte_order_mark() {
    let home = connected(
        "claude-desktop",
        "\u{feff}{\"mcpServers\":{\"porchlight\":{\"url\":\"http://localhost\"}}}",
    );
    let entry = json!({ "command": home.command(), "args": ["mcp", "--client", "claude-desktop"] });
    assert_eq!(home.json(home.config("claude-desktop")), json!({ "mcpServers": { "porchlight": entry } }));
}

#[test]
fn repairing_keeps_the_settings_a_person_added_to_our_entry() {
    let home = connected("cursor", r#"{"mcpServers":{"porchlight":{"command":"/gone","env":{"A":"1"}}}}"#);
    let entry =
        json!({ "command": home.command(), "env": { "A": "1" }, "args": ["mcp", "--client", "cursor"] });
    assert_eq!(home.json(home.config("cursor"))["mcpServers"]["porchlight"], entry);

    let home = connected("codex", "[mcp_servers.porchlight]\ncommand = '/gone'\ntool_timeout_sec = 90\n");
    assert!(home.read(home.config("codex")).contains("tool_timeout_sec = 90"));
    assert_eq!(home.registry.registered_command("codex").unwrap().unwrap().0, home.command());
}

#[test]
fn repairing_keeps_the_arguments_a_person_added() {
    let args = json!(["mcp", "--client", "cursor", "--read-only", "/Taxes"]);
    let before = json!({ "mcpServers": { "porchlight": { "command": "/gone", "args": args } } });
    let home = connected("cursor", &before.to_string());
    assert_eq!(home.json(home.config("cursor"))["mcpServers"]["porchlight"]["args"], args);

    let home = connected(
        "codex",
        &format!("[mcp_servers.porchlight]\ncommand = '/gone'\nargs = {args}\n").replace("cursor", "codex"),
    );
    assert!(home.read(home.config("codex")).contains("/Taxes"));
}

#[test]
fn a_file_its_assistant_cannot_read_is_left_alone_and_the_line_named() {
    let cases: [(&str, &[u8], usize); 10] = [
        ("claude-desktop", b"{\n  \"a\": 1\n  \"b\": 2\n}", 2),
        ("claude-desktop", b"{\n  \"a\": 1,\n}", 2),
        ("claude-desktop", b"{\n\n  \"a\": \"C:\\Users\"\n}", 3),
        ("claude-desktop", b"\n[]", 2),
        ("claude-desktop", b"\xff\xfe{\0}\0", 1),
        ("claude-desktop", b"{\n\"a\": \"caf\xe9\"}", 2),
        ("claude-code", b"{\n\n  // note\n}", 3),
        ("gemini", b"{\n  // fine\n  \"a\": 1,\n}", 3),
        ("codex", b"[a]\n\n[a]\n", 3),
        ("codex", b"a = 1\nb =\n", 2),
    ];
    for (id, bytes, expected) in cases {
        let home = Home::new();
        home.write(home.config(id), bytes);
        for error in [home.registry.connect(id, None).unwrap_err(), home.registry.disconnect(id).unwrap_err()]
        {
            assert!(matches!(error, Error::Unparsable { line, .. } if line == expected), "{error}");
        }
        assert!(home.assistant(id).problem.unwrap().contains(&format!("line {expected}")));
        assert_eq!(fs::read(home.config(id)).unwrap(), bytes);
    }
}

#[test]
fn servers_of_the_wrong_kind_are_not_replaced() {
    for (id, text) in [("cursor", "{\n\"mcpServers\": [1]}"), ("codex", "\nmcp_servers = 1")] {
        let home = Home::new();
        home.write(home.config(id), text);
        let error = home.registry.connect(id, None).unwrap_err();
        assert!(matches!(error, Error::Unparsable { line: 2, .. }), "{error}");
        assert_eq!(home.read(home.config(id)), text);
    }
}

#[test]
fn a_missing_file_is_created_by_connect_but_not_by_disconnect() {
    let home = Home::new();
    for id in IDS {
        home.registry.disconnect(id).unwrap();
        assert!(!home.config(id).exists());
        home.registry.connect(id, None).unwrap();
        assert!(home.registry.registered_command(id).unwrap().is_some(), "{id}");
    }
    assert_eq!(home.json(home.config("vscode"))["servers"]["porchlight"]["type"], "stdio");
    assert_eq!(home.json(home.config("zed"))["context_servers"]["porchlight"]["args"][2], "zed");
    assert!(home.read(home.config("codex")).starts_with("[mcp_servers.porchlight]\n"));
}

#[test]
fn a_read_only_file_is_left_alone() {
    let home = Home::new();
    let config = home.config("cursor");
    home.write(&config, "{}");
    let mut permissions = fs::metadata(&config).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&config, permissions).unwrap();

    assert!(matches!(home.registry.connect("cursor", None), Err(Error::ReadOnly { .. })));
    assert_eq!(home.read(&config), "{}");
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let home = Home::new();
    let mode = |path| fs::metadata(home.path(path)).unwrap().permissions().mode() & 0o777;
    home.write("dotfiles/claude.json", "{}");
    fs::set_permissions(home.path("dotfiles/claude.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("dotfiles/claude.json", home.path(".claude.json")).unwrap();

    home.registry.connect("claude-code", None).unwrap();

    assert!(home.path(".claude.json").is_symlink());
    assert!(home.read("dotfiles/claude.json").contains("porchlight"));
    assert_eq!(mode("dotfiles/claude.json"), 0o640);
    assert_eq!(mode(".porchlight/assistants"), 0o700);
    assert_eq!(mode(".porchlight/assistants/claude-code/backups/000001-.claude.json"), 0o600);
}

#[test]
fn only_the_ten_newest_backups_are_kept() {
    let home = Home::new();
    for round in 0..12 {
        home.write(".cursor/mcp.json", format!("{{\"round\":{round}}}"));
        home.registry.connect("cursor", None).unwrap();
    }
    let expected: Vec<_> = (2..12).map(|round| format!("{{\"round\":{round}}}")).collect();
    assert_eq!(home.backups("cursor"), expected);
}

#[test]
fn simultaneous_connects_change_the_file_once() {
    let home = Home::new();
    home.write(".cursor/mcp.json", "{}");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| home.registry.connect("cursor", None).unwrap());
        }
    });
    assert_eq!(home.backups("cursor"), ["{}"]);
}
