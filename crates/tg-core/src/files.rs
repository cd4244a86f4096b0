//! Reading and writing users' files.

use std::io::{Read, Write};
use std::path::Path;

use crate::{Error, Result};

/// The largest parameter, gains or scenario file that is read, in bytes.
pub const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// The text of a file of at most `max_bytes`, in UTF-8 or the encoding its byte-order mark names.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(|error| Error::file(path, error))?;
    if bytes.len() as u64 > max_bytes {
        return Err(Error::file(path, format!("larger than the limit of {max_bytes} bytes")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A temporary file beside `path`, to be put in its place by `persist` once it is complete.
pub fn draft(path: &Path) -> Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder
        .prefix(".tg-")
        .tempfile_in(folder.unwrap_or(Path::new(".")))
        .map_err(|error| Error::file(path, error.kind()))
}

/// Replaces the file at `path` with `contents`, wholly or not at all.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut file = draft(path)?;
    file.write_all(contents.as_ref())
        .and_then(|()| file.as_file().sync_all())
        .and_then(|()| file.persist(path).map(drop).map_err(Into::into))
        .map_err(|error| Error::file(path, error))
}
