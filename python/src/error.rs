//! The library's errors as Python's.

use kalmar::bitboards::catch_refusal;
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

/// Runs a game's rules, which may give up on a rules file that goes past a limit.
pub fn checked<T>(work: impl FnOnce() -> kalmar::Result<T>) -> PyResult<T> {
    catch_refusal(work).map_err(raised)?.map_err(raised)
}

/// A JSON document as dicts and lists.
pub fn loaded(py: Python<'_>, document: impl ToString) -> PyResult<Bound<'_, PyAny>> {
    py.import("json")?.call_method1("loads", (document.to_string(),))
}
