//! A client for MCP servers and the sidecar that adds next to nothing to the times it takes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub struct Session {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Session {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        Ok(Self {
            output: BufReader::with_capacity(1 << 20, child.stdout.take().context("no stdout")?),
            child,
        })
    }

    pub fn mcp(command: &mut Command) -> Result<Self> {
        let mut session = Self::spawn(command)?;
        session.ask("initialize", json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } }))?;
        session.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n").map(|()| session)
    }

    fn send(&mut self, line: &str) -> Result<()> {
        Ok(self.child.stdin.as_mut().context("no stdin")?.write_all(line.as_bytes())?)
    }

    /// The time until the answer's last byte, and its result.
    pub fn ask(&mut self, method: &str, params: Value) -> Result<(Duration, Value)> {
        let request =
            format!("{}\n", json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let started = Instant::now();
        self.send(&request)?;
        loop {
            let mut line = String::new();
            ensure!(self.output.read_line(&mut line)? > 0, "the server ended");
            let (time, mut answer) = (started.elapsed(), serde_json::from_str::<Value>(&line)?);
            ensure!(answer.get("error").is_none(), "{method}: {answer}");
            if answer["id"] == 1 {
                return Ok((time, answer["result"].take()));
            }
        }
    }

    /// A tool's text, or its refusal.
    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Result<(Duration, Result<String, String>)> {
        let (time, result) = self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))?;
        let text = result["content"][0]["text"].as_str().unwrap_or_default().to_owned();
        Ok((time, if result["isError"] == true { Err(text) } else { Ok(text) }))
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<(Duration, String)> {
        let (time, outcome) = self.attempt(tool, arguments)?;
        Ok((time, outcome.map_err(|refusal| anyhow::anyhow!("{tool}: {refusal}"))?))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
