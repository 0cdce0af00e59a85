//! What a resource has besides its fields.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use super::field::Words;
use super::{Field, Schema};
use crate::value::Value;

/// What Terraform calls a resource, a data source or the like.
#[derive(Clone, Copy, Debug)]
pub enum TypeName<'a> {
    /// What follows the provider's name and an underscore. If it is empty, that name stands alone.
    AfterProvider(&'a str),
    Exact(&'a str),
}

/// A resource's schema, with its name, versions and identity.
#[derive(Clone, Copy, Debug)]
pub struct ResourceSchema {
    pub(crate) name: TypeName<'static>,
    pub(crate) schema: &'static Schema,
    pub(crate) parts: ResourceParts,
}

#[derive(Clone, Copy, Debug)]
pub struct ResourceParts {
    pub version: u32,
    /// An identity that is not just some of the fields.
    pub own_identity: Option<&'static Schema>,
    pub identity_version: u32,
    pub mutable_identity: bool,
    /// Patterns such as `{region}/{name}`; the first that fits an ID wins.
    pub import_ids: &'static [&'static str],
}

impl ResourceParts {
    pub const NONE: Self = Self {
        version: 0,
        own_identity: None,
        identity_version: 0,
        mutable_identity: false,
        import_ids: &[],
    };
}

pub const fn resource(
    name: TypeName<'static>,
    schema: &'static Schema,
    parts: ResourceParts,
) -> ResourceSchema {
    ResourceSchema { name, schema, parts }
}

impl ResourceSchema {
    /// Gives the resource an identity that is not just some of its fields.
    /// [`UntypedLifecycle::identity`](crate::UntypedLifecycle::identity) computes it.
    #[must_use]
    pub fn identity(mut self, parts: Schema) -> Self {
        self.parts.own_identity = Some(Box::leak(Box::new(parts)));
        self
    }

    /// Sets the version of the stored identity.
    #[must_use]
    pub fn identity_version(mut self, version: u32) -> Self {
        self.parts.identity_version = version;
        self
    }

    /// Allows the identity of an object to change.
    #[must_use]
    pub fn mutable_identity(mut self) -> Self {
        self.parts.mutable_identity = true;
        self
    }

    /// The attributes of the identity; none if the resource has no identity.
    pub(crate) fn identity_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        let own = self.parts.own_identity;
        let fields = own.unwrap_or(self.schema).fields.iter();
        fields.filter(move |field| own.is_some() || field.is(Words::IDENTITY))
    }
}

impl Field {
    pub(crate) const fn is_optional_for_import(&self) -> bool {
        self.shape.nullable || self.extras.default.is_some()
    }
}

impl Schema {
    /// The SDK's `timeouts` block or attribute.
    pub(crate) fn timeouts(&self) -> Option<&'static Field> {
        self.fields.last().filter(|field| field.is(Words::TIMEOUTS))
    }

    /// Gives `state` the user's `timeouts`, which the struct does not hold.
    pub(crate) fn copy_timeouts(&self, from: &Value, state: &mut Value) {
        if let (Some(field), Value::Object(state)) = (self.timeouts(), state) {
            state.insert(field.name, from.attr(field.name).clone());
        }
    }
}
