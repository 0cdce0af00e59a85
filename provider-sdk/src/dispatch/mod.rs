//! One function for each RPC, on encoded values and erased types. Nothing here knows gRPC or a
//! protocol version.

mod action;
mod apply;
mod call;
mod check;
mod configure;
mod data_source;
mod ephemeral;
mod function;
mod generate;
mod handlers;
mod identity;
mod import;
mod instance;
mod list;
mod placeholder;
mod plan;
mod read;
mod registry;
pub(crate) mod threads;
mod upgrade;
mod validate;

pub(crate) use apply::ApplyRequest;
pub(crate) use call::{Answer, Deferral};
pub(crate) use ephemeral::Leased;
pub(crate) use handlers::{ByHand, Derived};
pub(crate) use import::ImportBy;
#[cfg(fuzzing)]
pub(crate) use import::Pattern as ImportPattern;
pub(crate) use instance::Instance;
pub(crate) use list::{ListRequest, Listed};
pub(crate) use plan::PlanRequest;
pub(crate) use read::ReadRequest;
pub(crate) use registry::{Concept, Encoded, Registry, Typed};
