//! Resources that exist only in Terraform's state.

use super::adapters::NoImportHook;
use super::{Create, Delete, Import, Lifecycle, Move, Plan, Read, Resource, Update, Upgrades};
use crate::schema::Field;
use crate::value::Result;

/// A resource with no remote object, such as a generated password. Implement this instead of
/// [`Lifecycle`]: reading keeps the state, and deleting forgets it.
///
#[doc = include_str!("../../doc/logical.md")]
pub trait Logical: Resource<Identity = ()> {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Decides the computed values.
    async fn create(client: &Self::Client, req: Create<Self>) -> Result<Self>;

    /// Applies a change in place. By default, it stores the new arguments beside the old computed
    /// values, and the build fails unless all of those are `stable`.
    fn update(client: &Self::Client, req: Update<Self>) -> impl Future<Output = Result<Self>> {
        const {
            let schema = Self::RESOURCE.schema;
            assert!(
                !schema.changes_in_place || keeps_computed_values(schema.fields),
                "this resource has computed fields that an update may change: write `update`, or mark them `#[tf(stable)]`"
            );
        }
        let _ = client;
        async move { Self::from_value(req.planned.value()) }
    }

    /// As [`Lifecycle::plan`].
    async fn plan(client: Option<&Self::Client>, req: Plan<Self>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }

    /// Makes the whole state from an import ID. Without this method, import is refused.
    async fn import(client: &Self::Client, req: Import<Self>) -> Result<Self> {
        let _ = (client, req);
        Err(NoImportHook.into())
    }

    /// As [`Lifecycle::upgrades`].
    fn upgrades() -> Upgrades<Self> {
        Upgrades::new()
    }

    /// As [`Lifecycle::move_from`].
    ///
    /// # Errors
    /// Any error fails the move, and the source's state stays as it is.
    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        let _ = req;
        Ok(None)
    }
}

const fn keeps_computed_values(mut fields: &[Field]) -> bool {
    while let [field, rest @ ..] = fields {
        if field.is_computed() && !field.is_stable() {
            return false;
        }
        fields = rest;
    }
    true
}

#[diagnostic::do_not_recommend]
impl<R: Logical> Lifecycle for R {
    type Client = <R as Logical>::Client;

    async fn create(client: &Self::Client, req: Create<Self>) -> Result<Self> {
        <R as Logical>::create(client, req).await
    }

    async fn read(_: &Self::Client, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn update(client: &Self::Client, req: Update<Self>) -> Result<Self> {
        <R as Logical>::update(client, req).await
    }

    async fn delete(_: &Self::Client, _: Delete<Self>) -> Result<()> {
        Ok(())
    }

    async fn plan(client: Option<&Self::Client>, req: Plan<Self>) -> Result<()> {
        <R as Logical>::plan(client, req).await
    }

    async fn import(client: &Self::Client, req: Import<Self>) -> Result<Self> {
        <R as Logical>::import(client, req).await
    }

    fn upgrades() -> Upgrades<Self> {
        <R as Logical>::upgrades()
    }

    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        <R as Logical>::move_from(req)
    }
}
