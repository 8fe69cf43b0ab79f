//! Reading scans. The ignored tests need the models: `cargo xtask test` fetches them, and names their folder in `SCAN_MODELS`.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, reason = "tests set their own files up")]

mod support;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use serde_json::json;
use support::pdf::pdf;
use support::{Home, Peer, eventually};

const LEASE: &str = "The deposit for the flat is 1,250.00 euros.\nIt is paid back when the lease ends.";

fn models() -> PathBuf {
    std::env::var_os("SCAN_MODELS").unwrap().into()
}

fn turn_on(home: &Home) {
    home.run(&["scans", "on", "--from", models().to_str().unwrap()]);
}

/// Makes `lease.png`, turned so many degrees, and `lease.pdf` of it.
fn scan(home: &Home, server: &mut Peer, degrees: u32) {
    home.write("R/typed.pdf", pdf(&[LEASE]));
    let picture = json!({ "sources": [{ "path": "typed.pdf", "rotate": degrees }], "destination": "lease.png", "max_side": 1100 });
    server.call("convert_files", picture);
    server.call("convert_files", json!({ "sources": ["lease.png"], "destination": "lease.pdf" }));
    fs::remove_file(home.path("R/typed.pdf")).unwrap();
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in: {text}"));
}

fn installed(home: &Home) -> usize {
    let names = fs::read_dir(home.path(".porchlight")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with("scans-") && name != "scans-1").count()
}

/// Answers each request with the status, the length that it claims and the body that `answer` gives for its first line.
fn download(home: &Home, answer: fn(&str) -> (u16, usize, Vec<u8>)) -> std::process::Output {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let (status, length, body) = answer(&request[0]);
            let head =
                format!("HTTP/1.1 {status} X\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    home.command(&["scans", "on"]).env("HF_ENDPOINT", address).output().unwrap()
}

#[test]
fn until_it_is_turned_on_replies_say_that_it_can_be() {
    let home = Home::new();
    let mut server = home.server();
    scan(&home, &mut server, 0);
    assert_has(&server.call("read_file", json!({ "path": "lease.pdf" })), &["has no text", "turns that on"]);
    assert_has(&server.call("search_documents", json!({ "query": "deposit" })), &["1 file", "turns that on"]);
}

#[test]
fn a_download_that_fails_is_cut_or_is_of_another_file_installs_nothing() {
    let home = Home::new();
    let cause = |answer| {
        let output = download(&home, answer);
        assert!(!output.status.success() && installed(&home) == 0);
        String::from_utf8(output.stderr).unwrap()
    };
    assert_has(&cause(|_| (403, 0, Vec::new())), &["403", "from a folder"]);
    assert_has(&cause(|_| (200, 900_000, vec![0; 500_000])), &["could not be downloaded"]);
    assert_has(&cause(|_| (200, 3, b"abc".to_vec())), &["not the file that Porchlight expects"]);
}

#[test]
#[ignore = "needs the models"]
fn the_models_are_downloaded_from_their_makers_addresses() {
    let home = Home::new();
    let output = download(&home, |request| {
        let path = request.split(' ').nth(1).unwrap().strip_prefix("/PaddlePaddle/").unwrap();
        let converted =
            if path.contains("_det_") { "PP-OCRv6_det_small.onnx" } else { "PP-OCRv6_rec_small.onnx" };
        let body = fs::read(models().join(path.replace("/resolve/main", "")))
            .or_else(|_| fs::read(models().join(converted)))
            .unwrap();
        (200, body.len(), body)
    });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(installed(&home), 3);
    home.run(&["scans", "off"]);
    assert_eq!(installed(&home), 0);
}

#[test]
#[ignore = "needs the models"]
fn a_turned_scan_is_read_with_its_picture_previewed_found_and_made_searchable() {
    let home = Home::new();
    let mut server = home.server();
    scan(&home, &mut server, 270);
    turn_on(&home);
    for path in ["lease.pdf", "lease.png"] {
        let reply = server.attempt("read_file", json!({ "path": path })).content;
        assert_has(&reply[0].to_string(), &["recognised", "deposit for the flat is 1,250.00 euros"]);
        assert_eq!(reply[1]["type"], "image");
    }
    assert_has(
        &server.call("read", json!({ "sources": ["lease.pdf"], "preview": 200 })),
        &["deposit", "Recognised"],
    );
    let found = server.call("search_documents", json!({ "query": "deposit" }));
    assert_has(&found, &["lease.png", "lease.pdf", "recognised from a scan"]);

    server.call("convert_files", json!({ "sources": ["lease.png"], "destination": "searchable.pdf" }));
    home.run(&["scans", "off"]);
    assert_has(
        &server.call("read_file", json!({ "path": "searchable.pdf" })),
        &["recognised", "deposit for the flat is 1,250.00 euros"],
    );
    assert!(!server.call("read_file", json!({ "path": "lease.pdf" })).contains("deposit"));
    assert!(!server.call("search_documents", json!({ "query": "deposit" })).contains("lease.png"));
}

#[test]
#[ignore = "needs the models"]
fn the_app_reads_each_page_once_and_forgets_it_when_its_folder_is_unshared() {
    let home = Home::new();
    scan(&home, &mut home.server(), 0);
    fs::remove_file(home.path("R/lease.pdf")).unwrap();
    home.share(&[]);
    let mut app = home.sidecar();
    app.ask("turn_scans_on", json!({ "from": models() }));
    let mut finds = |name: &str| {
        eventually(|| {
            app.ask("search", json!({ "query": "deposit" })).to_string().contains(name).then_some(())
        })
    };
    finds("lease.png");
    // With a broken model, only what was kept can give the text.
    home.write(".porchlight/scans-detector.onnx", "broken");
    fs::rename(home.path("R/lease.png"), home.path("R/moved.png")).unwrap();
    finds("moved.png");

    let kept = || {
        ["scans.db", "scans.db-wal"].iter().any(|name| {
            String::from_utf8_lossy(
                &fs::read(home.path(&format!(".porchlight/scans-1/{name}"))).unwrap_or_default(),
            )
            .contains("deposit")
        })
    };
    assert!(kept());
    home.run(&["folders", "remove", &home.path("R")]);
    assert!(!kept());
}
