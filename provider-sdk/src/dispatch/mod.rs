//! One function for each RPC, on encoded values and erased types. Nothing here knows gRPC or a
//! protocol version.

mod action;
mod apply;
mod call;
mod check;
mod concept;
mod configure;
mod data_source;
mod diagnostics;
mod encoded;
mod ephemeral;
mod erased;
mod function;
mod generate;
mod identity;
mod import;
mod instance;
mod list;
mod lookup;
mod outdated;
mod plan;
mod read;
mod registry;
mod respell;
mod scheduler;
mod supervise;
mod typed;
mod upgrade;
mod validate;

pub(crate) use apply::ApplyRequest;
pub(crate) use call::Deferral;
pub(crate) use concept::Concept;
pub(crate) use encoded::Encoded;
pub(crate) use ephemeral::Leased;
pub(crate) use erased::Erased;
pub(crate) use import::ImportBy;
pub(crate) use instance::Instance;
pub(crate) use list::{ListRequest, Listed};
pub(crate) use plan::PlanRequest;
pub(crate) use read::ReadRequest;
pub(crate) use registry::Registry;
pub(crate) use scheduler::{Scheduler, inherit_log, server_runtime};
pub(crate) use supervise::Outcome;
pub(crate) use typed::Typed;
