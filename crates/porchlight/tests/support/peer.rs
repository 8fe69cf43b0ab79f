use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Far longer than anything takes. It only keeps a broken test from hanging.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// An MCP server or a sidecar, spoken to in lines of JSON. It is killed when dropped.
pub struct Peer {
    pub child: Child,
    lines: Receiver<Value>,
    /// What has arrived and has not been waited for: notifications, events and other answers.
    pub unclaimed: Vec<Value>,
    last_id: u64,
}

#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
    pub content: Vec<Value>,
}

impl Peer {
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| {
                sender.send(serde_json::from_str(&line).expect("stdout carries only JSON"))
            })
        });
        Self { child, lines, unclaimed: Vec::new(), last_id: 0 }
    }

    /// Starts an MCP server and shakes hands.
    pub fn mcp(command: Command) -> Self {
        Self::mcp_as("Tester", command)
    }

    pub fn mcp_as(name: &str, command: Command) -> Self {
        let mut server = Self::spawn(command);
        server.ask("initialize", json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": name, "version": "1" } }));
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    /// A peer that has died shows it by not answering.
    pub fn send(&mut self, message: &Value) {
        let _ = self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes());
    }

    /// Sends a request without waiting, and returns its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    /// The whole answer, or `None` if the process ended first.
    #[track_caller]
    pub fn answer(&mut self, id: u64) -> Option<Value> {
        loop {
            if let Some(index) = self.unclaimed.iter().position(|message| message["id"] == id) {
                return Some(self.unclaimed.remove(index));
            }
            match self.lines.recv_timeout(LONGEST_WAIT) {
                Ok(message) => self.unclaimed.push(message),
                Err(mpsc::RecvTimeoutError::Disconnected) => return None,
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("request {id} got no answer"),
            }
        }
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut answer = self.answer(id).expect("the process ended");
        assert!(answer.get("error").is_none(), "{method}: {answer}");
        answer["result"].take()
    }

    /// The problem of a request that must fail.
    #[track_caller]
    pub fn problem(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut answer = self.answer(id).expect("the process ended");
        assert!(answer.get("error").is_some(), "{method}: {answer}");
        answer["error"].take()
    }

    pub fn begin_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.begin("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    pub fn reply(&mut self, id: u64) -> Option<Reply> {
        let answer = self.answer(id)?;
        let content = answer["result"]["content"]
            .as_array()
            .unwrap_or_else(|| panic!("not a tool's reply: {answer}"))
            .clone();
        let text = content.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n");
        Some(Reply { text, is_error: answer["result"]["isError"] == true, content })
    }

    #[track_caller]
    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.begin_call(tool, arguments);
        self.reply(id).expect("the server ended")
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.attempt(tool, arguments);
        assert!(!reply.is_error, "{tool}: {}", reply.text);
        reply.text
    }

    /// The envelope of a call to one of conduit's tools that must succeed as a whole.
    #[track_caller]
    pub fn json(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(tool, arguments)).unwrap()
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn refusal(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.attempt(tool, arguments);
        assert!(reply.is_error, "{tool} succeeded: {}", reply.text);
        reply.text
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < LONGEST_WAIT, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}
