//! Resources, queries and data sources that are described by their routes.

mod check;
mod create;
mod delete;
mod lookup;
mod read;
mod resource;
mod search;
mod server;
mod table;
mod update;
mod write;

pub use self::lookup::RestLookup;
pub use self::resource::{Rest, Step};
pub use self::search::RestSearch;
pub use self::server::RestServer;
pub use self::table::{Routes, Verb};

/// What the methods of [`Rest`] do by default. Call them from your own, to do something before or
/// after.
pub mod steps {
    pub use super::create::{create, create_at};
    pub use super::delete::delete;
    pub use super::read::{fetch, read};
    pub use super::update::update;
}
