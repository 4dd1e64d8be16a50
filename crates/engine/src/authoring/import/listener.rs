//! Takes the posts of a browser extension on this machine.

use anyhow::{Context, Result, ensure};
use gavel_model::Bytes;
use serde_json::Value as Json;
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    time::Duration,
};

const MAX_HEAD_SIZE: u64 = 64 << 10;
const MAX_BODY_SIZE: Bytes = Bytes::mib(32);
const MAX_HEADERS: usize = 100;
/// A browser may open a connection that it never uses, and the next must not wait for ever.
const TIMEOUT: Duration = Duration::from_secs(2);

pub struct CompanionListener(TcpListener);

pub struct Post(TcpStream);

impl CompanionListener {
    pub fn on_loopback(port: u16) -> io::Result<CompanionListener> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(CompanionListener)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    pub fn next_post(&self) -> io::Result<Post> {
        loop {
            let (stream, _) = self.0.accept()?;
            stream.set_read_timeout(Some(TIMEOUT))?;
            if matches!(stream.peek(&mut [0]), Ok(1..)) {
                return Ok(Post(stream));
            }
        }
    }
}

impl Post {
    pub fn json(&self) -> Result<Json> {
        let mut stream = BufReader::new(&self.0).take(MAX_HEAD_SIZE);
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") && stream.read_until(b'\n', &mut head)? > 0 {}
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let is_whole = request
            .parse(&head)
            .is_ok_and(|status| status.is_complete());
        ensure!(
            is_whole && request.method == Some("POST"),
            "it is no HTTP POST"
        );
        let header = |name: &str| {
            let found = request
                .headers
                .iter()
                .find(|it| it.name.eq_ignore_ascii_case(name));
            found.map(|found| String::from_utf8_lossy(found.value).to_lowercase())
        };
        // Any web page can post to this machine, but not hide where it comes from.
        let is_extension = |origin: String| origin.contains("-extension://");
        ensure!(
            header("origin").is_none_or(is_extension),
            "it comes from a web page"
        );
        let is_json = header("content-type").is_some_and(|it| it.starts_with("application/json"));
        ensure!(is_json, "its Content-Type is not application/json");
        let length = header("content-length").and_then(|length| length.parse().ok());
        let length: u64 = length.context("it has no Content-Length")?;
        ensure!(
            length <= MAX_BODY_SIZE.0,
            "it is larger than {MAX_BODY_SIZE}"
        );
        stream.set_limit(length);
        serde_json::from_reader(stream).context("its JSON cannot be read")
    }

    /// The extension does not wait for this, so it may well not arrive.
    pub fn answer(mut self, was_taken: bool) {
        let status = if was_taken {
            "200 OK"
        } else {
            "400 Bad Request"
        };
        let _ = write!(
            self.0,
            "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        );
    }
}
