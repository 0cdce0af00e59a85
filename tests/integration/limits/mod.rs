//! A provider's process under load, and on input that is malformed or past the limits.

#[cfg(target_os = "linux")]
mod bad_input;
#[cfg(target_os = "linux")]
mod cases;
#[cfg(target_os = "linux")]
mod load;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
mod reattach;
