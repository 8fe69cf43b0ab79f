//! conduit's variables, its first-use notice and its log.

use serde_json::{Value, json};

use crate::common::*;
use crate::support::{Home, Peer};

fn configuration(server: &mut Peer) -> Value {
    server.json("list", json!({ "operation": "system_info", "info_type": "server_capabilities" }))["results"]
        ["active_configuration"]
        .take()
}

#[test]
fn each_variable_is_taken_and_an_unparsable_one_falls_back_to_its_default() {
    let home = Home::new();
    let settings = [
        ("CONDUIT_HTTP_TIMEOUT_MS", "HTTP_TIMEOUT_MS", json!(30_000), json!(11)),
        ("CONDUIT_MAX_PAYLOAD_SIZE_BYTES", "MAX_PAYLOAD_SIZE_BYTES", json!(10_485_760), json!(1200)),
        ("CONDUIT_MAX_FILE_READ_BYTES", "MAX_FILE_READ_BYTES", json!(52_428_800), json!(13)),
        ("CONDUIT_MAX_FILE_READ_BYTES_FIND", "MAX_FILE_READ_BYTES_FIND", json!(52_428_800), json!(14)),
        ("CONDUIT_MAX_URL_DOWNLOAD_SIZE_BYTES", "MAX_URL_DOWNLOAD_BYTES", json!(20_971_520), json!(15)),
        ("CONDUIT_MAX_URL_DOWNLOAD_BYTES", "MAX_URL_DOWNLOAD_BYTES", json!(20_971_520), json!(15)),
        (
            "CONDUIT_IMAGE_COMPRESSION_THRESHOLD_BYTES",
            "IMAGE_COMPRESSION_THRESHOLD_BYTES",
            json!(1_048_576),
            json!(16),
        ),
        ("CONDUIT_IMAGE_COMPRESSION_QUALITY", "IMAGE_COMPRESSION_QUALITY", json!(75), json!(17)),
        ("CONDUIT_MAX_RECURSIVE_DEPTH", "MAX_RECURSIVE_DEPTH", json!(10), json!(-1)),
        ("CONDUIT_RECURSIVE_SIZE_TIMEOUT_MS", "RECURSIVE_SIZE_TIMEOUT_MS", json!(60_000), json!(19)),
        ("CONDUIT_DEFAULT_CHECKSUM_ALGORITHM", "DEFAULT_CHECKSUM_ALGORITHM", json!("sha256"), json!("md5")),
    ];
    let unparsable = settings.each_ref().map(|(variable, ..)| (*variable, "lots"));
    let defaults = configuration(&mut server_with(&home, &[], &unparsable));
    assert_eq!(defaults["ALLOWED_PATHS"], json!([home.path("R")]));
    for (variable, key, default, chosen) in settings {
        assert_eq!(defaults[key], default, "{variable}");
        let mut server = server_with(&home, &[], &[(variable, chosen.to_string().trim_matches('"'))]);
        assert_eq!(configuration(&mut server)[key], chosen, "{variable}");
    }
    let mut server = server_with(&home, &[], &[("CONDUIT_IMAGE_COMPRESSION_QUALITY", "101")]);
    assert_eq!(configuration(&mut server)["IMAGE_COMPRESSION_QUALITY"], 75);
}

