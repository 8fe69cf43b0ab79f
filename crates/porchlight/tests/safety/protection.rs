//! What may be read but not changed.

use serde_json::json;

use crate::calls::*;
use crate::support::{Home, Peer};

fn sharing_the_home(home: &Home) -> Peer {
    Peer::mcp(home.command(&["mcp", home.root.to_str().unwrap()]))
}

#[test]
fn what_runs_code_or_grants_access_cannot_be_written() {
    let home = Home::new();
    home.write("R/a.txt", "text");
    let mut server = sharing_the_home(&home);
    let protected = [
        ".bashrc",
        ".ZSHRC",
        ".config/autostart/x.desktop",
        "Library/LaunchAgents/x.plist",
        "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/x.bat",
        ".claude.json",
        ".cursor/mcp.json",
        ".codex/config.toml",
        "R/.git/hooks/pre-commit",
        "R/.git/config",
        "R/.mcp.json",
        "R/.claude/settings.json",
    ];
    for path in protected {
        for call in [
            put(path, "x"),
            touch(path),
            mkdir(path),
            copy("R/a.txt", path),
            rename("R/a.txt", path),
            pack("R/a.txt", &format!("{path}/x.zip")),
        ] {
            server.is_refused(call, "is protected");
        }
        assert!(!home.has(path));
    }
    for path in [".porchlight/settings.json", ".porchlight/history/history.db"] {
        for call in [put(path, "x"), read(path), delete(path)] {
            server.is_refused(call, "Porchlight's own files");
        }
    }
}

#[test]
fn moving_or_copying_a_folder_plants_nothing_protected() {
    let home = Home::new();
    home.write("R/plain/settings.json", "{}");
    home.write("R/plain/autostart/x.desktop", "run");
    home.write("R/project/.git/hooks/pre-commit", "the person's");
    let mut server = sharing_the_home(&home);
    for call in [
        rename("R/plain", "R/.claude"),
        rename("R/plain", ".config"),
        delete("R/project/.git"),
        rename("R/project/.git", "R/git"),
    ] {
        server.is_refused(call, "is protected");
    }
    assert_says(&server.does(copy("R/plain", "R/.claude")), "settings.json (it could make programs run)");
    assert!(!home.has("R/.claude/settings.json") && !home.has(".config"));
    server.does(rename("R/project", "R/renamed"));
    assert_says(&server.does(read("R/renamed/.git/hooks/pre-commit")), "the person's");
}

#[test]
fn links_lead_no_way_round_protection() {
    let home = Home::new();
    home.write("R/dotfiles/bashrc", "the person's");
    home.link(".bashrc", "R/dotfiles/bashrc");
    home.link("R/link", "dotfiles");
    let mut server = home.server();
    for call in
        [put("dotfiles/bashrc", "x"), put("link/bashrc", "x"), delete("dotfiles"), rename("link", ".claude")]
    {
        server.is_refused(call, "is protected");
    }
}

#[test]
fn a_root_that_the_client_announces_widens_nothing() {
    let home = Home::new();
    let outside = home.write("OUT/a.txt", "text");
    let mut server = Peer::spawn(home.command(&["mcp", &home.path("R")]));
    let (capabilities, client) =
        (json!({ "roots": { "listChanged": true } }), json!({ "name": "Tester", "version": "1" }));
    server.ask(
        "initialize",
        json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client }),
    );
    for method in ["notifications/initialized", "notifications/roots/list_changed"] {
        server.send(&json!({ "jsonrpc": "2.0", "method": method }));
    }
    server.is_refused(read(&outside), "outside the shared folders");
    assert!(server.unclaimed.iter().all(|message| message["method"] != "roots/list"));
}

#[test]
fn a_nested_read_only_folder_wins() {
    let home = Home::new();
    let (form, plain) =
        (home.write("R/papers/tax/form.txt", "top"), home.write("R/source/tax/new.txt", "top"));
    let [tax, papers, source, zip, elsewhere] =
        ["papers/tax", "papers", "source", "x.zip", "elsewhere"].map(|name| home.path(&format!("R/{name}")));
    home.share(&[]);
    home.run(&["folders", "add", &tax, "--read-only"]);
    let mut server = home.claude();
    server.does(pack(&home.path("R/source/tax"), &zip));
    let before = home.tree();
    let calls = [
        put(&form, "x"),
        put(&home.path("R/papers/TAX/form.txt"), "x"),
        touch(&form),
        delete(&form),
        cut(&form, "top", &plain, "top"),
        rename(&form, &elsewhere),
        rename(&plain, &format!("{tax}/")),
        unpack(&zip, &tax),
    ];
    calls.into_iter().for_each(|call| drop(server.is_refused(call, "read-only folder")));
    for call in [rename(&tax, &elsewhere), delete(&tax), rename(&papers, &elsewhere), delete(&papers)] {
        server.is_refused(call, "Access denied");
    }
    for call in [unpack(&zip, &papers), copy(&source, &papers)] {
        assert_says(&server.does(call), "in a read-only folder");
    }
    home.assert_unchanged(&before);
    server.does(read(&form));
    server.does(copy(&tax, &elsewhere));
    assert_eq!(home.read("R/elsewhere/form.txt"), "top");
}

#[test]
fn a_shared_folder_itself_cannot_be_deleted_or_moved() {
    let home = Home::new();
    let mut server = Peer::mcp(home.command(&["mcp", &home.path("R"), &home.path("OUT")]));
    for call in
        [delete(&home.path("R")), delete(&home.path("R/x/..")), rename(&home.path("R"), &home.path("OUT/R"))]
    {
        server.is_refused(call, "is a shared folder");
    }
}
