//! Types as JSON, such as `["list","string"]`.

use std::borrow::Cow;

use super::budget::{Budget, deeper};
use super::cursor::{Cursor, Kind};
use super::json_text::{into_text, write_string};
use crate::value::{Error, ObjectType, Result, Type};

impl Type {
    /// Reads a type in Terraform's JSON form, such as `["list","string"]`.
    ///
    /// # Errors
    /// If the text is no type, or is past the [limits](crate::value::limits).
    pub fn from_json(json: &[u8]) -> Result<Self> {
        read_type(&mut Cursor::new(json)?, &mut Budget::default(), 0)
    }

    /// Writes the type in Terraform's JSON form.
    pub fn to_json(&self) -> String {
        let mut out = Vec::new();
        write_type(&mut out, self);
        into_text(out)
    }

    /// About the length of the JSON form.
    pub(super) fn json_size(&self) -> usize {
        r#"["list",]"#.len()
            + match self {
                Self::Bool | Self::Number | Self::String | Self::Dynamic => 0,
                Self::List(element) | Self::Set(element) | Self::Map(element) => {
                    element.json_size()
                }
                Self::Tuple(types) => types.iter().map(Self::json_size).sum(),
                Self::Object(object) => {
                    (object.iter().map(|(name, ty)| name.len() + ty.json_size()))
                        .chain(object.optional.iter().map(String::len))
                        .sum()
                }
            }
    }
}

pub(super) fn read_type(json: &mut Cursor, budget: &mut Budget, depth: usize) -> Result<Type> {
    budget.allocation(size_of::<(Cow<str>, Type)>())?;
    if json.peek() == Kind::String {
        return match &*json.string()? {
            "bool" => Ok(Type::Bool),
            "number" => Ok(Type::Number),
            "string" => Ok(Type::String),
            "dynamic" => Ok(Type::Dynamic),
            _ => Err(invalid(r#""bool", "number", "string" or "dynamic""#)),
        };
    }
    let depth = deeper(depth)?;
    enter(json, Kind::Array)?;
    let ty = match &*read_name(json)? {
        "list" => Type::List(Box::new(read_type(json, budget, depth)?)),
        "set" => Type::Set(Box::new(read_type(json, budget, depth)?)),
        "map" => Type::Map(Box::new(read_type(json, budget, depth)?)),
        "tuple" => {
            enter(json, Kind::Array)?;
            let mut elements = Vec::new();
            while json.more() {
                elements.push(read_type(json, budget, depth)?);
            }
            elements.shrink_to_fit();
            Type::Tuple(elements)
        }
        "object" => Type::Object(read_object(json, budget, depth)?),
        _ => return Err(invalid(r#""list", "set", "map", "tuple" or "object""#)),
    };
    if json.more() { Err(invalid("the end of the array")) } else { Ok(ty) }
}

fn read_object(json: &mut Cursor, budget: &mut Budget, depth: usize) -> Result<ObjectType> {
    enter(json, Kind::Object)?;
    let mut attributes = Vec::new();
    while json.more() {
        attributes
            .push((budget.string::<String, _>(json.string()?)?, read_type(json, budget, depth)?));
    }
    attributes.shrink_to_fit();
    let object = ObjectType::from_iter(attributes);
    let mut optional = Vec::new();
    if json.peek() == Kind::Array {
        json.bracket();
        while json.more() {
            let name = read_name(json)?;
            if object.get(&name).is_none() {
                return Err(invalid("each optional name to be an attribute"));
            }
            budget.values(1)?;
            optional.push(budget.string::<String, _>(name)?);
        }
    }
    Ok(object.with_optional(optional))
}

fn enter(json: &mut Cursor, kind: Kind) -> Result<()> {
    if json.peek() != kind {
        return Err(invalid(kind.name()));
    }
    json.bracket();
    Ok(())
}

fn read_name<'a>(json: &mut Cursor<'a>) -> Result<Cow<'a, str>> {
    if json.peek() == Kind::String { json.string() } else { Err(invalid("a string")) }
}

fn invalid(expected: &str) -> Error {
    Error::new(format_args!("invalid type: expected {expected}"))
}

pub(super) fn write_type(out: &mut Vec<u8>, ty: &Type) {
    let (Type::Bool | Type::Number | Type::String | Type::Dynamic) = ty else {
        out.push(b'[');
        write_string(out, keyword(ty));
        out.push(b',');
        write_arguments(out, ty);
        return out.push(b']');
    };
    write_string(out, keyword(ty));
}

fn keyword(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Number => "number",
        Type::String => "string",
        Type::Dynamic => "dynamic",
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Map(_) => "map",
        Type::Tuple(_) => "tuple",
        Type::Object(_) => "object",
    }
}

fn write_arguments(out: &mut Vec<u8>, ty: &Type) {
    match ty {
        Type::Bool | Type::Number | Type::String | Type::Dynamic => {}
        Type::List(element) | Type::Set(element) | Type::Map(element) => write_type(out, element),
        Type::Tuple(elements) => write_all(out, *b"[]", elements, write_type),
        Type::Object(object) => {
            write_all(out, *b"{}", &object.attributes, |out, (name, ty)| {
                write_string(out, name);
                out.push(b':');
                write_type(out, ty);
            });
            if !object.optional.is_empty() {
                out.push(b',');
                write_all(out, *b"[]", &object.optional, |out, name| write_string(out, name));
            }
        }
    }
}

fn write_all<T>(out: &mut Vec<u8>, ends: [u8; 2], items: &[T], write: fn(&mut Vec<u8>, &T)) {
    out.push(ends[0]);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(ends[1]);
}
