//! Tests that write themselves: from one working configuration, every argument is tried.
//!
//! ```no_run
//! use provider_sdk_testing::{Exercise, Workspace};
//!
//! let mut tf = Workspace::new(terraform_provider_files::server());
//! tf.env("FILES_ROOT", tf.scratch());
//! tf.config(r#"resource "files_file" "a" {
//!     path    = "a.txt"
//!     content = "one"
//! }"#);
//! tf.exercise(Exercise::new().budget(40));
//! ```

mod argument;
mod compare;
pub(crate) mod config;
pub(crate) mod hcl;
mod options;
mod report;
mod rules;
mod session;
pub(crate) mod shape;
pub(crate) mod subject;
mod symptom;
mod values;

pub use options::{Exercise, Progress};
pub use report::{Check, Coverage, Ending, Fault, Move, Refusal, Report};
pub(crate) use session::run;
