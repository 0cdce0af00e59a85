//! Holds today's SDK to the first release.

mod api;
mod frozen;
mod stored;

use std::path::Path;

/// This package's directory.
fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
