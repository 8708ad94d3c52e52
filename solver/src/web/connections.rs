//! Accepting connections, and closing the idle and stalled ones.

use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutWriter;

#[derive(Clone, Copy)]
pub struct Timeouts {
    /// For the whole head of the next request.
    pub read: Duration,
    /// For the client to take any more of a response.
    pub write: Duration,
}

pub const TIMEOUTS: Timeouts =
    Timeouts { read: Duration::from_secs(10), write: Duration::from_secs(30) };

pub async fn serve(mut listener: TcpListener, router: Router, timeouts: Timeouts) {
    loop {
        // Unlike the listener's own method, this one retries when file descriptors run out.
        let (stream, _) = Listener::accept(&mut listener).await;
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(timeouts.write));
        let service = TowerToHyperService::new(router.clone());
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(timeouts.read)
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        tokio::spawn(connection);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read, Write};
    use std::net::TcpStream;
    use std::sync::mpsc;

    use axum::body::Body;
    use axum::routing::get;
    use tokio::time::sleep;

    use super::*;

    const SHORT: Duration = Duration::from_millis(100);
    /// Only there to end a test that would hang.
    const LONG: Duration = Duration::from_secs(300);

    /// Sends `text` to a server with short timeouts.
    fn sent(router: Router, text: &str) -> TcpStream {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        client.set_read_timeout(Some(LONG)).unwrap();
        client.write_all(text.as_bytes()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let timeouts = Timeouts { read: SHORT, write: SHORT };
        let serving =
            async move { serve(TcpListener::from_std(listener).unwrap(), router, timeouts).await };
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
