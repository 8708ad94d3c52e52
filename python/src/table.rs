//! What `kalmar.Table` is made of.

use std::path::PathBuf;
use std::sync::Arc;

use kalmar::stats::Stats;
use kalmar::{Array, Needs, Progress, RankedMove, Solver, Verdict, documents};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::prelude::*;

use crate::analysis::duration;
use crate::batches::Batches;
use crate::error::{checked, loaded};
use crate::game::Game;
use crate::job::Job;
use crate::position::Asked;
use crate::selection::{RawArray, Selection, raw_arrays};

const PROBES_AT_ONCE: usize = 1 << 16;

type RawVerdict = (&'static str, Option<u32>);
type RawMove = (String, &'static str, Option<u32>);

#[pyclass(frozen, module = "kalmar._native")]
pub struct Table {
    #[pyo3(get)]
    game: Py<Game>,
    pub inner: Arc<kalmar::Table>,
}

#[pyfunction]
pub fn open(py: Python, job: &Job, path: PathBuf) -> PyResult<Table> {
    let table = py.detach(|| checked(|| kalmar::Table::open(path)))?;
    let game = Py::new(py, Game::new(table.rules().clone()))?;
    Ok(Table { game, inner: Arc::new(table.with_cache(job.half_memory())) })
}

#[pyfunction]
pub fn solve(
    job: &Job,
    game: Bound<Game>,
    out: Option<PathBuf>,
    depths: bool,
    census: bool,
) -> PyResult<Table> {
    let rules = &game.get().rules;
    let store = job.store()?;
    let table = job.run(game.py(), |link| {
        let solver = Solver::new(rules).depths(depths).census(census);
        let solver = solver.memory(job.memory()).progress(link);
        let mut needs = Needs::VALUES;
        needs.depths = depths;
        needs.census = census;
        out.map_or_else(|| store.table(solver, needs), |path| solver.solve(path))
    })?;
    Ok(Table { game: game.unbind(), inner: Arc::new(table.with_cache(job.half_memory())) })
}

#[pymethods]
impl Table {
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        loaded(py, documents::info(&self.inner))
    }

    fn path(&self) -> PathBuf {
        self.inner.path().to_owned()
    }

    fn probe(&self, position: Asked) -> PyResult<Option<RawVerdict>> {
        let verdict = checked(|| self.inner.probe(&position.in_game(self.inner.rules())?))?;
        Ok(verdict.map(|verdict| (verdict.value.name(), verdict.depth)))
    }

    fn moves(&self, position: Asked) -> PyResult<Vec<RawMove>> {
        checked(|| self.inner.moves(&position.in_game(self.inner.rules())?)).map(raw_moves)
    }

    fn line(&self, py: Python, position: Asked) -> PyResult<Vec<RawMove>> {
        let line = || self.inner.line(&position.in_game(self.inner.rules())?);
        py.detach(|| checked(line)).map(raw_moves)
    }

    fn probe_many<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        positions: Vec<Asked>,
    ) -> PyResult<Vec<RawArray<'py>>> {
        let arrays = job.run(py, |link| {
            link.begin("probing", Some(positions.len() as u64));
            let mut verdicts = Vec::with_capacity(positions.len());
            for some in positions.chunks(PROBES_AT_ONCE).take_while(|_| !link.cancelled()) {
                verdicts.extend(self.probe_some(some, verdicts.len())?);
                link.advance(some.len() as u64);
            }
            Ok(Array::of_verdicts(&verdicts))
        })?;
        Ok(raw_arrays(py, arrays.into()))
    }

    /// [`Table::probe_many`] on the caller's thread, as the bytes of the values and of the depths.
    fn probe_few<'py>(
        &self,
        py: Python<'py>,
        positions: Vec<Asked>,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let probe = |(index, asked)| self.inner.probe(&self.read(index, asked)?);
        let verdicts: Vec<_> = checked(|| positions.iter().enumerate().map(probe).collect())?;
        Ok(Array::of_verdicts(&verdicts).map(|array| PyByteArray::new(py, &array.bytes)))
    }

    fn count(&self, py: Python, job: &Job, selection: Selection) -> PyResult<u64> {
        let export = selection.export(job)?;
        job.run(py, |link| export.count(&self.inner, link))
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        selection: Selection,
    ) -> PyResult<Vec<RawArray<'py>>> {
        let export = selection.export(job)?;
        let arrays =
            job.run(py, |link| export.arrays(&self.inner, self.game.get().encoding(), link));
        Ok(raw_arrays(py, arrays?))
    }

    fn save(&self, py: Python, job: &Job, selection: Selection, path: PathBuf) -> PyResult<u64> {
        let export = selection.export(job)?;
        job.run(py, |link| export.save(&self.inner, path, link))
    }

    fn batches(&self, job: &Job, selection: Selection) -> PyResult<Batches> {
        Batches::new(self.inner.clone(), selection.export(job)?, job)
    }

    fn stats<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        time: Option<f64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let time = duration(time)?;
        let stats =
            job.run(py, |link| Stats::within(&self.inner, job.half_memory(), time, link))?;
        loaded(py, documents::stats(&self.inner, &stats))
    }
}

impl Table {
    fn read(&self, index: usize, asked: &Asked) -> kalmar::Result<kalmar::Position> {
        let at_index = |error| kalmar::Error::Input(format!("at index {index}: {error}"));
        asked.in_game(self.inner.rules()).map_err(at_index)
    }

    /// `first` is the index of the first of them, for a message.
    fn probe_some(&self, some: &[Asked], first: usize) -> kalmar::Result<Vec<Option<Verdict>>> {
        let read = |(index, asked)| self.read(first + index, asked);
        let positions: Vec<_> = some.par_iter().enumerate().with_min_len(256).map(read).collect();
        self.inner.probe_many(&positions.into_iter().collect::<kalmar::Result<Vec<_>>>()?)
    }
}

fn raw_moves(moves: Vec<RankedMove>) -> Vec<RawMove> {
    moves.into_iter().map(|it| (it.name, it.verdict.value.name(), it.verdict.depth)).collect()
}
