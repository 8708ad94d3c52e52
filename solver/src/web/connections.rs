//! Accepting connections, and closing those whose client has gone quiet.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Sleep, sleep};

/// How long the server waits for a client.
#[derive(Clone, Copy)]
pub struct Patience {
    /// For the whole head of its next request.
    pub request: Duration,
    /// For it to take any more of an answer.
    pub reading: Duration,
}

impl Patience {
    pub const USUAL: Patience =
        Patience { request: Duration::from_secs(10), reading: Duration::from_secs(30) };
}

pub async fn serve(mut listener: TcpListener, router: Router, patience: Patience) {
    loop {
        // Unlike the listener's own method, this one outlasts a shortage of file descriptors.
        let (stream, _) = Listener::accept(&mut listener).await;
        let stream = Impatient { stream, patience: patience.reading, stall: None };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience.request)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(connection);
    }
}

/// A stream whose writing fails once it has stalled for too long.
struct Impatient {
    stream: TcpStream,
    patience: Duration,
    stall: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for Impatient {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Impatient {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write(context, bytes) {
            self.stall = None;
            return Poll::Ready(written);
        }
        let patience = self.patience;
        ready!(self.stall.get_or_insert_with(|| Box::pin(sleep(patience))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;
    use std::sync::mpsc;

    use axum::body::Body;
    use axum::routing::get;

    use super::*;

    const SHORT: Duration = Duration::from_millis(100);
    /// Only there to end a test that would hang.
    const LONG: Duration = Duration::from_secs(300);

    /// Sends `text` to a server that has little patience.
    fn sent(router: Router, text: &str) -> TcpStream {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.set_read_timeout(Some(LONG)).unwrap();
        client.write_all(text.as_bytes()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let patience = Patience { request: SHORT, reading: SHORT };
        let serving =
            async move { serve(TcpListener::from_std(listener).unwrap(), router, patience).await };
        std::thread::spawn(move || runtime.block_on(serving));
        client
    }

    #[test]
    fn a_quiet_client_is_dropped_but_a_slow_answer_is_not() {
        let slow = async || {
            sleep(3 * SHORT).await;
            "at last"
        };
        let whole = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
        let half_a_body = "GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nhalf";
        for text in ["", "GET / HTTP/1.1\r\nHo", whole, half_a_body] {
            let mut answer = String::new();
            sent(Router::new().route("/", get(slow)), text).read_to_string(&mut answer).unwrap();
            assert_eq!(answer.ends_with("at last"), text.contains("\r\n\r\n"), "{answer}");
        }
    }

    #[test]
    fn an_answer_that_nobody_reads_is_given_up() {
        let (made, bodies) = mpsc::channel();
        let endless = move || async move {
            let (alive, dropped) = mpsc::channel::<()>();
            made.send(dropped).unwrap();
            Body::from_stream(futures_util::stream::repeat_with(move || {
                let _alive = &alive;
                io::Result::Ok(vec![0; 1 << 16])
            }))
        };
        let _client = sent(Router::new().route("/", get(endless)), "GET / HTTP/1.0\r\n\r\n");
        let dropped = bodies.recv_timeout(LONG).unwrap();
        assert_eq!(dropped.recv_timeout(LONG), Err(mpsc::RecvTimeoutError::Disconnected));
    }
}
