//! Several clients at once, and clients that go away.

use std::fs;

use serde_json::json;

use crate::calls::*;
use crate::support::{Home, eventually};

#[test]
fn twenty_parallel_edits_from_two_clients_all_land() {
    let home = Home::new();
    let lines = |word: &str| String::from_iter((0..20).map(|number| format!("{word} {number};\n")));
    home.write("R/a.txt", lines("old"));
    let mut servers = [home.server(), home.server()];
    let start = |number: usize| {
        servers[number % 2].starts(edit("a.txt", &format!("old {number};"), &format!("new {number};")))
    };
    let ids: Vec<_> = (0..20).map(start).collect();
    ids.into_iter().enumerate().for_each(|(number, id)| drop(servers[number % 2].outcome(id).unwrap()));
    assert_eq!(home.read("R/a.txt"), lines("new"));
    servers[0].does(undo_all());
    assert_eq!(home.read("R/a.txt"), lines("old"));
}

#[test]
fn a_server_whose_client_leaves_exits_with_no_file_half_written() {
    let home = Home::new();
    let mut server = home.server();
    server.starts(batch(
        "put",
        (0..5000).map(|number| json!({ "path": format!("{number}.docx"), "content": "# Text" })),
    ));
    eventually(|| home.has("R/0.docx").then_some(()));
    drop(server.child.stdin.take());
    assert!(eventually(|| server.child.try_wait().unwrap()).success());
    let names = home.names();
    assert!(names.len() < 5000, "it carried on");
    for name in names {
        assert!(name.ends_with(".docx"), "{name}");
        zip::ZipArchive::new(fs::File::open(home.path(&format!("R/{name}"))).unwrap()).unwrap();
    }
}

#[test]
fn ten_servers_see_whole_settings_while_the_window_saves_them() {
    let home = Home::new();
    home.write("R/Diary", "private");
    home.share(&[]);
    let mut window = home.sidecar();
    window.ask("set_privacy_patterns", json!({ "patterns": ["Diary"] }));
    let mut servers: Vec<_> = (0..10).map(|_| home.server()).collect();
    for round in 1..=10 {
        let saving = window.begin("set_preferences", json!({ "preferences": { "undo_days": round } }));
        let ids: Vec<_> = servers.iter_mut().map(|server| server.starts(read("Diary"))).collect();
        home.share(&[]);
        for (server, id) in servers.iter_mut().zip(ids) {
            assert_says(&server.outcome(id).unwrap_err(), "privacy rule");
        }
        assert!(window.answer(saving).unwrap().get("error").is_none());
        assert_eq!(window.ask("preferences", json!({}))["undo_days"], round);
    }
    drop(window);
    home.claude().does(put("a.txt", "while it was closed"));
    let activity = home
        .sidecar()
        .ask("activity", json!({ "filter": "all", "search": "", "before": null, "limit": 500 }));
    assert_eq!((activity.as_array().unwrap().len(), &activity[0]["summary"]), (101, &json!("created a.txt")));
}
