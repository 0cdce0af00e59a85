//! The masking of secrets, for logs that an author writes elsewhere.

use std::borrow::Cow;
use std::io::{self, Write};
use std::{fmt, mem};

use crate::value::Secrets;

/// `text`, with `(sensitive value)` in the place of each secret that the provider has seen lately.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    Secrets::mask_all(text)
}

/// A writer that applies [`mask_secrets`], for a `tracing` subscriber of your own.
///
/// It holds text back until it is flushed or dropped, so that it sees each secret whole. Make one
/// for each record, as in `tracing_subscriber::fmt().with_writer(|| MaskedWriter::new(stderr()))`.
pub struct MaskedWriter<W: Write> {
    inner: W,
    held_back: Vec<u8>,
}

impl<W: Write> MaskedWriter<W> {
    /// Writes to `inner`.
    pub fn new(inner: W) -> Self {
        Self { inner, held_back: Vec::new() }
    }
}

impl<W: Write> Write for MaskedWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held_back.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let bytes = mem::take(&mut self.held_back);
        self.inner.write_all(mask_secrets(&String::from_utf8_lossy(&bytes)).as_bytes())?;
        self.inner.flush()
    }
}

impl<W: Write> Drop for MaskedWriter<W> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

impl<W: Write> fmt::Debug for MaskedWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MaskedWriter").finish_non_exhaustive()
    }
}
