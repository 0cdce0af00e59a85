//! Plays Terraform for one instance at a time: makes its calls in its order, and applies its rules
//! to the answers.
//!
//! It knows a provider only by what that sends over the wire. The simulator is built on it, and the
//! SDK's model check holds it to real Terraform. It is public for that check alone, and may change
//! in any release.

#![allow(missing_docs, missing_debug_implementations)]

mod fault;
mod ignore;
mod instance;
mod provider;
mod rules;
mod schema;
pub mod values;
mod walk;

pub use fault::{Fault, Outcome, expect};
pub use ignore::IgnoreChanges;
pub use instance::{Change, Instance, Lifecycle};
pub use provider::{Connection, Function, Provider, Session, Target};
pub use schema::{Block, Member, Nesting};
pub(super) use walk::path_of;
pub use walk::{ImportKey, Object, Walk};
