//! What the stored JSON formats share.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tg_core::{Error, Result};

/// Refuses a `what` whose format is not the `known` one.
pub(crate) fn check_format(what: &str, found: u32, known: u32) -> Result<()> {
    if found == known {
        return Ok(());
    }
    Err(Error::Invalid(format!("{what} format {found} is not one that this release reads")))
}

/// Reads a `what`, checking its `format` before anything that another format may have changed.
pub(crate) fn from_json<T: DeserializeOwned>(what: &str, known: u32, text: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Head {
        format: u32,
    }
    check_format(what, serde_json::from_str::<Head>(text).map_err(invalid)?.format, known)?;
    serde_json::from_str(text).map_err(invalid)
}

pub(crate) fn invalid(cause: impl ToString) -> Error {
    Error::Invalid(cause.to_string())
}
