//! Finds a resource's identity, and checks that it does not change.

use bytes::Bytes;

use super::call::Call;
use super::encoded::{Encoded, Stored};
use super::registry::ResourceEntry;
use crate::plan::{Scope, equivalent, with_zero_values};
use crate::provider::AnyClient;
use crate::schema::Field;
use crate::value::limits::MAX_IDENTITY_BYTES;
use crate::value::{Budget, Error, Result, ResultExt, Type, Value};

impl ResourceEntry {
    pub(super) fn has_identity(&self) -> bool {
        self.resource().identity_fields().next().is_some()
    }

    pub(super) fn has_own_identity(&self) -> bool {
        self.resource().parts.own_identity.is_some()
    }

    pub(super) fn identity_type(&self) -> Type {
        Type::Object(
            self.resource().identity_fields().map(|f| (f.name, f.shape.value_type())).collect(),
        )
    }

    /// An identity with a value for each part, or null if none has one.
    pub(super) fn identity_with(&self, mut part: impl FnMut(&'static Field) -> Value) -> Value {
        let identity =
            Value::Object(self.resource().identity_fields().map(|f| (f.name, part(f))).collect());
        if identity.children().all(Value::is_null) { Value::Null } else { identity }
    }

    pub(super) fn decode_identity(&self, encoded: &Encoded) -> Result<Value> {
        if !self.has_identity() {
            return Ok(Value::Null);
        }
        encoded.decode(&self.identity_type(), &mut Budget::of(MAX_IDENTITY_BYTES))
    }

    pub(super) fn encode_identity(&self, identity: &Value) -> Result<Option<Bytes>> {
        if identity.is_null() || identity.has_unknown() {
            return Ok(None);
        }
        Ok(Some(identity.to_msgpack(&self.identity_type())?.into()))
    }

    /// The identity that the fields of `state` hold; null if the author computes it instead.
    pub(super) fn identity_in(&self, state: &Value) -> Value {
        if self.has_own_identity() {
            return Value::Null;
        }
        self.identity_with(|field| state.attr(field.name).clone())
    }

    /// The identity of an object that the author returned.
    pub(super) fn identity_of(&self, client: &AnyClient, state: &Value) -> Result<Value> {
        if !self.has_own_identity() {
            return Ok(self.identity_in(state));
        }
        let mut identity =
            self.calls().identity(client, state).context("computing the identity")?;
        if self.is_by_hand {
            identity = self.identity_with(|field| identity.attr(field.name).clone());
            identity = identity.convert(&self.identity_type()).context("computing the identity")?;
        }
        identity.normalize();
        Ok(identity)
    }

    /// The identity of a stored object, whose state or stored identity may lack parts.
    pub(super) fn identity_of_stored(
        &self,
        client: &AnyClient,
        state: &Value,
        stored: &Value,
    ) -> Value {
        if self.has_own_identity() && stored.is_null() {
            return self
                .identity_of(client, &with_zero_values(self.schema, state))
                .unwrap_or_default();
        }
        let in_state = self.identity_in(state);
        self.identity_with(|field| {
            let sources = [in_state.attr(field.name), stored.attr(field.name)];
            let part = sources.into_iter().find(|part| !part.is_null()).cloned();
            let default = || field.extras.default?.evaluate(state, Some(&**client)).ok();
            part.or_else(|| default().filter(|part| !part.has_unknown())).unwrap_or_default()
        })
    }

    /// The identity to store, in its old spelling. An error if it means something else than before.
    pub(super) fn next_identity(&self, old: &Value, new: Value) -> Result<Value> {
        let mut changed = Vec::new();
        let identity =
            self.identity_with(|field| match (old.attr(field.name), new.attr(field.name)) {
                (old, new) if equivalent(field.shape, old, new, Scope::Whole) => old.clone(),
                (old, new) => {
                    changed.extend(
                        (!old.is_null()).then(|| format!("`{}` from {old} to {new}", field.name)),
                    );
                    new.clone()
                }
            });
        if changed.is_empty() || self.resource().parts.mutable_identity {
            return Ok(identity);
        }
        Err(Error::new(format!(
            "The provider changed the object's identity: {}. That would point the state at another \
             object. If the API really changes it, the provider must mark the resource \
             `#[tf(mutable_identity)]`.",
            changed.join(", ")
        )))
    }

    pub(super) fn stored(&self, call: &Call, state: &Value, identity: &Value) -> Result<Stored> {
        let private = call.context.private_data().0.clone();
        Ok(Stored {
            state: self.encode(state)?,
            identity: self.encode_identity(identity)?,
            private,
        })
    }
}
