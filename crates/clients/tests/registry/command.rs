use std::fs;
use std::io::read_to_string;

use porchlight_api::Connection;
use porchlight_clients::System;
use serde_json::{Value, json};

use crate::Home;

#[test]
fn the_command_outlives_the_app_it_came_from() {
    let home = Home::new();
    home.registry.connect("cursor", None).unwrap();
    fs::remove_dir_all(home.path("app")).unwrap();

    let (command, _) = home.registry.registered_command("cursor").unwrap().unwrap();
    assert_eq!(home.read(command), "version 1");
}

#[test]
fn an_update_on_windows_moves_the_running_command_aside_and_sweeps_it_later() {
    let home = Home::on(System::Windows);
    let programs = || fs::read_dir(home.path(".porchlight/bin")).unwrap().count();
    home.registry.connect("cursor", None).unwrap();
    let running = fs::File::open(home.command()).unwrap();

    home.write("app/porchlight", "version 2");
    home.registry.refresh_command().unwrap();
    assert_eq!(home.read(home.command()), "version 2");
    assert_eq!(read_to_string(running).unwrap(), "version 1");
    assert_eq!(programs(), 2);

    home.registry.refresh_command().unwrap();
    assert_eq!(programs(), 1);
}

#[test]
fn a_deleted_command_needs_repair() {
    let home = Home::new();
    home.registry.connect("cursor", None).unwrap();
    fs::remove_file(home.command()).unwrap();
    assert_eq!(home.assistant("cursor").connection, Connection::NeedsRepair);

    home.registry.connect("cursor", None).unwrap();
    assert!(home.command().exists());
}

#[test]
#[cfg(unix)]
fn a_command_that_lost_its_run_bit_is_repaired() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    home.registry.connect("cursor", None).unwrap();
    fs::set_permissions(home.command(), fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(home.assistant("cursor").connection, Connection::NeedsRepair);

    home.registry.connect("cursor", None).unwrap();
    assert_ne!(fs::metadata(home.command()).unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn the_command_is_installed_by_the_snippet_but_not_by_a_refresh() {
    let home = Home::new();
    home.registry.refresh_command().unwrap();
    assert!(!home.command().exists());

    let snippet: Value = serde_json::from_str(&home.registry.snippet()).unwrap();
    let entry = json!({ "command": home.command(), "args": ["mcp", "--client", "other"] });
    assert_eq!(snippet["mcpServers"]["porchlight"], entry);
    assert_eq!(home.read(home.command()), "version 1");
}
