//! Plays Terraform for one resource instance: makes its calls in its order, and applies its rules
//! to the answers.
//!
//! It knows a provider only by what that sends over the wire, and uses nothing else in the model
//! check.

mod fault;
mod ignore;
mod instance;
mod rules;
mod schema;
pub mod values;
mod walk;

pub use fault::{Fault, Outcome, expect};
pub use ignore::IgnoreChanges;
pub use instance::{Change, Instance, Lifecycle};
pub use walk::{Connection, Target, Walk};
