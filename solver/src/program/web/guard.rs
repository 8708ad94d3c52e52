//! What keeps other sites out.
//!
//! A page of any site can make the user's browser call a local port. Its calls carry a foreign
//! `Origin` or `Sec-Fetch-Site`, or, if the site has pointed its own name at this machine, a
//! foreign `Host`.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CONTENT_LENGTH, HOST, ORIGIN, TRANSFER_ENCODING};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::refusal::{Refusal, Result};

/// The most bytes in each of a request's address, headers and body: room for thousands of moves.
const LARGEST: usize = 32 << 10;

const RESPONSE_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The names by which the server may be called.
pub struct Guard {
    address: IpAddr,
    names: Vec<String>,
}

impl Guard {
    /// Allows the address that is listened on, the loopback names, and `names`.
    pub fn new(address: IpAddr, mut names: Vec<String>) -> Guard {
        names.push("localhost".to_owned());
        Guard { address, names }
    }

    /// Any port will do, so that a tunnel works.
    fn is_own(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) if ip.is_loopback() || ip == self.address || self.address.is_unspecified() => {
                true
            }
            _ => self.names.iter().any(|name| name.eq_ignore_ascii_case(authority.host())),
        }
    }

    fn check_sender(&self, request: &Request) -> Result<()> {
        let forbidden = |cause| Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        let headers = request.headers();
        let hosts: Vec<&str> = values(headers, HOST.as_str()).collect();
        let target_is_own = request.uri().authority().is_none_or(|it| self.is_own(it.as_str()));
        let host = match hosts[..] {
            [host] if self.is_own(host) && target_is_own => host,
            _ => return forbidden("the Host is not this server; --allow-host gives it more names"),
        };
        let is_page = |origin: &str| {
            let rest = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            rest.is_some_and(|rest| rest.eq_ignore_ascii_case(host))
        };
        if !values(headers, ORIGIN.as_str()).all(is_page) {
            return forbidden("the Origin is another site");
        }
        // Another site may link to the page, but not to the API.
        let is_foreign = |site| !matches!(site, "same-origin" | "none");
        if request.uri().path() != "/" && values(headers, "sec-fetch-site").any(is_foreign) {
            return forbidden("the request comes from another site");
        }
        Ok(())
    }
}

fn check_size(request: &Request) -> Result<()> {
    let headers = request.headers();
    let header_bytes: usize = headers.iter().map(|it| it.0.as_str().len() + it.1.len()).sum();
    let is_small = |length: &str| length.parse().is_ok_and(|bytes: usize| bytes <= LARGEST);
    let (status, part) = if request.uri().to_string().len() > LARGEST {
        (StatusCode::URI_TOO_LONG, "address")
    } else if header_bytes > LARGEST {
        (StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "headers")
    } else if headers.contains_key(TRANSFER_ENCODING)
        || !values(headers, CONTENT_LENGTH.as_str()).all(is_small)
    {
        (StatusCode::PAYLOAD_TOO_LARGE, "body")
    } else {
        return Ok(());
    };
    Err(Refusal::new(status, format!("a request's {part} may have at most {LARGEST} bytes")))
}

/// Each value of a header. One that is not plain text is empty, and so matches nothing.
fn values<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default())
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match check_size(&request).and_then(|()| guard.check_sender(&request)) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in RESPONSE_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
