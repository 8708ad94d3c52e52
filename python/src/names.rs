//! The names of moves as Python strings, which are kept since making them takes most of a step.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::error::checked;

const SLOT_BITS: u32 = 12;

/// A name's bytes as a number, and its string.
type Slot = Option<(u64, Py<PyString>)>;

#[derive(Default)]
pub struct Names(Mutex<Strings>);

#[derive(Default)]
struct Strings {
    /// Those of the names that the game has numbered, and the numbers of one position.
    by_number: Vec<Option<Py<PyString>>>,
    numbers: Vec<u32>,
    /// A direct-mapped cache of other short names.
    slots: Vec<Slot>,
}

impl Names {
    pub fn of_moves<'py>(
        &self,
        py: Python<'py>,
        position: &kalmar::Position,
    ) -> PyResult<Bound<'py, PyList>> {
        // A thread that waited for the lock might hold up the interpreter, so it does without.
        let Ok(mut strings) = self.0.try_lock() else {
            return PyList::new(py, named(position, |name| PyString::new(py, name))?);
        };
        let Strings { by_number, numbers, slots } = &mut *strings;
        numbers.clear();
        if !checked(|| Ok(position.number_names(numbers)))? {
            slots.resize_with(1 << SLOT_BITS, || None);
            return PyList::new(py, named(position, |name| cached(py, slots, name))?);
        }
        let mut has_all = true;
        let list = PyList::new(
            py,
            numbers.iter().map(|&number| {
                let string = by_number.get(number as usize).and_then(Option::as_ref);
                has_all &= string.is_some();
                string
            }),
        );
        if has_all {
            return list;
        }
        let names = named(position, |name| PyString::new(py, name))?;
        for (&number, name) in numbers.iter().zip(&names) {
            by_number.resize_with(by_number.len().max(number as usize + 1), || None);
            by_number[number as usize] = Some(name.clone().unbind());
        }
        PyList::new(py, names)
    }
}

/// What `string` makes of the name of each move.
fn named<T>(position: &kalmar::Position, mut string: impl FnMut(&str) -> T) -> PyResult<Vec<T>> {
    let mut names = Vec::with_capacity(128);
    checked(|| Ok(position.name_moves(&mut |name| names.push(string(name)))?))?;
    Ok(names)
}

#[inline]
fn cached<'py>(py: Python<'py>, slots: &mut [Slot], name: &str) -> Bound<'py, PyString> {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    if name.len() > size_of::<u64>() {
        return PyString::new(py, name);
    }
    let packed = name.bytes().fold(0, |packed, byte| packed << 8 | u64::from(byte));
    let slot = &mut slots[(packed.wrapping_mul(ODD) >> (u64::BITS - SLOT_BITS)) as usize];
    let (_, string) = match slot {
        Some(known) if known.0 == packed => known,
        _ => slot.insert((packed, PyString::new(py, name).unbind())),
    };
    string.bind(py).clone()
}
