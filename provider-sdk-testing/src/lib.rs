//! Acceptance tests for Terraform and OpenTofu providers, in plain `cargo test`.
//!
//! A [`Workspace`] runs a real CLI in a temporary directory. Its steps return a typed [`Plan`] or
//! [`State`], to check with ordinary assertions, and panic with Terraform's diagnostics when they
//! fail.
//!
//! ```
//! use provider_sdk_testing::{Action, Workspace};
//!
//! let mut tf = Workspace::empty();
//! let state = tf.config(r#"resource "terraform_data" "a" { input = 1 }"#).apply();
//! assert_eq!(state.get("terraform_data.a.output"), 1);
//!
//! let plan = tf.config(r#"resource "terraform_data" "a" { input = 2 }"#).plan();
//! assert_eq!(plan.action("terraform_data.a"), Action::Update);
//! assert!(plan.after("terraform_data.a.output").is_unknown());
//! ```
//!
//! A [`Simulator`] takes the same steps on JSON values, in milliseconds and with no CLI.
//!
//! Below a workspace, [`Installer`] finds or installs the CLIs, and [`Driver`] runs one in any directory.

#![warn(missing_docs, missing_debug_implementations)]

mod cli;
mod driver;
mod environment;
pub mod exercise;
mod failure;
mod hcl;
mod import;
pub mod json;
mod recording;
pub mod simulator;
mod sweep;
mod verdicts;
mod workspace;

pub use cli::{Cli, Installer, Product, Version};
pub use driver::Driver;
pub use exercise::Exercise;
pub use failure::Failure;
pub use hcl::quote;
pub use import::Import;
pub use json::{Action, ActionReason, Diagnostic, Found, Observed, Plan, Schemas, State};
pub use provider_sdk::value::{Path, Value};
pub use recording::Recording;
pub use simulator::Simulator;
pub use sweep::{Sweepers, is_leftover, unique_name};
pub use workspace::{Output, Plugin, Running, Workspace};

#[cfg(doctest)]
#[doc = include_str!("../../docs/testing.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/simulator.md")]
struct SimulatorManual;

#[cfg(doctest)]
#[doc = include_str!("../../docs/recordings.md")]
struct RecordingsManual;
