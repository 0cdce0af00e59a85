//! Resources and data sources whose schema is only known at run time.

use super::adapters::NoImportHook;
use super::{Create, Delete, Fetch, Import, Move, Plan, Read, Resource, Update, Upgrades};
use crate::model::Untyped;
use crate::schema::ResourceSchema;
use crate::schema::tables::{Parts, ResourceParts, TypeName, resource, schema};
use crate::value::{Result, Value};

#[diagnostic::do_not_recommend]
impl Resource for Untyped {
    type Identity = Self;

    // Never read: the schema comes with the handler.
    const RESOURCE: &'static ResourceSchema =
        &resource(TypeName::Exact(""), &schema(&[], Parts::NONE), ResourceParts::NONE);

    fn identity_from_value(value: &Value) -> Result<Self> {
        Ok(Self(value.clone()))
    }

    fn identity_to_tree(identity: &Self) -> Value {
        identity.0.clone()
    }
}

/// [`Lifecycle`](super::Lifecycle) for a schema built at run time. Results are converted to the
/// schema's type, and an attribute that they lack is null.
///
#[doc = include_str!("../../doc/untyped-lifecycle.md")]
pub trait UntypedLifecycle: Send + Sync + 'static {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Creates the object, and returns it.
    async fn create(&self, client: &Self::Client, req: Create<Untyped>) -> Result<Untyped>;

    /// Returns the object as it is now, or `None` if it is gone.
    async fn read(&self, client: &Self::Client, req: Read<Untyped>) -> Result<Option<Untyped>>;

    /// Changes the object in place, and returns it.
    async fn update(&self, client: &Self::Client, req: Update<Untyped>) -> Result<Untyped>;

    /// Deletes the object.
    async fn delete(&self, client: &Self::Client, req: Delete<Untyped>) -> Result<()>;

    /// Adjusts the plan.
    async fn plan(&self, client: Option<&Self::Client>, req: Plan<Untyped>) -> Result<()> {
        let _ = (client, req);
        Ok(())
    }

    /// Finds the object for an import ID; `read` follows. A resource with an identity needs this
    /// only for IDs that [`ResourceSchema::import_id`] cannot describe.
    async fn import(&self, client: &Self::Client, req: Import<Untyped>) -> Result<Untyped> {
        let _ = (client, req);
        Err(NoImportHook.into())
    }

    /// Computes the identity that [`ResourceSchema::identity`] describes. By default, each part is
    /// the field of the same name.
    ///
    /// # Errors
    /// Any error fails the call that needed the identity.
    fn identity(&self, client: &Self::Client, object: &Untyped) -> Result<Untyped> {
        let _ = client;
        Ok(object.clone())
    }

    /// The steps from each older version of the state.
    fn upgrades(&self) -> Upgrades<Untyped> {
        Upgrades::new()
    }

    /// The steps from each older version of the identity.
    fn identity_upgrades(&self) -> Upgrades<Untyped> {
        Upgrades::new()
    }

    /// Takes over the state of another resource type, for a `moved` block, or returns `None` to
    /// refuse that type.
    ///
    /// # Errors
    /// Any error fails the move, and the source's state stays as it is.
    fn move_from(&self, req: Move<Untyped>) -> Result<Option<Untyped>> {
        let _ = req;
        Ok(None)
    }
}

/// [`Lookup`](super::Lookup) for a schema built at run time.
///
#[doc = include_str!("../../doc/untyped-lookup.md")]
pub trait UntypedLookup: Send + Sync + 'static {
    /// The provider's client.
    type Client: Send + Sync + 'static;

    /// Finds what the input describes.
    async fn read(&self, client: &Self::Client, req: Fetch<Untyped>) -> Result<Untyped>;
}
