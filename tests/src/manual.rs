//! Compiles the Rust examples of the manual.
