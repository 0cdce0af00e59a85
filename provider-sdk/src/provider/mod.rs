//! The traits that authors implement, and the requests that their methods receive.

// A call stays on one thread, so no future needs to be `Send`.
#![allow(async_fn_in_trait)]

mod action;
mod adapters;
mod checkpoint;
mod configure;
mod context;
mod data_source;
mod debug;
mod ephemeral;
mod function;
mod handler;
mod harness;
mod list;
mod locks;
mod logical;
mod plan;
mod private;
mod requests;
mod resource;
mod untyped;
mod upgrade;

pub use action::{Action, Invoke, Perform, Preview, Progress};
pub(crate) use adapters::{OwnImpl, UntypedImpl};
pub use checkpoint::Checkpoint;
pub(crate) use checkpoint::Saved;
pub use configure::{Configure, Provider, Setup};
pub use context::Context;
pub(crate) use context::{Interruption, lock};
pub use data_source::{DataSource, Fetch, Lookup};
pub use ephemeral::{Close, Ephemeral, Lease, Open, Renew, Renewal};
pub use function::Function;
pub use handler::{DataSourceHandler, ListHandler, ResourceHandler};
pub(crate) use harness::{Harness, RecorderAddress};
pub(crate) use list::Found;
pub use list::{List, Query, Results, Search};
pub use locks::KeyGuard;
pub(crate) use locks::KeyLocks;
pub use logical::Logical;
pub use plan::Plan;
pub(crate) use plan::{PlanScope, SharedPlan};
pub(crate) use private::Private;
pub(crate) use requests::{Change, Refresh};
pub use requests::{Changes, Create, Delete, Import, Read, Update};
pub use resource::{Identity, Lifecycle, Resource};
pub use untyped::{UntypedLifecycle, UntypedLookup};
pub use upgrade::{Move, RawState, Upgrades};
pub(crate) use upgrade::{MoveSource, UpgradeChain};

/// What only generated code names.
pub(crate) mod support {
    pub use super::function::{FunctionResult, Signature};
    pub use super::plan::field_hook;
}

/// A configured provider's client, of whatever type.
pub(crate) type AnyClient = std::sync::Arc<dyn std::any::Any + Send + Sync>;
