#![doc = include_str!("../doc/crate.md")]
#![doc = include_str!("../doc/whole-provider.md")]
#![doc = include_str!("../doc/concepts.md")]
#![warn(missing_docs)]

#[cfg(feature = "__fuzzing")]
#[doc(hidden)]
#[path = "fuzzing.rs"]
pub mod __fuzzing;
pub mod api;
mod dispatch;
mod model;
mod plan;
mod provider;
pub mod schema;
mod server;
pub mod validate;
pub mod value;

pub use model::{
    Attr, CaseInsensitive, Config, Json, MacAddress, Maybe, Model, Object, Partial, Set, Trimmed,
    Untyped, WriteOnly,
};
pub use provider::{
    Action, Changes, Checkpoint, Close, Configure, Context, Create, DataSource, DataSourceHandler,
    Delete, Ephemeral, Fetch, Function, Identity, Import, Invoke, KeyGuard, Lease, Lifecycle, List,
    ListHandler, Logical, Lookup, Move, Open, Perform, Plan, Preview, Progress, Provider, Query,
    RawState, Read, Renew, Renewal, Resource, ResourceHandler, Results, Search, Setup,
    UntypedLifecycle, UntypedLookup, Update, Upgrades,
};
pub use provider_sdk_macros::{
    Action, CustomType, DataSource, Ephemeral, Identity, Object, Provider, Resource, function,
};
#[doc(hidden)]
pub use server::Direct;
#[cfg(feature = "fallback")]
pub use server::Fallback;
pub use server::{DebugServer, MaskedWriter, Protocol, Server, mask_secrets};
pub use tracing;
pub use value::{Diagnostic, Diagnostics, Dynamic, Error, Number, Result, ResultExt};

/// What most providers need: `use provider_sdk::prelude::*;`.
pub mod prelude {
    pub use std::process::ExitCode;

    pub use crate::{
        Action, Attr, Close, Config, Configure, Context, Create, CustomType, DataSource, Delete,
        Diagnostic, Diagnostics, Dynamic, Ephemeral, Error, Fetch, Identity, Import, Invoke, Json,
        Lease, Lifecycle, List, Logical, Lookup, Maybe, Move, Number, Object, Open, Perform, Plan,
        Preview, Provider, Read, Renew, Resource, Result, ResultExt, Search, Server, Set, Setup,
        Update, Upgrades, WriteOnly, function,
    };
}

/// For generated code only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use std::boxed::Box;
    pub use std::clone::Clone;
    pub use std::convert::From;
    pub use std::fmt;
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::str;
    pub use std::result::Result::{Err, Ok};

    pub use crate::model::support::*;
    pub use crate::provider::support::*;
    pub use crate::schema::tables::*;
    pub use crate::schema::{Field, ResourceSchema, Schema, Shape};
    pub use crate::validate::support::*;
    pub use crate::value::Value;
    pub use crate::{
        Action, Attr, DataSource, Ephemeral, Function, Identity, Model, Object, Provider, Resource,
        Result,
    };

    pub mod validators {
        pub use crate::validate::functions::*;
    }
}
