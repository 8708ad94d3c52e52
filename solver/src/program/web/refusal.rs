//! How a request fails: with a status, and `{"error": "the cause"}`.

use crate::Error;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Result<T = Response> = std::result::Result<T, Refusal>;

pub struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Refusal {
        Refusal { status, cause: cause.to_string() }
    }

    pub fn bad_request(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, cause)
    }

    /// A failure that is not the client's fault.
    pub fn internal(cause: impl ToString) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(serde_json::json!({ "error": self.cause }))).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        match error {
            Error::TooLarge(_) => Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error),
            _ if error.is_input() => Refusal::bad_request(error),
            _ => Refusal::internal(error),
        }
    }
}

impl From<crate::bitboards::Error> for Refusal {
    fn from(error: crate::bitboards::Error) -> Refusal {
        Refusal::bad_request(error)
    }
}
