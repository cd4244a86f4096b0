//! The files under `embedded/`, compiled in. They are a crate of their own so that they travel
//! with `cargo package` and need no symbolic link.

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded");

/// The text of the file at `path`, such as `gains/cstr.toml`.
pub fn text(path: &str) -> Option<&'static str> {
    FILES.get_file(path)?.contents_utf8()
}
