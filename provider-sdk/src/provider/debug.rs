//! `Debug` for the requests. It shows no value, since any of them may be a secret.

use std::fmt;

use super::{
    Checkpoint, Close, Create, Delete, Fetch, Import, Invoke, List, Move, Open, Plan, Preview,
    Query, Read, Renew, Resource, Results, Search, Setup, Update,
};
use crate::model::Model;

macro_rules! opaque {
    ($($name:ident $(: $bound:ident)?),+ $(,)?) => {$(
        impl<M $(: $bound)?> fmt::Debug for $name<M> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )+};
}

opaque! {
    Setup: Model, Create: Resource, Read: Resource, Update: Resource, Delete, Import, Move, Plan,
    Checkpoint, Fetch: Model, Open: Model, Renew, Close, List: Search, Results, Invoke: Model,
    Preview,
}

impl<R, F: Model> fmt::Debug for Query<R, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").finish_non_exhaustive()
    }
}
