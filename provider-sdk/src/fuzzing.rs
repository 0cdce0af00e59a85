//! The private parsers, for the fuzz targets.

#![allow(missing_docs)]

use std::collections::HashMap;

use crate::schema::ImportPattern;
use crate::value::{Error, Map, Result, Type, Value};

pub fn from_json_lossy(json: &[u8], ty: &Type) -> Result<(Value, Vec<Error>)> {
    Value::from_json_lossy(json, ty)
}

pub fn from_flatmap(flatmap: &HashMap<String, String>, ty: &Type) -> Result<Value> {
    Value::from_flatmap(flatmap, ty)
}

pub fn normalize(value: &mut Value) {
    value.normalize();
}

pub fn split_import_id(form: &str, id: &str) -> Option<Map> {
    ImportPattern::parse(form).ok()?.split(id)
}
