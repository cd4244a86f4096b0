//! Whatever holds numbers in Python, as a slice in row order.

use numpy::prelude::*;
use numpy::{PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

/// The caller's array where it can be read in place, and otherwise a copy.
pub enum Floats<'py> {
    Lent(PyReadonlyArrayDyn<'py, f32>),
    Copied(Vec<f32>),
}

impl<'py> Floats<'py> {
    /// Refuses any other shape than `shape`: nothing is broadcast or reshaped.
    #[inline]
    pub fn read(what: &str, data: &Bound<'py, PyAny>, shape: &[usize]) -> PyResult<Self> {
        if let Ok(array) = data.cast::<PyArrayDyn<f32>>()
            && array.shape() == shape
            && array.is_c_contiguous()
            && let Ok(lent) = array.try_readonly()
            && lent.as_slice().is_ok()
        {
            return Ok(Self::Lent(lent));
        }
        // A finite number stays finite, to be clipped like any other.
        let narrow = |&value: &f64| match value.is_finite() {
            true => (value as f32).clamp(f32::MIN, f32::MAX),
            false => value as f32,
        };
        Ok(Self::Copied(doubles(what, data, shape)?.as_slice()?.iter().map(narrow).collect()))
    }

    #[inline]
    pub fn values(&self) -> &[f32] {
        match self {
            Self::Lent(array) => array.as_slice().unwrap_or_default(),
            Self::Copied(values) => values,
        }
    }
}

/// As [`Floats::read`], in double precision.
pub fn doubles<'py>(
    what: &str,
    data: &Bound<'py, PyAny>,
    shape: &[usize],
) -> PyResult<PyReadonlyArrayDyn<'py, f64>> {
    let py = data.py();
    let array = match data.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => as_array(what, data, shape)?,
    };
    if !b"fiub".contains(&array.dtype().kind()) {
        let given = data.get_type().name()?;
        return Err(PyTypeError::new_err(format!(
            "{what} must be real numbers, not {given} of {}",
            array.dtype()
        )));
    }
    if array.shape() != shape {
        return Err(misshapen(py, what, shape, array.shape()));
    }
    let copy = array.call_method1(intern!(py, "astype"), (numpy::dtype::<f64>(py), "C"))?;
    Ok(copy.cast_into::<PyArrayDyn<f64>>()?.try_readonly()?)
}

fn as_array<'py>(
    what: &str,
    data: &Bound<'py, PyAny>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = AS_ARRAY.import(data.py(), "numpy", "asarray")?.call1((data,));
    if let (Err(_), [_, width], Ok(rows)) = (&array, shape, data.cast::<PyList>()) {
        for (lane, row) in rows.iter().enumerate() {
            doubles(&format!("{what} of lane {lane}"), &row, &[*width])?;
        }
    }
    Ok(array?.cast_into()?)
}

fn misshapen(py: Python, what: &str, expected: &[usize], given: &[usize]) -> PyErr {
    let text = |shape| PyTuple::new(py, shape).map(|tuple| tuple.to_string()).unwrap_or_default();
    PyValueError::new_err(format!("{what} must have shape {}, not {}", text(expected), text(given)))
}

/// The shape of `width` values per lane: a plain vector where there is no batch.
pub fn shape(lanes: Option<usize>, width: usize) -> Vec<usize> {
    lanes.into_iter().chain([width]).collect()
}

/// A new array of this shape.
pub fn array<'py>(
    py: Python<'py>,
    values: &[f32],
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
    let array = PyArrayDyn::zeros(py, shape, false);
    array.try_readwrite()?.as_slice_mut()?.copy_from_slice(values);
    Ok(array)
}
