//! Every refusal, panic, concurrent call and Ctrl-C, as an ordinary Python exception.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use target_gym::{Error, Result};

pyo3::import_exception!(gymnasium.error, ResetNeeded);

pub fn exception(error: Error) -> PyErr {
    let text = error.to_string();
    match error {
        Error::NotReset | Error::Ended { .. } => ResetNeeded::new_err(text),
        Error::File { path, .. } if !path.is_file() => PyOSError::new_err(text),
        Error::Policy(_) | Error::SystemFault(_) | Error::Cancelled => {
            PyRuntimeError::new_err(text)
        }
        _ => PyValueError::new_err(text),
    }
}

/// Runs `work`. Left to PyO3, a panic would be an exception that `except Exception` misses.
#[inline]
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(exception),
        Err(_) => Err(PyRuntimeError::new_err("internal error in TargetGym: see standard error")),
    }
}

/// As [`guarded`], while other Python threads run.
pub fn released<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work))
}

/// As [`released`], for work that is long enough to need Ctrl-C.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Interrupt) -> Result<T> + Send,
) -> PyResult<T> {
    let interrupt = Interrupt::default();
    let result = released(py, || work(&interrupt));
    interrupt.0.into_inner().map_or(result, Err)
}

/// The exception that broke off some work.
#[derive(Default)]
pub struct Interrupt(OnceLock<PyErr>);

impl Interrupt {
    /// Runs Python's signal handlers, and says whether to go on.
    pub fn check(&self) -> ControlFlow<()> {
        if let Err(error) = Python::attach(|py| py.check_signals()) {
            self.raise(error);
        }
        self.0.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    }

    pub fn raise(&self, error: PyErr) {
        let _ = self.0.set(error);
    }
}

/// Sole use of an object's insides. Waiting for them while holding the GIL could deadlock.
#[inline]
pub fn exclusive<T>(insides: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    match insides.try_lock() {
        Ok(guard) => Ok(guard),
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => {
            Err(PyRuntimeError::new_err("this object is in use by another call"))
        }
    }
}

/// Reads dictionaries, lists and numbers. A refusal names `what` and the key at fault.
pub fn from_python<T: DeserializeOwned>(what: &str, data: &Bound<PyAny>) -> PyResult<T> {
    serde_path_to_error::deserialize(&mut pythonize::Depythonizer::from_object(data))
        .map_err(|error| PyValueError::new_err(format!("{what}: {error}")))
}

pub fn to_python<'py>(py: Python<'py>, data: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, data)?)
}
