//! A web server on loopback for tests to fetch from.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Request {
    pub path: String,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: String,
}

pub struct Site {
    /// With its port.
    pub host: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Site {
    pub fn start(
        answer: impl Fn(&Request, &mut TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { host: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let (answer, requests) = (Arc::new(answer), site.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (answer, requests) = (answer.clone(), requests.clone());
                std::thread::spawn(move || {
                    let request = receive(&stream)?;
                    requests.lock().unwrap().push(request.clone());
                    answer(&request, &mut stream)
                });
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn receive(stream: &TcpStream) -> io::Result<Request> {
    let (mut reader, mut head, mut body) = (BufReader::new(stream), String::new(), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let (path, head) = (head.split(' ').nth(1).unwrap_or_default().to_owned(), head.to_lowercase());
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    Ok(Request { path, head, body })
}

/// `headers` are whole lines, with no line end after the last.
pub fn respond(stream: &mut TcpStream, status: u16, headers: &str, body: impl AsRef<[u8]>) -> io::Result<()> {
    let body = body.as_ref();
    let head = format!(
        "HTTP/1.1 {status} -\r\n{headers}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), body].concat())
}
