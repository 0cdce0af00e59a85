//! `cargo provider`, run as its users run it.

mod describe;
mod diff;
mod docs;
mod exercise;
mod journey;
mod new;
mod openapi;
#[cfg(target_os = "linux")]
mod package;
mod port;
mod probe;
mod released;
mod shop;
#[cfg(unix)]
mod signals;
mod support;
