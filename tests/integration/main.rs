//! The SDK against real Terraform and OpenTofu.

mod concepts;
mod json;
mod language;
mod lifecycle;
#[cfg(target_os = "linux")]
mod limits;
mod model_check;
#[cfg(unix)]
mod process;
mod release;
