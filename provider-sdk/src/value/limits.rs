//! How much input the codecs accept.

/// The most collections, objects and dynamic values that may lie inside each other.
pub const MAX_DEPTH: usize = 100;

/// The most characters in a number, both as given and when written without an exponent.
pub const MAX_NUMBER_LENGTH: usize = 4096;

/// The most values in one decoded message, counting the nulls that stand for omitted attributes.
pub const MAX_VALUES: usize = 4_000_000;

/// The most memory that one decoded message may take, with its exponents written out.
pub const MAX_DECODED_BYTES: usize = 512 << 20;
