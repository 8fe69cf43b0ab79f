use porchlight_clients::Error;
use serde_json::json;

use crate::Home;

const SETTINGS: &str = ".claude/settings.json";
const THEIRS: &str = r#"{
  "model": "opus",
  "hooks": {
    "PreToolUse": [
      { "matcher": "Read", "hooks": [{ "type": "command", "command": "lint" }] }
    ]
  }
}
"#;

#[test]
fn hooks_are_added_once_beside_the_persons_own_and_removed_without_trace() {
    let home = Home::new();
    home.write(SETTINGS, THEIRS);
    for hooks in [Some(true), Some(true), None] {
        home.registry.connect("claude-code", hooks).unwrap();
    }

    let ours = json!([{ "type": "command", "command": home.command(), "args": ["hook"], "timeout": 30 }]);
    let hooks = &home.json(SETTINGS)["hooks"];
    assert_eq!(hooks["PreToolUse"].as_array().unwrap()[1..], [json!({ "matcher": "Read", "hooks": ours })]);
    assert_eq!(hooks["UserPromptSubmit"], json!([{ "hooks": ours }]));
    assert_eq!(home.assistant("claude-code").hooks, Some(true));

    home.write(SETTINGS, home.read(SETTINGS).replace("opus", "sonnet"));
    home.registry.disconnect("claude-code").unwrap();
    assert_eq!(home.read(SETTINGS), THEIRS.replace("opus", "sonnet"));
}

#[test]
fn turning_hooks_off_keeps_the_connection_and_a_hook_in_the_same_group() {
    let home = Home::new();
    let theirs = json!({ "type": "command", "command": "lint" });
    let moved = json!({ "type": "command", "command": r"C:\old\porchlight.exe", "args": ["hook"] });
    home.write(SETTINGS, json!({ "hooks": { "PreToolUse": [{ "hooks": [moved, theirs] }] } }).to_string());

    home.registry.connect("claude-code", Some(false)).unwrap();

    assert_eq!(home.json(SETTINGS), json!({ "hooks": { "PreToolUse": [{ "hooks": [theirs] }] } }));
    assert_eq!(home.assistant("claude-code").hooks, Some(false));
    assert!(home.registry.registered_command("claude-code").unwrap().is_some());
}

#[test]
fn unparsable_settings_stop_the_whole_connect() {
    let home = Home::new();
    home.write(SETTINGS, "{,}");
    assert!(matches!(home.registry.connect("claude-code", Some(true)), Err(Error::Unparsable { .. })));
    assert!(!home.path(".claude.json").exists());
}

#[test]
fn only_claude_code_has_hooks() {
    let home = Home::new();
    assert!(matches!(home.registry.connect("cursor", Some(true)), Err(Error::NoHooks { .. })));
    assert_eq!(home.assistant("cursor").hooks, None);
}
