//! Implementations that are values: each may have state, and serve many types.

use super::{
    Create, DataSource, Delete, Fetch, Import, Move, Plan, Query, Read, Resource, Update, Upgrades,
};
use crate::model::Object;
use crate::value::Result;

/// Manages the objects of the resource `R`. The runtime calls every resource through this trait:
/// [`Lifecycle`](super::Lifecycle), [`Logical`](super::Logical) and
/// [`UntypedLifecycle`](super::UntypedLifecycle) are shorter ways to write one.
///
/// Implement it yourself to serve many resource types with the same code, and add each with
/// [`Server::resource_with`](crate::Server::resource_with). Where a method says no more, it is as
/// in `Lifecycle`.
///
#[doc = include_str!("../../doc/resource-handler.md")]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not manage the resource `{R}`",
    note = "write `impl ResourceHandler<{R}> for {Self}`"
)]
pub trait ResourceHandler<R: Resource>: Send + Sync + 'static {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Creates the object, and returns it.
    async fn create(&self, client: &Self::Client, req: Create<R>) -> Result<R>;

    /// Returns the object as it is now, or `None` if it is gone.
    async fn read(&self, client: &Self::Client, req: Read<R>) -> Result<Option<R>>;

    /// Changes the object in place, and returns it.
    async fn update(&self, client: &Self::Client, req: Update<R>) -> Result<R>;

    /// Deletes the object. One that is already gone is no error.
    async fn delete(&self, client: &Self::Client, req: Delete<R>) -> Result<()>;

    /// Adjusts the plan, after the hooks of single fields.
    async fn plan(&self, client: Option<&Self::Client>, req: Plan<R>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }

    /// Finds the object for an import ID; `read` follows. With `None`, the SDK takes the identity
    /// from the ID by the resource's `import_id` forms.
    async fn import(&self, client: &Self::Client, req: Import<R>) -> Result<Option<R>> {
        let _ = (client, req);
        Ok(None)
    }

    /// Computes the identity of a resource with `#[tf(identity = Type)]`. By default, each part is
    /// the field of the same name.
    ///
    /// # Errors
    /// Any error fails the call that needed the identity.
    fn identity(&self, client: &Self::Client, object: &R) -> Result<R::Identity> {
        let _ = client;
        R::identity_from_value(&object.to_tree())
    }

    /// The steps from each older `version` of the state.
    fn upgrades(&self) -> Upgrades<R> {
        Upgrades::new()
    }

    /// The steps from each older `identity_version`.
    fn identity_upgrades(&self) -> Upgrades<R::Identity> {
        Upgrades::new()
    }

    /// Takes over the state of another resource type, or returns `None` to refuse that type.
    ///
    /// # Errors
    /// Any error fails the move, and the source's state stays as it is.
    fn move_from(&self, req: Move<R>) -> Result<Option<R>> {
        let _ = req;
        Ok(None)
    }
}

/// Reads the data source `D`, as [`Lookup`](super::Lookup) does. Add it with
/// [`Server::data_source_with`](crate::Server::data_source_with).
///
#[doc = include_str!("../../doc/data-source-handler.md")]
pub trait DataSourceHandler<D: DataSource>: Send + Sync + 'static {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Finds what the input describes.
    async fn read(&self, client: &Self::Client, req: Fetch<D>) -> Result<D>;
}

/// Lists the objects of the resource `R`, as [`Search`](super::Search) does. Add it with
/// [`Server::list_with`](crate::Server::list_with).
///
#[doc = include_str!("../../doc/list-handler.md")]
pub trait ListHandler<R: Resource>: Send + Sync + 'static {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// The `config` of a `list` block: a struct with `#[derive(Object)]`.
    type Filter: Object;

    /// Sends each object that fits the filter.
    async fn list(&self, client: &Self::Client, req: Query<R, Self::Filter>) -> Result<()>;
}
