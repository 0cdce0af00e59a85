//! Serde types as JSON text.

use std::ops::{Deref, DerefMut};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Model;
use super::custom::checked_meaning;
use super::custom_text::{CustomText, Has};
use super::traits::{FromInput, own_input, text, unrepresentable};
use crate::schema::Shape;
use crate::schema::tables::{Form, Meaning, TypeMapping, with_mapping, with_meaning};
use crate::value::{Result, ResultExt, Value};

/// A string that holds a JSON document, as any serde type.
///
/// Two documents mean the same if `T` writes them with the same content: spacing, the order of
/// keys and the spelling of numbers do not count.
#[doc(alias("Normalized", "jsontypes"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Json<T>(pub T);

impl<T> Deref for Json<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Json<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

fn content<T: Model>(value: &Value) -> Option<Value> {
    let mut content =
        Value::from_plain_json(T::from_value(value).ok()?.to_tree().as_str()?).ok()?;
    content.normalize();
    Some(content)
}

/// Escapes what Terraform's normalization of strings would alter. It would even join the `n` of
/// `\n` with a tilde after it, and so break the document.
fn safe_from_normalization(json: String) -> String {
    if unicode_normalization::is_nfc(&json) {
        return json;
    }
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escape).collect()
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> Model for Json<T> {
    own_input!();
    const SHAPE: &'static Shape = &with_meaning(
        &with_mapping(&Shape::STRING, &TypeMapping { form: Form::Json, ..TypeMapping::PLAIN }),
        &Meaning { canonical: Some(content::<Self>), ..checked_meaning::<Self>() },
    );

    fn from_value(value: &Value) -> Result<Self> {
        serde_json::from_str(text(value)?).map(Self).context("must be JSON of the expected form")
    }

    fn to_tree(&self) -> Value {
        serde_json::to_string(&self.0)
            .map(safe_from_normalization)
            .map_or_else(|error| unrepresentable(format!("no JSON form: {error}")), Value::from)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> CustomText for Json<T> {
    type AsRefStr = Has<false>;
    type EqualsStr = Has<false>;
}

impl<T: Serialize + DeserializeOwned + 'static> FromInput for Json<T> {
    fn from_input(input: Self) -> Self {
        input
    }
}
