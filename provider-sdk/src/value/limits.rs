//! How much input the SDK accepts, and how much it says about input that it refuses.

/// The most collections, objects and dynamic values that may lie inside each other.
pub const MAX_DEPTH: usize = 100;

/// The most characters in a number, both as given and when written without an exponent.
pub const MAX_NUMBER_LENGTH: usize = 4096;

/// The most values in one configuration, state or argument, counting the nulls that stand for
/// omitted attributes.
pub const MAX_VALUES: usize = 4_000_000;

/// The most memory that the values of one request may take together, with their exponents
/// written out.
pub const MAX_DECODED_BYTES: usize = 384 << 20;

/// The most memory that a resource's identity may take, on top of that.
pub(crate) const MAX_IDENTITY_BYTES: usize = 16 << 20;

/// The most bytes of private data on one object, as Terraform stores them.
pub(crate) const MAX_PRIVATE_BYTES: usize = 4 << 20;

/// The most errors in one answer, and the most warnings.
pub(crate) const MAX_DIAGNOSTICS: usize = 100;

/// The most bytes that a diagnostic's summary or detail keeps.
pub(crate) const MAX_MESSAGE_BYTES: usize = 64 << 10;

/// The most bytes that a key keeps in a diagnostic's path.
pub(crate) const MAX_QUOTED_KEY_BYTES: usize = 1024;

/// `text`, or its first `limit` bytes and an ellipsis.
pub(crate) fn abridged(text: &str, limit: usize) -> String {
    match (limit..text.len()).find(|end| text.is_char_boundary(*end)) {
        Some(end) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
