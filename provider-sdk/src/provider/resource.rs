//! Managed resources.

use super::adapters::NoImportHook;
use super::{Create, Delete, Import, Move, Plan, Read, Update, Upgrades};
use crate::model::{Model, Object};
use crate::schema::{ResourceSchema, Schema};
use crate::value::{Error, Result, Value};

/// A resource's schema and identity. Implemented by [`#[derive(Resource)]`](macro@crate::Resource),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "add `#[derive(Resource)]` to it"
)]
pub trait Resource: Model {
    /// What names one remote object: the `identity` fields, a struct of its own, or `()`.
    type Identity: 'static;

    #[doc(hidden)]
    const RESOURCE: &'static ResourceSchema;

    #[doc(hidden)]
    fn identity_from_value(value: &Value) -> Result<Self::Identity>;

    #[doc(hidden)]
    fn identity_to_tree(identity: &Self::Identity) -> Value;
}

/// An identity that is not just some of its resource's fields. Implemented by
/// [`#[derive(Identity)]`](macro@crate::Identity),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an identity",
    note = "add `#[derive(Identity)]` to it"
)]
pub trait Identity: Object {
    // Generated code goes through these, so that a missing derive gives one error.
    #[doc(hidden)]
    const PARTS: &'static Schema = Self::SCHEMA;

    #[doc(hidden)]
    fn read(value: &Value) -> Result<Self> {
        Self::from_value(value)
    }

    #[doc(hidden)]
    fn write(identity: &Self) -> Value {
        identity.to_tree()
    }
}

/// The calls to the API that manage a resource's objects.
///
#[doc = include_str!("../../doc/lifecycle.md")]
#[doc(alias("ResourceWithConfigure", "CRUD"))]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say how its objects are managed",
    note = "write `impl Lifecycle for {Self}`, with `create`, `read` and `delete`"
)]
pub trait Lifecycle: Resource {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Creates the object, and returns it. If anything can fail once the object exists, use
    /// [`Create::checkpoint`] first.
    async fn create(client: &Self::Client, req: Create<Self>) -> Result<Self>;

    /// Returns the object as it is now, or `None` if it is gone.
    async fn read(client: &Self::Client, req: Read<Self>) -> Result<Option<Self>>;

    /// Changes the object in place, and returns it. The build fails without this method, unless
    /// every change replaces the object.
    fn update(client: &Self::Client, req: Update<Self>) -> impl Future<Output = Result<Self>> {
        const {
            assert!(
                !Self::RESOURCE.schema.changes_in_place,
                "this resource has fields that change in place: write `update`, or mark them `#[tf(replace)]`"
            );
        }
        let _ = (client, req);
        async { Err(Error::new("A plan hook changed a value, but the resource has no `update`.")) }
    }

    /// Deletes the object. One that is already gone is no error.
    async fn delete(client: &Self::Client, req: Delete<Self>) -> Result<()>;

    /// Adjusts the plan, after the hooks of single fields. There is no client while the
    /// provider's configuration is unknown.
    async fn plan(client: Option<&Self::Client>, req: Plan<Self>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }

    /// Finds the object for an import ID; `read` follows. A resource with an identity needs this
    /// only for IDs that `import_id` cannot describe.
    async fn import(client: &Self::Client, req: Import<Self>) -> Result<Self> {
        let _ = (client, req);
        Err(NoImportHook.into())
    }

    /// Computes the identity of a resource with `#[tf(identity = Type)]`. The build fails if such
    /// a resource lacks this method, and no other has it called.
    ///
    /// # Errors
    /// Any error fails the call that needed the identity.
    fn identity(client: &Self::Client, object: &Self) -> Result<Self::Identity> {
        const {
            assert!(
                Self::RESOURCE.parts.own_identity.is_none(),
                "this resource has `#[tf(identity = ...)]`: write `fn identity` in its `Lifecycle`"
            );
        }
        let _ = client;
        Self::identity_from_value(&object.to_tree())
    }

    /// The steps from each older `version` of the state.
    fn upgrades() -> Upgrades<Self> {
        Upgrades::new()
    }

    /// The steps from each older `identity_version`.
    fn identity_upgrades() -> Upgrades<Self::Identity> {
        Upgrades::new()
    }

    /// Takes over the state of another resource type, for a `moved` block, or returns `None` to
    /// refuse that type.
    ///
    /// # Errors
    /// Any error fails the move, and the source's state stays as it is.
    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        let _ = req;
        Ok(None)
    }
}
