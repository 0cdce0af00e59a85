//! What is saved if a create or an update does not finish.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use super::{Change, Private, lock};
use crate::model::{Attr, Model, Partial};
use crate::plan::{Keep, reconcile, restore_kept};
use crate::value::{Path, Result, Value};

/// The last checkpoint's state, and the private data at that time.
pub(crate) type Saved = Arc<Mutex<Option<(Value, Private)>>>;

/// Records what is known to exist. If the call then fails, panics, times out or is interrupted,
/// that is what state keeps; after a create, Terraform marks it tainted.
///
/// A create starts from the plan, with null for each unknown value; an update starts from the
/// prior state. Later calls add to earlier ones.
///
/// The `delete` that replaces a tainted object gets no private data, so record what it needs in a
/// field.
///
#[doc = include_str!("../../doc/create.md")]
#[doc(alias("SetId"))]
pub struct Checkpoint<R> {
    pub(crate) change: Change,
    model: PhantomData<fn(R)>,
}

impl<R: Model> Checkpoint<R> {
    pub(super) fn new(change: Change) -> Self {
        Self { change, model: PhantomData }
    }

    /// Records the whole object.
    pub fn save(&self, object: &R) {
        self.change.save_answer(object.to_tree());
    }

    /// Records an object that may lack values, such as one from [`reveal`](crate::api::reveal).
    pub fn save_partial(&self, object: &Partial<R>) {
        self.change.save_answer(
            self.change.schema.trimmed(object.value().without_unknowns().into_owned()),
        );
    }

    /// The object as it is known so far: the last checkpoint, or else what the call started from.
    pub fn known(&self) -> Partial<R> {
        Partial::new(self.change.known())
    }

    /// Records the object with what is known of it already. After a create, that is enough if
    /// the user chose the identity.
    pub fn save_known(&self) {
        self.change.save(self.change.known());
    }

    /// Records the object with one more value, such as the ID that the server gave it.
    ///
    /// # Errors
    /// If the value has no Terraform form, or an index lies past the end of its list.
    pub fn set<T: Model>(&self, attr: Attr<R, T>, value: &T) -> Result<()> {
        self.set_at(&attr.into(), value.to_value()?)
    }

    /// The same for an untyped path.
    ///
    /// # Errors
    /// If there is no such attribute, or the value does not convert to its type.
    pub fn set_at(&self, path: &Path, value: Value) -> Result<()> {
        let mut state = self.change.known();
        let outcome = state.set(&self.change.schema.value_type(), path, value);
        // The object exists even if this value cannot be recorded.
        self.change.save(state);
        outcome
    }
}

impl Change {
    pub(crate) fn known(&self) -> Value {
        match &*lock(&self.saved) {
            Some((state, _)) => state.clone(),
            None if self.prior.is_null() => self.planned.without_unknowns().into_owned(),
            None => (*self.prior).clone(),
        }
    }

    /// An update may not have sent the values that no answer shows, so those stay as they were.
    pub(crate) fn save_answer(&self, mut answer: Value) {
        if self.prior.is_null() {
            restore_kept(self.schema, &mut answer, &self.planned, Keep::UsersValues);
        } else {
            restore_kept(self.schema, &mut answer, &self.prior, Keep::UntilRenewed);
        }
        self.save(answer);
    }

    fn save(&self, mut state: Value) {
        reconcile(self.schema, &mut state, &self.planned);
        self.keep(state);
    }

    pub(crate) fn keep(&self, mut state: Value) {
        self.schema.copy_timeouts(&self.planned, &mut state);
        let private = self.context.private_data().clone();
        *lock(&self.saved) = Some((state, private));
    }
}
