//! A failed request: a status, and `{"error": "the cause"}`.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::api::{ApiError, ErrorKind};

pub type Result<T = Response> = std::result::Result<T, HttpError>;

pub struct HttpError(StatusCode, Value);

impl HttpError {
    pub fn new(status: StatusCode, cause: impl ToString) -> HttpError {
        HttpError(status, json!({ "error": cause.to_string() }))
    }

    pub fn internal(cause: impl ToString) -> HttpError {
        HttpError::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}

impl From<ApiError> for HttpError {
    fn from(error: ApiError) -> HttpError {
        let status = match error.kind {
            ErrorKind::Invalid => StatusCode::BAD_REQUEST,
            ErrorKind::Forbidden => StatusCode::FORBIDDEN,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::TextTooLong => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorKind::TooLarge => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        HttpError(status, error.to_json())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
