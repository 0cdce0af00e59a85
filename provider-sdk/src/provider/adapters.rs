//! Makes handlers of the traits that authors usually implement.

use std::fmt;

use super::{
    Create, DataSourceHandler, Delete, Fetch, Import, Lifecycle, List, ListHandler, Lookup, Move,
    Plan, Query, Read, ResourceHandler, Search, UntypedLifecycle, Update, Upgrades,
};
use crate::model::Untyped;
use crate::value::Result;

/// The handler of each type that implements a trait itself, such as [`Lifecycle`].
pub(crate) struct OwnImpl;

/// The handler of a schema that was built at run time.
pub(crate) struct UntypedImpl<H>(pub(crate) H);

/// What `import` fails with in a trait where the author has left it out.
#[derive(Debug)]
pub(super) struct NoImportHook;

impl fmt::Display for NoImportHook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("The resource has no `import` method.")
    }
}

impl std::error::Error for NoImportHook {}

fn none_without_hook<R>(imported: Result<R>) -> Result<Option<R>> {
    match imported {
        Err(error) if error.downcast_ref::<NoImportHook>().is_some() => Ok(None),
        imported => imported.map(Some),
    }
}

#[diagnostic::do_not_recommend]
impl<R: Lifecycle> ResourceHandler<R> for OwnImpl {
    type Client = R::Client;

    fn create(&self, client: &R::Client, req: Create<R>) -> impl Future<Output = Result<R>> {
        R::create(client, req)
    }

    fn read(&self, client: &R::Client, req: Read<R>) -> impl Future<Output = Result<Option<R>>> {
        R::read(client, req)
    }

    fn update(&self, client: &R::Client, req: Update<R>) -> impl Future<Output = Result<R>> {
        R::update(client, req)
    }

    fn delete(&self, client: &R::Client, req: Delete<R>) -> impl Future<Output = Result<()>> {
        R::delete(client, req)
    }

    fn plan(&self, client: Option<&R::Client>, req: Plan<R>) -> impl Future<Output = Result<()>> {
        R::plan(client, req)
    }

    async fn import(&self, client: &R::Client, req: Import<R>) -> Result<Option<R>> {
        none_without_hook(R::import(client, req).await)
    }

    fn identity(&self, client: &R::Client, object: &R) -> Result<R::Identity> {
        R::identity(client, object)
    }

    fn upgrades(&self) -> Upgrades<R> {
        R::upgrades()
    }

    fn identity_upgrades(&self) -> Upgrades<R::Identity> {
        R::identity_upgrades()
    }

    fn move_from(&self, req: Move<R>) -> Result<Option<R>> {
        R::move_from(req)
    }
}

#[diagnostic::do_not_recommend]
impl<H: UntypedLifecycle> ResourceHandler<Untyped> for UntypedImpl<H> {
    type Client = H::Client;

    async fn create(&self, client: &H::Client, req: Create<Untyped>) -> Result<Untyped> {
        self.0.create(client, req).await
    }

    async fn read(&self, client: &H::Client, req: Read<Untyped>) -> Result<Option<Untyped>> {
        self.0.read(client, req).await
    }

    async fn update(&self, client: &H::Client, req: Update<Untyped>) -> Result<Untyped> {
        self.0.update(client, req).await
    }

    async fn delete(&self, client: &H::Client, req: Delete<Untyped>) -> Result<()> {
        self.0.delete(client, req).await
    }

    async fn plan(&self, client: Option<&H::Client>, req: Plan<Untyped>) -> Result<()> {
        self.0.plan(client, req).await
    }

    async fn import(&self, client: &H::Client, req: Import<Untyped>) -> Result<Option<Untyped>> {
        none_without_hook(self.0.import(client, req).await)
    }

    fn identity(&self, client: &H::Client, object: &Untyped) -> Result<Untyped> {
        self.0.identity(client, object)
    }

    fn upgrades(&self) -> Upgrades<Untyped> {
        self.0.upgrades()
    }

    fn identity_upgrades(&self) -> Upgrades<Untyped> {
        self.0.identity_upgrades()
    }

    fn move_from(&self, req: Move<Untyped>) -> Result<Option<Untyped>> {
        self.0.move_from(req)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Lookup> DataSourceHandler<D> for OwnImpl {
    type Client = D::Client;

    fn read(&self, client: &D::Client, req: Fetch<D>) -> impl Future<Output = Result<D>> {
        D::read(client, req)
    }
}

#[diagnostic::do_not_recommend]
impl<R: Search> ListHandler<R> for OwnImpl {
    type Client = R::Client;
    type Filter = R::Filter;

    async fn list(&self, client: &R::Client, req: Query<R, R::Filter>) -> Result<()> {
        let Query { filter, limit, include_resource, results, context, .. } = req;
        R::list(client, List { filter, limit, include_resource, results, context }).await
    }
}
