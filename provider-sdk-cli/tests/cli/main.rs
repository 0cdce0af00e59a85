//! `cargo provider`, run as its users run it.
