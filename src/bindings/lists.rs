//! The fast path of `play`: lists of plain integers in and out.
//!
//! Under the stable ABI every conversion and reference count is a function call. Borrowing the
//! items and recognising small integers by identity is what brings `play` near the cost of copying
//! two lists (`tests/bench/play.py`). Only documented functions of the limited API are used.
#![expect(unsafe_code)]

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::{PyInt, PyList, PyTuple};

use super::convert::Object;
use crate::puzzle::{Bowls, Turn};

const SLOTS: usize = 512;

/// The objects of the integers 0 to 255, kept alive so that an address identifies one.
pub struct Ints {
    objects: [Py<PyInt>; 256],
    /// For each hash of an address, the one integer that is worth comparing.
    guesses: [u8; SLOTS],
}

impl Ints {
    #[inline(always)]
    pub fn get(py: Python<'_>) -> &Self {
        static INTS: PyOnceLock<Ints> = PyOnceLock::new();
        INTS.get_or_init(py, || {
            let objects = std::array::from_fn(|number| PyInt::new(py, number).unbind());
            let mut guesses = [0; SLOTS];
            for (number, object) in (0..=u8::MAX).zip(&objects) {
                guesses[Self::slot(object.as_ptr())] = number;
            }
            Self { objects, guesses }
        })
    }

    fn slot(object: *mut ffi::PyObject) -> usize {
        (object.addr() >> 4) % SLOTS
    }

    /// Fills `turn` from exact lists or tuples of exact, non-negative integers, or gives `None`.
    #[inline(always)]
    pub fn read(&self, op: &Object, my: &Object, num: &Object, turn: &mut Turn) -> Option<()> {
        turn.num = self.read_int(num.as_borrowed())?;
        self.read_row(op, &mut turn.op)?;
        self.read_row(my, &mut turn.my)
    }

    /// The same for one row. Without a GIL, the section keeps other threads from changing the list.
    #[inline(always)]
    fn read_row(&self, value: &Object, row: &mut Bowls) -> Option<()> {
        with_critical_section(
            value,
            #[inline(always)]
            || self.read_locked_row(value, row),
        )
    }

    #[inline(always)]
    fn read_locked_row(&self, value: &Object, row: &mut Bowls) -> Option<()> {
        let (len, get): (_, unsafe extern "C" fn(_, _) -> _) = match value.cast_exact::<PyList>() {
            Ok(list) => (list.len(), ffi::PyList_GetItem),
            Err(_) => (value.cast_exact::<PyTuple>().ok()?.len(), ffi::PyTuple_GetItem),
        };
        if len != row.len() {
            return None;
        }
        for (index, count) in (0..).zip(row) {
            // SAFETY: the index is in range, and the borrowed item stays alive: no other thread
            // can change the list, and reading an exact integer neither blocks nor runs Python code.
            let item = unsafe { Borrowed::from_ptr_or_opt(value.py(), get(value.as_ptr(), index)) };
            *count = self.read_int(item?)?;
        }
        Some(())
    }

    #[inline(always)]
    fn read_int(&self, value: Borrowed<PyAny>) -> Option<u64> {
        let guess = self.guesses[Self::slot(value.as_ptr())];
        if value.is(&self.objects[usize::from(guess)]) {
            return Some(guess.into());
        }
        value.cast_exact::<PyInt>().ok()?.extract::<i64>().ok()?.try_into().ok()
    }

    /// A new list of the counts.
    #[inline(always)]
    pub fn write<'py>(&self, py: Python<'py>, row: &Bowls) -> PyResult<Object<'py>> {
        // SAFETY: the thread is attached, and the result is a new reference or an error.
        let list = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyList_New(row.len() as _)) }?;
        for (index, &count) in (0..).zip(row) {
            let item = match u8::try_from(count) {
                Ok(small) => self.objects[usize::from(small)].bind(py).clone(),
                Err(_) => PyInt::new(py, count),
            };
            // SAFETY: the index is in range, no other thread has the list, and it takes over the reference.
            unsafe { ffi::PyList_SetItem(list.as_ptr(), index, item.into_ptr()) };
        }
        Ok(list)
    }
}
