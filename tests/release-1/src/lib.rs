//! Two providers written against the first release. Never edit them: if they stop compiling, so do
//! users' providers.

// Later lints and deprecations must not force an edit.
#![allow(warnings, clippy::all)]

mod auto_traits;
mod generated;
mod impls;
pub mod store;
mod traits;
pub mod words;
