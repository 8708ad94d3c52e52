//! A child process that speaks a line protocol, and can neither block nor outlive its parent.
//!
//! Each of its streams has a thread, so that no read or write waits on it. On Unix it leads a
//! process group, so that whatever it starts ends with it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

pub(super) const MAX_LINE_LENGTH: u64 = 1 << 16;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Process {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<Vec<u8>>,
    /// The last line of its standard error.
    last_error: Arc<Mutex<String>>,
    is_killed: bool,
}

pub(super) enum Received {
    /// A line, cut off at [`MAX_LINE_LENGTH`] bytes.
    Line(Vec<u8>),
    Timeout,
    Closed,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Process> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");
        let (input, to_write) = mpsc::channel::<String>();
        let (lines_read, output) = mpsc::sync_channel(64);
        let last_error = Arc::new(Mutex::new(String::new()));
        let shared_error = last_error.clone();
        let process = Process { child, input: Some(input), output, last_error, is_killed: false };
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|it| stdin.write_all(it.as_bytes())))?;
        thread::Builder::new()
            .spawn(move || lines(stdout).try_for_each(|it| lines_read.send(it)))?;
        thread::Builder::new().spawn(move || {
            for line in lines(stderr).filter(|line| !line.trim_ascii().is_empty()) {
                let text = String::from_utf8_lossy(line.trim_ascii());
                *shared_error.lock().expect("no holder panics") = text.chars().take(200).collect();
            }
        })?;
        Ok(process)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Errors are ignored: a process that has stopped reading will fail to answer.
    pub fn send(&self, line: &str) {
        self.input.iter().for_each(|input| drop(input.send(format!("{line}\n"))));
    }

    /// Waits up to [`POLL_INTERVAL`] for a line.
    pub fn receive(&mut self) -> Received {
        // One of its own children may hold the pipe open after it has gone.
        let had_ended = self.status().is_some();
        match self.output.recv_timeout(if had_ended { 10 * POLL_INTERVAL } else { POLL_INTERVAL }) {
            Ok(line) => Received::Line(line),
            Err(RecvTimeoutError::Timeout) if !had_ended => Received::Timeout,
            Err(_) => Received::Closed,
        }
    }

    pub fn last_error(&self) -> String {
        thread::sleep(POLL_INTERVAL);
        self.last_error.lock().expect("no holder panics").clone()
    }

    /// Closes its input, and gives it this long to end by itself.
    pub fn wait(&mut self, time: Duration) -> Option<ExitStatus> {
        self.input = None;
        let deadline = Instant::now() + time;
        while self.status().is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
        self.status()
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Ends it and its group. That fails only where they have ended already.
    pub fn kill(&mut self) {
        if !std::mem::replace(&mut self.is_killed, true) {
            #[cfg(unix)]
            kill_group(self.id());
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(unix)]
pub(crate) fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(leader) = Pid::from_raw(leader.cast_signed()) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

fn lines(stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = reader.by_ref().take(MAX_LINE_LENGTH).read_until(b'\n', &mut line).ok()?;
        (length > 0).then_some(line)
    })
}