#[test]
fn the_read_and_request_limits_are_enforced() {
    let home = Home::new();
    home.write("R/a.txt", "0123456789".repeat(20));
    let mut server = server_with(
        &home,
        &[],
        &[
            ("CONDUIT_MAX_FILE_READ_BYTES", "100"),
            ("CONDUIT_MAX_PAYLOAD_SIZE_BYTES", "1000"),
            ("CONDUIT_DEFAULT_CHECKSUM_ALGORITHM", "md5"),
        ],
    );
    for range in [json!({}), json!({ "length": 101 })] {
        assert_eq!(read(&mut server, "a.txt", range)["error_code"], "ERR_RESOURCE_LIMIT_EXCEEDED");
    }
    assert_eq!(read(&mut server, "a.txt", json!({ "offset": 153, "length": 3 }))["content"], "345");
    assert_eq!(read(&mut server, "a.txt", json!({ "format": "checksum" }))["checksum_algorithm_used"], "md5");
    let put =
        |length| json!({ "action": "put", "entries": [{ "path": "b.txt", "content": "x".repeat(length) }] });
    assert_eq!(server.json("write", put(101))["results"][0]["error_code"], "ERR_RESOURCE_LIMIT_EXCEEDED");
    assert_eq!(error_code(&mut server, "write", put(1001)), "ERR_RESOURCE_LIMIT_EXCEEDED");
    assert!(!home.has("R/b.txt"));
}

#[test]
fn the_depth_and_time_limits_stop_a_walk_and_say_so() {
    let home = Home::new();
    home.write("R/a/b/c/d/deep.txt", "deep");
    let mut server = server_with(&home, &[], &[("CONDUIT_MAX_RECURSIVE_DEPTH", "1")]);
    let found = server.json("find", json!({ "path": "." }));
    assert_eq!(each(&found["results"], "name"), ["a", "b"]);
    assert_has(text(&found["notes"][0]), &["depth limit"]);
    let sizes = json!({ "operation": "entries", "path": ".", "calculate_recursive_size": true });
    assert_has(
        text(&server.json("list", sizes.clone())["results"][0]["recursive_size_calculation_note"]),
        &["depth limit"],
    );
    let mut server = server_with(&home, &[], &[("CONDUIT_RECURSIVE_SIZE_TIMEOUT_MS", "0")]);
    assert_has(
        text(&server.json("list", sizes)["results"][0]["recursive_size_calculation_note"]),
        &["timeout"],
    );
}

#[test]
fn the_notice_comes_once_with_the_first_success_and_only_without_chosen_folders() {
    let home = Home::new();
    let echo = json!({ "operation": "echo", "params_to_echo": 1 });
    let mut server = Peer::mcp(home.command(&["mcp", "--tools", "conduit"]));
    assert_eq!(error_code(&mut server, "test", json!({ "operation": "x" })), "ERR_UNSUPPORTED_OPERATION");
    let first = server.json("test", echo.clone());
    assert_fields(&first[0], json!({ "type": "info_notice", "notice_code": "DEFAULT_PATHS_USED" }));
    assert_has(text(&first[0]["message"]), &["CONDUIT_ALLOWED_PATHS was not explicitly set"]);
    assert_eq!(first[0]["details"]["default_paths_used"][0], json!(home.root));
    assert_eq!(server.json("test", echo.clone()), first[1]);
    assert_eq!(read(&mut server, &home.write("OUT/a.txt", "a"), json!({}))["content"], "a");

    let mut command = home.command(&["mcp", "--tools", "conduit"]);
    command.env("CONDUIT_ALLOWED_PATHS", "~/R");
    assert_eq!(Peer::mcp(command).json("test", echo), first[1]);
}

#[test]
fn the_log_is_json_lines_at_the_chosen_level_and_holds_no_contents() {
    let home = Home::new();
    home.write("R/a.txt", "the contents");
    let call = |variables: &[(&str, &str)]| {
        read(&mut server_with(&home, &["--tools", "conduit"], variables), "a.txt", json!({}))
    };
    call(&[("CONDUIT_LOG_FILE_PATH", "NONE")]);
    assert!(!home.has("NONE") && !home.has("tmp/conduit-mcp.log"));
    call(&[("CONDUIT_LOG_FILE_PATH", &home.path("quiet.log")), ("LOG_LEVEL", "FATAL")]);
    assert_eq!(home.read("quiet.log"), "");
    call(&[("LOG_LEVEL", "TRACE")]);
    let log = home.read("tmp/conduit-mcp.log");
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["tool"] == "read" && line["level"] == "INFO"), "{log}");
    assert!(!log.contains("the contents"));
}
