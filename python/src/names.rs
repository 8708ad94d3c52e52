//! The names of moves as Python strings, which are kept since making them takes most of a step.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::error::checked;

const SLOT_BITS: u32 = 12;

/// A name's bytes as a number, and its string.
type Slot = Option<(u64, Py<PyString>)>;

/// A direct-mapped cache of short names.
#[derive(Default)]
pub struct Names(Mutex<Vec<Slot>>);

impl Names {
    pub fn of_moves<'py>(
        &self,
        py: Python<'py>,
        position: &kalmar::Position,
    ) -> PyResult<Bound<'py, PyList>> {
        // A thread that waited for the lock might hold up the interpreter, so it does without.
        let mut slots = self.0.try_lock().ok();
        slots.iter_mut().for_each(|slots| slots.resize_with(1 << SLOT_BITS, || None));
        let mut names = Vec::with_capacity(128);
        let mut add = |name: &str| {
            names.push(match &mut slots {
                Some(slots) if name.len() <= size_of::<u64>() => cached(py, slots, name),
                _ => PyString::new(py, name),
            });
        };
        checked(|| Ok(position.name_moves(&mut add)?))?;
        PyList::new(py, names)
    }
}

#[inline]
fn cached<'py>(py: Python<'py>, slots: &mut [Slot], name: &str) -> Bound<'py, PyString> {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let packed = name.bytes().fold(0, |packed, byte| packed << 8 | u64::from(byte));
    let slot = &mut slots[(packed.wrapping_mul(ODD) >> (u64::BITS - SLOT_BITS)) as usize];
    let (_, string) = match slot {
        Some(known) if known.0 == packed => known,
        _ => slot.insert((packed, PyString::new(py, name).unbind())),
    };
    string.bind(py).clone()
}
