//! How a request fails: with a status, and `{"error": "the cause"}`.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use kalmar_bitboards::Mistake;
use serde_json::json;

use crate::Error;

pub type Result<T = Response> = std::result::Result<T, Refusal>;

#[derive(Clone)]
pub struct Refusal {
    status: StatusCode,
    pub cause: String,
    /// Where the cause is in a rules file.
    mistake: Option<Box<Mistake>>,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Refusal {
        Refusal { status, cause: cause.to_string(), mistake: None }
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
        let mut document = json!({ "error": self.cause });
        if let Some(at) = self.mistake {
            document["mistake"] =
                json!({ "line": at.line, "column": at.column, "cause": at.message });
        }
        (self.status, Json(document)).into_response()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        match error {
            Error::Rules(error) => error.into(),
            Error::TooLarge(_) => Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error),
            _ if error.is_input() => Refusal::bad_request(error),
            _ => Refusal::internal(error),
        }
    }
}

impl From<kalmar_bitboards::Error> for Refusal {
    fn from(error: kalmar_bitboards::Error) -> Refusal {
        let refusal = Refusal::bad_request(&error);
        match error {
            kalmar_bitboards::Error::File(mistake) => Refusal { mistake: Some(mistake), ..refusal },
            _ => refusal,
        }
    }
}
