//! The server over HTTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::common::*;
use crate::support::Home;

const TOKEN: &str = "Authorization: Bearer sesame\r\n";

struct Listening {
    child: Child,
    host: String,
}

impl Listening {
    fn start(command: &mut Command) -> Self {
        let (mut child, mut line) = (command.stderr(Stdio::piped()).spawn().unwrap(), String::new());
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        while !line.contains("Listening on") {
            assert!(stderr.read_line(&mut line).unwrap() > 0, "{line}");
        }
        std::thread::spawn(move || std::io::copy(&mut stderr, &mut std::io::sink()));
        Self {
            child,
            host: line.rsplit("http://").next().unwrap().trim().trim_end_matches("/mcp").to_owned(),
        }
    }

    fn with_token(home: &Home) -> Self {
        Self::start(
            home.command(&["mcp", &home.path("R"), "--http", "--port", "0"])
                .env("PORCHLIGHT_TOKEN", "sesame"),
        )
    }

    /// The status and the whole response. `headers` may bring a `Host` of their own.
    fn request(&self, route: &str, headers: &str, body: &str) -> (u16, String) {
        let host = if headers.contains("Host:") { String::new() } else { format!("Host: {}\r\n", self.host) };
        let usual = "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nConnection: close";
        let request = format!(
            "{route} HTTP/1.1\r\n{host}{headers}{usual}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn read_file(&self, headers: &str) -> (u16, String) {
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "read_file", "arguments": { "path": "a.txt" } } });
        self.request("POST /mcp", headers, &call.to_string())
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_three_routes_answer() {
    let home = Home::new();
    home.write("R/a.txt", "first\nsecond\n");
    let server = Listening::with_token(&home);
    let (status, response) = server.request("GET /", "", "");
    assert!(status == 200 && response.ends_with("\r\n\r\nMCP server is running"), "{response}");
    assert_has(&server.read_file(TOKEN).1, &[" 200 ", r"first\nsecond\n"]);

    let paste = |marker| {
        json!({ "source": { "file": "a.txt", "start_pattern": "first" }, "target": { "file": "a.txt", "marker": marker, "position": "after" } }).to_string()
    };
    assert_has(&server.request("POST /copy_paste", TOKEN, &paste("second")).1, &[" 200 ", "Copied 1 line"]);
    assert_has(
        &server.request("POST /copy_paste", TOKEN, &paste("absent")).1,
        &[" 400 ", "target.marker not found"],
    );
    assert_has(&server.request("POST /copy_paste", TOKEN, "{").1, &[" 400 ", "not a JSON object"]);
    assert_eq!(home.read("R/a.txt"), "first\nsecond\nfirst\n");
    assert_eq!(server.request("GET /elsewhere", TOKEN, "").0, 404);
}

#[test]
fn only_a_local_caller_with_the_token_is_served() {
    let home = Home::new();
    home.write("R/a.txt", "the contents");
    let server = Listening::with_token(&home);
    let port = server.host.strip_prefix("127.0.0.1:").expect("it listens on loopback");
    for (headers, status) in [
        (String::new(), 401),
        ("Authorization: Bearer wrong\r\n".to_owned(), 401),
        (format!("{TOKEN}Host: foreign.invalid:{port}\r\n"), 403),
        (format!("{TOKEN}Origin: http://foreign.invalid\r\n"), 403),
        (format!("{TOKEN}Origin: null\r\n"), 403),
        (format!("{TOKEN}Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"), 200),
    ] {
        let (found, response) = server.read_file(&headers);
        assert_eq!((found, response.contains("the contents")), (status, status == 200), "{headers}");
        assert!(!response.to_lowercase().contains("access-control-allow-origin"));
    }
    assert_eq!(server.request("POST /copy_paste", "", "{}").0, 401);
    let open =
        Listening::start(&mut home.command(&["mcp", &home.path("R"), "--http", "--port", "0", "--no-token"]));
    assert_eq!([open.read_file("").0, open.read_file("Origin: http://foreign.invalid\r\n").0], [200, 403]);
}

#[test]
fn variables_come_from_a_named_env_file_and_never_from_the_working_directory() {
    let home = Home::new();
    home.write("R/a.txt", "a");
    let settings =
        "# Saved by Notepad\r\nTRANSPORT_MODE=HTTP\r\nPORT=0\r\nPORCHLIGHT_TOKEN=\"from the file\"\r\n";
    let file = home.write(".env", format!("\u{feff}{settings}"));
    assert_eq!(home.server().call("read_file", json!({ "path": "a.txt" })), "a");
    let command = || home.command(&["mcp", &home.path("R"), "--env-file", &file]);
    assert_eq!(Listening::start(&mut command()).read_file("Authorization: Bearer from the file\r\n").0, 200);
    assert_eq!(Listening::start(command().env("PORCHLIGHT_TOKEN", "sesame")).read_file(TOKEN).0, 200);
}

#[test]
fn a_start_that_fails_says_why_and_exits_with_1() {
    let (home, taken) = (Home::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    for (flags, variable, value, words) in [
        (&[][..], "TRANSPORT_MODE", "pigeon", "TRANSPORT_MODE"),
        (&["--http", "--no-token"], "PORT", &port, "Choose another port"),
        (&["--http", "--no-token"], "PORT", "high", "PORT"),
        (&["--port", "0"], "PORT", "0", "Add --http"),
        (&["--env-file", "gone.env"], "PORT", "0", "gone.env"),
    ] {
        let output = home.command(&[&["mcp"], flags].concat()).env(variable, value).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_has(&String::from_utf8_lossy(&output.stderr), &[words]);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_with_0() {
    let home = Home::new();
    for signal in [rustix::process::Signal::INT, rustix::process::Signal::TERM] {
        let mut server = Listening::with_token(&home);
        assert_eq!(server.request("GET /", "", "").0, 200);
        rustix::process::kill_process(rustix::process::Pid::from_child(&server.child), signal).unwrap();
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}
