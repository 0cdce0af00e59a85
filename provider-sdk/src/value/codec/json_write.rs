//! Writes the JSON in which Terraform stores state.

use std::io::Write;

use super::encode::{Format, encode};
use super::json_text::{into_text, write_string};
use super::type_json::write_type;
use crate::value::{Error, Number, Result, Type, Unknown, Value};

impl Value {
    /// Writes the value, as one of type `ty`, in the JSON in which Terraform stores state.
    ///
    /// # Errors
    /// If the value does not fit `ty`, or holds anything unknown or infinite.
    pub fn to_json(&self, ty: &Type) -> Result<String> {
        encode(Json::default(), self, ty).map(|json| into_text(json.0))
    }
}

#[derive(Default)]
pub(super) struct Json(pub Vec<u8>);

impl Format for Json {
    fn null(&mut self) {
        self.0.extend(b"null");
    }

    fn unknown(&mut self, _: &Unknown, _: &Type) -> Result<()> {
        Err(Error::new("the value is not known until apply, so it has no JSON form"))
    }

    fn bool(&mut self, value: bool) {
        self.0.extend(if value { "true" } else { "false" }.as_bytes());
    }

    fn number(&mut self, number: &Number) -> Result<()> {
        if !number.is_finite() {
            return Err(Error::new("an infinite number has no JSON form"));
        }
        Ok(write!(self.0, "{number}")?)
    }

    fn string(&mut self, text: &str) {
        write_string(&mut self.0, text);
    }

    fn begin_array(&mut self, _: usize) {
        self.0.push(b'[');
    }

    fn item(&mut self, index: usize) {
        if index > 0 {
            self.0.push(b',');
        }
    }

    fn end_array(&mut self) {
        self.0.push(b']');
    }

    fn begin_map(&mut self, _: usize) {
        self.0.push(b'{');
    }

    fn key(&mut self, index: usize, key: &str) {
        self.item(index);
        self.string(key);
        self.0.push(b':');
    }

    fn end_map(&mut self) {
        self.0.push(b'}');
    }

    fn begin_dynamic(&mut self, _: &Type) {
        self.0.extend(br#"{"value":"#);
    }

    fn end_dynamic(&mut self, ty: &Type) {
        self.0.extend(br#","type":"#);
        write_type(&mut self.0, ty);
        self.0.push(b'}');
    }
}
