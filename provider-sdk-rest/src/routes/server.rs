//! Adds REST resources to a server, through the SDK's public handlers.

use provider_sdk::{
    Create, DataSourceHandler, Delete, Fetch, Import, ListHandler, Move, Plan, Query, Read,
    ResourceHandler, Result, Server, Update, Upgrades,
};

use super::{Rest, RestLookup, RestSearch, lookup, search};

/// The methods with which a [`Server`] whose client is a `C` takes what has routes.
///
#[doc = include_str!("../../doc/routes.md")]
pub trait RestServer<C>: sealed::Sealed {
    /// Adds a resource.
    #[must_use]
    fn rest<R: Rest<Client = C>>(self) -> Self;

    /// Lets `terraform query` list a resource that has been added.
    #[must_use]
    fn rest_list<R: RestSearch<Client = C>>(self) -> Self;

    /// Adds a data source.
    #[must_use]
    fn rest_data_source<D: RestLookup<Client = C>>(self) -> Self;
}

impl<C: Send + Sync + 'static> RestServer<C> for Server<C> {
    fn rest<R: Rest<Client = C>>(self) -> Self {
        self.resource_with::<R>(ByRoutes)
    }

    fn rest_list<R: RestSearch<Client = C>>(self) -> Self {
        self.list_with::<R, _>(ByRoutes)
    }

    fn rest_data_source<D: RestLookup<Client = C>>(self) -> Self {
        self.data_source_with::<D>(ByRoutes)
    }
}

mod sealed {
    pub trait Sealed {}
    impl<C> Sealed for provider_sdk::Server<C> {}
}

struct ByRoutes;

impl<R: Rest> ResourceHandler<R> for ByRoutes {
    type Client = R::Client;

    async fn create(&self, client: &R::Client, req: Create<R>) -> Result<R> {
        R::create(client, req).await
    }

    async fn read(&self, client: &R::Client, req: Read<R>) -> Result<Option<R>> {
        R::read(client, req).await
    }

    async fn update(&self, client: &R::Client, req: Update<R>) -> Result<R> {
        R::update(client, req).await
    }

    async fn delete(&self, client: &R::Client, req: Delete<R>) -> Result<()> {
        R::delete(client, req).await
    }

    async fn plan(&self, client: Option<&R::Client>, req: Plan<R>) -> Result<()> {
        R::plan(client, req).await
    }

    async fn import(&self, client: &R::Client, req: Import<R>) -> Result<Option<R>> {
        R::import(client, req).await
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

impl<R: RestSearch> ListHandler<R> for ByRoutes {
    type Client = R::Client;
    type Filter = R::Filter;

    async fn list(&self, client: &R::Client, req: Query<R, R::Filter>) -> Result<()> {
        search::list(client, req).await
    }
}

impl<D: RestLookup> DataSourceHandler<D> for ByRoutes {
    type Client = D::Client;

    async fn read(&self, client: &D::Client, req: Fetch<D>) -> Result<D> {
        lookup::look_up(client, req).await
    }
}
