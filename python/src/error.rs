//! The library's errors as Python's.

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    kalmar,
    Error,
    PyException,
    "A failure that is not wrong input: a damaged table, too little memory, an engine's crash."
);

pub fn raised(error: impl Into<kalmar::Error>) -> PyErr {
    match error.into() {
        error if error.is_input() => wrong(error),
        error => Error::new_err(error.to_string()),
    }
}

pub fn wrong(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Runs some calls of the library, and raises the first error.
pub fn checked<T>(work: impl FnOnce() -> kalmar::Result<T>) -> PyResult<T> {
    work().map_err(raised)
}

/// A JSON document as dicts and lists.
pub fn loaded(py: Python<'_>, document: impl ToString) -> PyResult<Bound<'_, PyAny>> {
    py.import("json")?.call_method1("loads", (document.to_string(),))
}
