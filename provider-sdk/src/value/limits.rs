//! How much input the codecs accept.

/// The most characters in a number, both as given and when written without an exponent.
pub const MAX_NUMBER_LENGTH: usize = 4096;
