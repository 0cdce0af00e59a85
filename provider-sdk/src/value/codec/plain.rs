//! JSON without a type, as APIs and Terraform's plan output have it.

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::budget::{Budget, deeper};
use super::cursor::{Cursor, Kind};
use super::encode::Format;
use super::json_text::into_text;
use super::json_write::Json;
use crate::value::map::Key;
use crate::value::{Error, Map, Path, Result, Step, Type, Value};

impl Value {
    /// Reads any JSON: arrays become tuples, objects become objects, and numbers keep every digit.
    ///
    /// # Errors
    /// If the JSON is invalid or past the [limits](crate::value::limits).
    pub fn from_plain_json(json: &str) -> Result<Self> {
        read(&mut Cursor::new(json.as_bytes())?, &mut Budget::default(), 0)
    }

    /// Writes the value as JSON that says nothing of types.
    ///
    /// # Errors
    /// If the value holds anything unknown or infinite.
    pub fn to_plain_json(&self) -> Result<String> {
        let mut out = Json::default();
        write(&mut out, self, 0)?;
        Ok(into_text(out.0))
    }

    pub(in crate::value) fn deserialize_into<T: DeserializeOwned>(&self) -> Result<T> {
        let json = self.to_plain_json()?;
        let mut reader = serde_json::Deserializer::from_str(&json);
        serde_path_to_error::deserialize(&mut reader)
            .map_err(|error| Error::new(without_values(error.inner())).at(self.place(error.path())))
    }

    /// Serde's path in this value's own steps, as far as it can be followed.
    fn place(&self, path: &serde_path_to_error::Path) -> Path {
        let mut value = self.concrete();
        let steps = path.iter().map_while(|segment| {
            let position = match segment {
                Segment::Seq { index } => Some(*index).filter(|index| *index < value.items().len()),
                Segment::Map { key } | Segment::Enum { variant: key } => {
                    value.as_map()?.position(key)
                }
                Segment::Unknown => None,
            }?;
            let step = value.step_to(position);
            value = value.child(position).concrete();
            Some(step)
        });
        steps.collect()
    }
}

/// Reads plain JSON as [`Value::from_plain_json`] does.
///
/// This works only straight from serde_json: not below `#[serde(flatten)]`, nor in an untagged or
/// internally tagged enum, where serde has already rounded the numbers.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        read(&mut Cursor::from(&*json), &mut Budget::default(), 0).map_err(de::Error::custom)
    }
}

fn read(json: &mut Cursor, budget: &mut Budget, depth: usize) -> Result<Value> {
    budget.values(1)?;
    match json.peek() {
        Kind::Null | Kind::End => {
            json.skip();
            Ok(Value::Null)
        }
        Kind::Bool => Ok(Value::Bool(json.literal() == "true")),
        Kind::Number => budget.number(json.literal().parse()?),
        Kind::String => budget.string(json.string()?).map(Value::String),
        Kind::Array => {
            let depth = deeper(depth)?;
            let mut items = Vec::new();
            json.bracket();
            while json.more() {
                let item = read(json, budget, depth);
                items.push(item.map_err(|error| error.at(Step::Index(items.len())))?);
            }
            items.shrink_to_fit();
            Ok(Value::Tuple(items))
        }
        Kind::Object => {
            let depth = deeper(depth)?;
            let mut entries = Vec::new();
            json.bracket();
            while json.more() {
                let name: Key = budget.string(json.string()?)?;
                match read(json, budget, depth) {
                    Ok(value) => entries.push((name, value)),
                    Err(error) => return Err(error.at(Step::Attribute(name.to_string().into()))),
                }
            }
            Ok(Value::Object(Map::from_entries(entries)))
        }
    }
}

fn write(out: &mut Json, value: &Value, depth: usize) -> Result<()> {
    let value = value.concrete();
    match value {
        Value::Null | Value::Dynamic(_) => out.null(),
        Value::Unknown(unknown) => out.unknown(unknown, &Type::Dynamic)?,
        Value::Bool(value) => out.bool(*value),
        Value::Number(number) => out.number(number)?,
        Value::String(text) => out.string(text),
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
            let depth = deeper(depth)?;
            out.begin_array(items.len());
            for (index, item) in items.iter().enumerate() {
                out.item(index);
                write(out, item, depth).map_err(|error| error.at(value.step_to(index)))?;
            }
            out.end_array();
        }
        Value::Map(map) | Value::Object(map) => {
            let depth = deeper(depth)?;
            out.begin_map(map.len());
            for (index, (key, entry)) in map.iter().enumerate() {
                out.key(index, key);
                write(out, entry, depth).map_err(|error| error.at(value.step_to(index)))?;
            }
            out.end_map();
        }
    }
    Ok(())
}

/// Keeps what serde says of the Rust type, and drops what it quotes of the value.
fn without_values(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let starts_with = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
    if starts_with(&["missing field `", "unknown field `"]) {
        return message.to_owned();
    }
    match message.rsplit_once(", expected ") {
        Some((_, expected))
            if starts_with(&["invalid type: ", "invalid value: ", "invalid length "])
                || (starts_with(&["unknown variant `"]) && !message.ends_with("no variants")) =>
        {
            format!("expected {expected}")
        }
        _ => "the value does not have the form that the provider expects".to_owned(),
    }
}
