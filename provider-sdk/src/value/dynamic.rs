//! Values that carry their own type.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::infer::{infer, narrow};
use super::{Dynamic, Result, ResultExt, Type, Value};

impl Dynamic {
    /// Gives `value` the type that it shows.
    ///
    /// A list or set whose elements differ in type becomes a tuple, and such a map an object. A
    /// null or unknown value takes the type of the other elements, or else stays without one.
    pub fn new(value: Value) -> Self {
        let ty = infer(&value);
        let value = value.convert(&ty).expect("a value fits the type inferred from it");
        Self { ty, value }
    }

    /// Converts `value` to `ty`. Where `ty` is itself dynamic, the value decides.
    ///
    /// # Errors
    /// If the value does not [convert](Value::convert), or the elements of a collection differ
    /// in type.
    pub fn with_type(mut ty: Type, value: Value) -> Result<Self> {
        require_all_attributes(&mut ty);
        let mut value = value.convert(&ty)?;
        if ty.has_dynamic() {
            let declared = ty.clone();
            narrow(&mut ty, &declared, &value)?;
            value = value.convert(&ty)?;
        }
        Ok(Self { ty, value })
    }

    /// The value that `value` is in JSON: sequences become tuples, and maps and structs objects.
    /// As in serde_json, a float that is not finite becomes null.
    ///
    /// # Errors
    /// If `value` has no JSON form, or is past the [limits](super::limits).
    pub fn from_serde(value: &(impl Serialize + ?Sized)) -> Result<Self> {
        let json = serde_json::to_string(value).context("making a dynamic value")?;
        Value::from_plain_json(&json).map(Self::new)
    }

    /// Reads the value into a serde type, as if from its JSON.
    ///
    /// # Errors
    /// If anything in the value is unknown, or it does not fit `T`.
    pub fn to_serde<T: DeserializeOwned>(&self) -> Result<T> {
        self.value.deserialize_into()
    }

    /// The type. It is [`Type::Dynamic`] for a null or unknown value that has none.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The value.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The value, without its type.
    pub fn into_value(self) -> Value {
        self.value
    }
}

/// A null or unknown value without a type stays bare, as Terraform sends it.
impl From<Dynamic> for Value {
    fn from(dynamic: Dynamic) -> Self {
        match dynamic.ty {
            Type::Dynamic => dynamic.value,
            _ => Self::Dynamic(Box::new(dynamic)),
        }
    }
}

/// Optional attributes belong to constraints: the type of a value has none.
fn require_all_attributes(ty: &mut Type) {
    if let Type::Object(object) = ty {
        object.optional.clear();
    }
    ty.edit_children(require_all_attributes);
}
