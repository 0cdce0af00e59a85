//! Uses every derive under another name for the SDK, with the prelude's names taken and strict
//! lints.

pub mod models;

#[cfg(test)]
mod tests;
