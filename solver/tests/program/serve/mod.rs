//! `kalmar serve`. Each test starts a server of its own, on a free loopback port.

mod api;
mod board;
mod guard;
mod load;
mod proof;
mod rules_files;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::support::Sandbox;

struct Served {
    sandbox: Sandbox,
    process: Child,
    /// Such as `127.0.0.1:40001`.
    address: String,
}

#[derive(Debug)]
struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Served {
    fn start(flags: &str) -> Served {
        Served::start_in(Sandbox::new(), flags)
    }

    fn start_in(sandbox: Sandbox, flags: &str) -> Served {
        let mut process = sandbox.command(&format!("serve --port 0 {flags}")).spawn().unwrap();
        let mut greeting = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();
        let address = greeting.split('/').nth(2).expect("an address is printed").to_owned();
        Served { sandbox, process, address }
    }

    /// Sends a request with just these headers, and leaves the answer to be read.
    fn open(&self, method: &str, target: &str, headers: &[&str]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let target = target.replace(' ', "+");
        // In HTTP/1.0 a body is simply the rest of the connection.
        stream
            .write_all(format!("{method} {target} HTTP/1.0\r\n{headers}\r\n").as_bytes())
            .unwrap();
        stream
    }

    fn send(&self, method: &str, target: &str, headers: &[&str]) -> Answer {
        let mut text = String::new();
        self.open(method, target, headers).read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn host(&self) -> String {
        format!("Host: {}", self.address)
    }

    fn call(&self, method: &str, path: &str) -> Answer {
        self.send(method, &format!("/api/v1/{path}"), &[&self.host()])
    }

    /// The answer to a `GET` that must succeed.
    #[track_caller]
    fn get(&self, path: &str) -> Value {
        let answer = self.call("GET", path);
        assert_eq!(answer.status, 200, "{path}: {answer:?}");
        answer.json()
    }

    fn solve(&self, game: &str) {
        assert_eq!(self.call("POST", &format!("solve?game={game}")).status, 202);
        assert_eq!(self.ended()["state"], "done");
    }

    /// The latest solve, once it has ended.
    fn ended(&self) -> Value {
        loop {
            match self.get("solve") {
                job if job["state"] == "running" => std::thread::sleep(Duration::from_millis(10)),
                job => return job,
            }
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Answer {
    #[track_caller]
    fn json(&self) -> Value {
        assert!(self.head.contains("content-type: application/json"), "{self:?}");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn is_error(&self, status: u16, cause: &str) {
        assert_eq!(self.status, status, "{self:?}");
        assert!(self.json()["error"].as_str().unwrap().contains(cause), "{self:?}");
    }
}
