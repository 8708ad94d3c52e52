//! Which rows of a table Python asks for, and the arrays that it gets.

use kalmar::{Array, Export, Side, Value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{raised, wrong};
use crate::job::Job;

/// The keywords of `kalmar.Filters`, each of them present and of one type.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Selection {
    pieces: Option<(u32, u32)>,
    value: Option<String>,
    depth: Option<(u32, u32)>,
    side: Option<String>,
    winning: Option<(u32, u32)>,
    canonical: bool,
    sample: Option<u64>,
    balance: bool,
    shuffle: bool,
    seed: u64,
    limit: Option<u64>,
    columns: Vec<String>,
}

impl Selection {
    pub fn export(&self, job: &Job) -> PyResult<Export> {
        let range = |ends: Option<(u32, u32)>| ends.map(|(first, last)| first..=last);
        let value = |text: &String| {
            let found =
                [Value::Win, Value::Draw, Value::Loss].into_iter().find(|it| it.name() == text);
            found.ok_or_else(|| wrong(format!("value is win, draw or loss, not {text:?}")))
        };
        let side = |text: &String| {
            let found = text.parse().ok().and_then(Side::from_letter);
            found.ok_or_else(|| wrong(format!("side is x or o, not {text:?}")))
        };
        let columns = self
            .columns
            .iter()
            .map(|name| name.parse().map_err(|error: kalmar::Error| raised(error)));
        let mut export = Export::default();
        export.pieces = range(self.pieces);
        export.value = self.value.as_ref().map(value).transpose()?;
        export.depth = range(self.depth);
        export.side = self.side.as_ref().map(side).transpose()?;
        export.winning = range(self.winning);
        export.canonical = self.canonical;
        export.sample = self.sample;
        export.balance = self.balance;
        export.shuffle = self.shuffle;
        export.seed = self.seed;
        export.limit = self.limit;
        export.columns = columns.collect::<PyResult<_>>()?;
        export.memory = Some(job.half_memory());
        Ok(export)
    }
}

/// An array's name, type, shape of one row, and bytes.
pub type RawArray<'py> = (&'static str, &'static str, Vec<usize>, Bound<'py, PyByteArray>);

pub fn raw_arrays(py: Python<'_>, arrays: Vec<Array>) -> Vec<RawArray<'_>> {
    let raw = |it: Array| (it.name, it.dtype, it.shape, PyByteArray::new(py, &it.bytes));
    arrays.into_iter().map(raw).collect()
}
