//! Assistants keep working while the app is moved or updated, and while versions are mixed.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, reason = "tests set their own files up")]

mod support;

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream};
use serde_json::{Value, json};
use support::{Home, Peer, eventually};

const ADDRESS: &str = ".porchlight/sidecar-address";

/// A process started while another test writes a program inherits the open file, which then cannot be run.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Puts the program in `folder`, with `version` added to its end to make it a different one.
fn install(home: &Home, folder: &str, version: &str) -> String {
    let program = home.path(&format!("{folder}/porchlight{EXE_SUFFIX}"));
    fs::create_dir_all(home.path(folder)).unwrap();
    fs::copy(env!("CARGO_BIN_EXE_porchlight"), &program).unwrap();
    File::options().append(true).open(&program).unwrap().write_all(version.as_bytes()).unwrap();
    program
}

fn command(home: &Home, program: &str, arguments: &[&str]) -> Command {
    let (usual, mut command) = (home.command(&[]), Command::new(program));
    command
        .args(arguments)
        .env_clear()
        .envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

/// Connects Cursor from a disk image, ejects that, and starts what Cursor was told to.
fn start_registered_server(home: &Home) -> (String, Peer) {
    let program = install(home, "Disk image", "");
    assert!(command(home, &program, &["connect", "cursor"]).output().unwrap().status.success());
    eventually(|| fs::remove_dir_all(home.path("Disk image")).ok());

    let config: Value = serde_json::from_str(&home.read(".cursor/mcp.json")).unwrap();
    let entry = &config["mcpServers"]["porchlight"];
    let arguments: Vec<_> = entry["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let registered = entry["command"].as_str().unwrap();
    (registered.to_owned(), Peer::mcp(command(home, registered, &arguments)))
}

fn sidecar_address(home: &Home) -> String {
    eventually(|| fs::read_to_string(home.path(ADDRESS)).ok())
}

/// What the sidecar answers to a call that is spelt as the first release spells it.
fn hand_over(home: &Home, protocol: u32, path: &str) -> Vec<Value> {
    let request = json!({
        "tool": "write_file",
        "arguments": { "path": path, "content": "new" },
        "caller": { "actor": "Cursor", "scope": "saved", "limits": { "reply_bytes": 30000 }, "allowed_hosts": [] },
        "options": { "started": 0, "chat_server_url": null, "mdify_cache_dir": null },
    });
    let mut stream = Stream::connect(sidecar_address(home).to_fs_name::<GenericFilePath>().unwrap()).unwrap();
    writeln!(stream, "{}", json!({ "protocol": protocol, "request": request })).unwrap();
    let mut answers = Vec::<Value>::new();
    for line in BufReader::new(stream).lines() {
        answers.push(serde_json::from_str(&line.unwrap()).unwrap());
        if answers.last().unwrap().get("reply").is_some() {
            break;
        }
    }
    answers
}

#[test]
fn the_registered_command_works_once_the_disk_image_is_gone() {
    let (_turn, home) = (take_turn(), Home::new());
    home.share(&[]);
    let letter = home.write("R/letter.rtf", r"{\rtf1 Dear Zoe}");

    let (_, mut server) = start_registered_server(&home);

    assert_eq!(server.call("read_file", json!({ "path": letter })).trim(), "Dear Zoe");
    home.run(&["doctor"]);
}

#[test]
fn an_update_replaces_the_command_under_a_running_server_which_then_uses_the_new_sidecar() {
    let (_turn, home) = (take_turn(), Home::new());
    home.share(&["--ask"]);
    let (registered, mut old_server) = start_registered_server(&home);

    let update = install(&home, "Applications", "the next version");
    let mut sidecar = Peer::spawn(command(&home, &update, &["serve"]));
    let size = |path: &str| fs::metadata(path).ok().map(|metadata| metadata.len());
    eventually(|| (size(&registered) == size(&update)).then_some(()));
    sidecar_address(&home);

    // Only a sidecar can ask the person.
    let call = old_server.begin_call("write_file", json!({ "path": home.path("R/a.txt"), "content": "new" }));
    let question = eventually(|| sidecar.ask("status", json!({}))["approvals"][0]["id"].as_u64());
    sidecar.ask("answer_approval", json!({ "id": question, "answer": "allow_once" }));
    assert!(!old_server.reply(call).unwrap().is_error);
    assert_eq!(home.read("R/a.txt"), "new");

    // With the app gone again, it starts its own converter, from wherever its program is now.
    drop(sidecar);
    let letter = home.write("R/letter.rtf", r"{\rtf1 Dear Zoe}");
    assert_eq!(old_server.call("read_file", json!({ "path": letter })).trim(), "Dear Zoe");
    home.run(&["doctor"]);
}

#[test]
fn the_sidecar_understands_the_first_release_and_declines_what_it_does_not_know() {
    let (_turn, home) = (take_turn(), Home::new());
    home.share(&[]);
    let _sidecar = home.sidecar();

    let answers = hand_over(&home, 1, &home.path("R/old.txt"));
    assert_eq!(answers[0], "accepted");
    assert_eq!(answers.last().unwrap()["reply"]["content"][0]["type"], "text");
    assert_eq!(home.read("R/old.txt"), "new");

    assert_eq!(hand_over(&home, u32::MAX, &home.path("R/future.txt")), ["declined"]);
    assert!(!home.has("R/future.txt"));
}

#[test]
fn a_server_that_a_newer_sidecar_declines_does_the_work_itself() {
    let (_turn, home) = (take_turn(), Home::new());
    home.share(&[]);
    let _sidecar = home.sidecar();
    let address = sidecar_address(&home) + "2";
    let name = address.as_str().to_fs_name::<GenericFilePath>().unwrap();
    let newer_sidecar = ListenerOptions::new().name(name).create_sync().unwrap();
    home.write(ADDRESS, &address);

    let mut server = home.claude();
    let call = server.begin_call("write_file", json!({ "path": home.path("R/a.txt"), "content": "new" }));
    let mut stream = BufReader::new(newer_sidecar.accept().unwrap());
    stream.read_line(&mut String::new()).unwrap();
    writeln!(stream.get_mut(), r#""declined""#).unwrap();

    assert!(!server.reply(call).unwrap().is_error);
    assert_eq!(home.read("R/a.txt"), "new");
}
