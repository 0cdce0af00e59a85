//! The requests of a resource's operations.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Checkpoint, Context, Resource, Saved};
use crate::model::{Attr, Partial};
use crate::plan::{Scope, equivalent, equivalent_field, plan_to_input};
use crate::schema::tables::Words;
use crate::schema::{Schema, Shape};
use crate::value::{Error, ErrorKind, NULL, Path, Result, Value};

/// The request of [`Lifecycle::create`](super::Lifecycle::create).
///
#[doc = include_str!("../../doc/create.md")]
#[doc(alias("CreateRequest", "CreateContext"))]
#[non_exhaustive]
pub struct Create<R: Resource> {
    /// What the user set, with defaults.
    pub input: R::Input,
    /// The plan, for the computed values that a hook set.
    pub planned: Partial<R>,
    /// Records that the object exists, in case the rest of the call fails.
    pub checkpoint: Checkpoint<R>,
    /// Warnings, private data, cancellation and the deadline.
    pub context: Context,
}

/// The request of [`Lifecycle::read`](super::Lifecycle::read).
///
#[doc = include_str!("../../doc/read.md")]
#[doc(alias("ReadRequest", "ReadContext", "RemoveResource"))]
pub struct Read<R: Resource> {
    /// Which object to read.
    pub identity: R::Identity,
    /// The stored state, for values that the API does not return. After an import, it holds only
    /// the identity.
    pub stored: Partial<R>,
    /// Warnings, private data, cancellation and the deadline.
    pub context: Context,
    pub(crate) schema: &'static Schema,
}

/// The request of [`Lifecycle::update`](super::Lifecycle::update).
///
#[doc = include_str!("../../doc/update.md")]
#[doc(alias("UpdateRequest", "UpdateContext", "HasChange"))]
#[non_exhaustive]
pub struct Update<R: Resource> {
    /// The object before the update.
    pub prior: R,
    /// What the user wants now, with defaults. An omitted `optional, computed` field is `None`,
    /// unless the plan keeps its prior value.
    pub input: R::Input,
    /// Which fields differ between the two.
    pub changes: Changes<R>,
    /// The plan, for the computed values that a hook set.
    pub planned: Partial<R>,
    /// Records each step that is done, in case a later one fails.
    pub checkpoint: Checkpoint<R>,
    /// Warnings, private data, cancellation and the deadline.
    pub context: Context,
}

/// The request of [`Lifecycle::delete`](super::Lifecycle::delete).
///
#[doc = include_str!("../../doc/delete.md")]
#[doc(alias("DeleteRequest", "DeleteContext"))]
#[non_exhaustive]
pub struct Delete<R> {
    /// The object to delete.
    pub prior: R,
    /// Warnings, private data, cancellation and the deadline.
    pub context: Context,
}

/// The request of [`Lifecycle::import`](super::Lifecycle::import).
///
#[doc = include_str!("../../doc/import.md")]
#[doc(alias("ImportState", "ImportStateRequest", "Importer"))]
pub struct Import<R> {
    /// The ID that the user gave.
    pub id: String,
    /// Warnings, private data and cancellation.
    pub context: Context,
    pub(crate) model: PhantomData<fn() -> R>,
}

/// A create or an update, before it has a Rust type.
#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) schema: &'static Schema,
    pub(crate) prior: Arc<Value>,
    pub(crate) planned: Arc<Value>,
    /// Null unless the schema has write-only values.
    pub(crate) config: Arc<Value>,
    pub(crate) saved: Saved,
    pub(crate) context: Context,
}

/// A read, before it has a Rust type.
pub(crate) struct Refresh {
    pub(crate) schema: &'static Schema,
    pub(crate) identity: Value,
    pub(crate) stored: Arc<Value>,
    pub(crate) context: Context,
}

fn unfit(error: Error) -> Error {
    let message = format!("The stored state does not fit the schema: {error}");
    Error::new(message).at(error.path()).with_kind(ErrorKind::UnfitState)
}

impl<R: Resource> Create<R> {
    pub(crate) fn new(change: Change) -> Result<Self> {
        let input = plan_to_input(change.schema, &change.planned, &change.config);
        Ok(Self {
            input: R::input_from_value(&input)?,
            planned: Partial::shared(Arc::clone(&change.planned)),
            context: change.context.clone(),
            checkpoint: Checkpoint::new(change.clone()),
        })
    }
}

impl<R: Resource> Update<R> {
    pub(crate) fn new(change: Change, prior: &Value) -> Result<Self> {
        let prior = R::from_value(prior).map_err(unfit)?;
        let Create { input, planned, checkpoint, context } = Create::new(change.clone())?;
        let changes = Changes { change, model: PhantomData };
        Ok(Self { prior, input, changes, planned, checkpoint, context })
    }
}

impl<R: Resource> Delete<R> {
    pub(crate) fn new(prior: &Value, context: Context) -> Result<Self> {
        Ok(Self { prior: R::from_value(prior).map_err(unfit)?, context })
    }
}

impl<R: Resource> Read<R> {
    pub(crate) fn new(refresh: Refresh) -> Result<Self> {
        let Refresh { schema, identity, stored, context } = refresh;
        let identity = R::identity_from_value(&identity).map_err(unfit)?;
        Ok(Self { identity, stored: Partial::shared(stored), context, schema })
    }

    /// The stored state as a struct, for a resource without identity. A field that the state
    /// lacks has its default, or else is zero, false or empty.
    ///
    /// # Errors
    /// If a stored value no longer fits its field. Pass that on with `?`: the SDK then keeps the
    /// state and warns, so that nothing blocks a plan.
    pub fn prior(&self) -> Result<R> {
        let stored = self.stored.value();
        R::from_value(stored)
            .or_else(|_| R::from_value(&crate::plan::with_zero_values(self.schema, stored)))
            .map_err(unfit)
    }
}

/// Tells which fields an update changes, to build a request with only those.
pub struct Changes<R> {
    change: Change,
    model: PhantomData<fn() -> R>,
}

impl<R> Changes<R> {
    /// Whether the value at `attr` means something else than before. A write-only value counts as
    /// changed whenever it is set.
    pub fn has<T: crate::Model>(&self, attr: Attr<R, T>) -> bool {
        attr.paths().iter().any(|path| self.has_at(path))
    }

    /// The same for an untyped path.
    pub fn has_at(&self, path: &Path) -> bool {
        let Change { schema, prior, planned, config, .. } = &self.change;
        let Some((field, shape)) = schema.locate(path) else {
            return path.is_root() && self.names().next().is_some();
        };
        let [prior, planned, config] =
            [prior, planned, config].map(|v| v.get(path).unwrap_or(&NULL));
        let is_whole_field = std::ptr::eq::<Shape>(field.shape, shape);
        match &*planned.without_unknowns() {
            _ if shape.write_only => !config.is_null(),
            _ if planned.is_unknown() => false,
            known if field.is_computed_only() => !equivalent(shape, known, prior, Scope::Whole),
            known if is_whole_field => !equivalent_field(field, known, prior, Scope::Configured),
            known => !equivalent(shape, known, prior, Scope::Configured),
        }
    }

    /// The Terraform names of the resource's own fields that change.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let fields = self.change.schema.fields.iter().filter(|field| !field.is(Words::TIMEOUTS));
        fields.map(|field| field.name).filter(|name| self.has_at(&Path::from(*name)))
    }
}

impl<R> fmt::Debug for Changes<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
