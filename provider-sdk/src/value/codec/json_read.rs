//! Reads the JSON in which Terraform stores state.

use super::budget::{Budget, deeper};
use super::cursor::{Cursor, Kind};
use super::type_json::read_type;
use crate::value::convert::parse_bool;
use crate::value::limits::MAX_DIAGNOSTICS;
use crate::value::map::Key;
use crate::value::{Dynamic, Error, Map, ObjectType, Path, Result, Step, Type, Value};

impl Value {
    /// Reads a value of type `ty` from the JSON in which Terraform stores state.
    ///
    /// The state may come from an older schema: missing attributes become null, extra ones are
    /// ignored, and strings convert to and from numbers and bools.
    ///
    /// # Errors
    /// If the JSON is invalid, does not fit `ty`, or is past the [limits](crate::value::limits).
    pub fn from_json(json: &[u8], ty: &Type) -> Result<Self> {
        Self::from_json_within(json, ty, &mut Budget::default())
    }

    pub(crate) fn from_json_within(json: &[u8], ty: &Type, budget: &mut Budget) -> Result<Self> {
        let mut reader = Reader { budget: budget.rest(), ..Reader::new(json, None)? };
        let value = reader.value(ty, &Place::ROOT)?;
        *budget = reader.budget;
        Ok(value)
    }

    /// Like `from_json`, but whatever does not fit becomes null. The first of those are listed,
    /// up to one more than an answer shows.
    pub(crate) fn from_json_lossy(json: &[u8], ty: &Type) -> Result<(Self, Vec<Error>)> {
        let mut reader = Reader::new(json, Some(Vec::new()))?;
        Ok((reader.value(ty, &Place::ROOT)?, reader.mismatches.unwrap_or_default()))
    }
}

/// A path that lives on the stack until an error needs it.
struct Place<'a> {
    parent: Option<(&'a Place<'a>, Link<'a>)>,
    depth: usize,
    /// Whether a dynamic value around this one has been scanned for its type.
    scanned: bool,
}

#[derive(Clone, Copy)]
enum Link<'a> {
    Attribute(&'a str),
    Key(&'a str),
    Item(&'a Type, usize),
}

impl<'a> Place<'a> {
    const ROOT: Self = Self { parent: None, depth: 0, scanned: false };

    fn child(&'a self, link: Link<'a>) -> Self {
        Self { parent: Some((self, link)), depth: self.depth + 1, scanned: self.scanned }
    }

    fn path(&self) -> Path {
        let Some((parent, link)) = self.parent else { return Path::root() };
        let mut path = parent.path();
        path.push(match link {
            Link::Attribute(name) => Step::quoted_attribute(name),
            Link::Key(key) => Step::quoted_key(key),
            Link::Item(sequence, index) => sequence.item_step(index),
        });
        path
    }

    fn locate<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.path()))
    }
}

struct Reader<'a> {
    json: Cursor<'a>,
    budget: Budget,
    /// `None` if a value that does not fit ends the reading.
    mismatches: Option<Vec<Error>>,
}

impl<'a> Reader<'a> {
    fn new(json: &'a [u8], mismatches: Option<Vec<Error>>) -> Result<Self> {
        Ok(Self { json: Cursor::new(json)?, budget: Budget::default(), mismatches })
    }

    fn value(&mut self, ty: &Type, place: &Place) -> Result<Value> {
        match (self.json.peek(), ty) {
            (Kind::Array, Type::List(_) | Type::Set(_) | Type::Tuple(_)) => self.items(ty, place),
            (Kind::Object, Type::Map(element)) => self.map(element, place),
            (Kind::Object, Type::Object(object)) => self.object(object, place),
            (Kind::Object, Type::Dynamic) => self.dynamic(place),
            (kind, _) => self.scalar(kind, ty).or_else(|error| self.tolerate(error, place)),
        }
    }

    /// Steps over the value even if it does not fit.
    fn scalar(&mut self, kind: Kind, ty: &Type) -> Result<Value> {
        let text = match kind {
            Kind::String => self.json.string()?,
            Kind::Null | Kind::Bool | Kind::Number => self.json.literal().into(),
            Kind::Array | Kind::Object | Kind::End => {
                self.json.skip();
                return Err(ty.mismatch(kind.name()));
            }
        };
        match (kind, ty) {
            (Kind::Null, _) => Ok(Value::Null),
            (_, Type::String) => self.budget.string(text).map(Value::String),
            (Kind::Number | Kind::String, Type::Number) => self.budget.number(text.parse()?),
            (Kind::Bool | Kind::String, Type::Bool) => parse_bool(&text).map(Value::Bool),
            _ => Err(ty.mismatch(kind.name())),
        }
    }

    fn tolerate(&mut self, error: Error, place: &Place) -> Result<Value> {
        let Some(mismatches) = self.mismatches.as_mut().filter(|_| !self.budget.is_spent()) else {
            return place.locate(Err(error));
        };
        if mismatches.len() <= MAX_DIAGNOSTICS {
            mismatches.push(error.at(place.path()));
        }
        Ok(Value::Null)
    }

    fn enter(&mut self, place: &Place) -> Result<()> {
        self.json.bracket();
        place.locate(deeper(place.depth).map(drop))
    }

    fn items(&mut self, ty: &Type, place: &Place) -> Result<Value> {
        self.enter(place)?;
        let mut items = Vec::new();
        let mut length = 0;
        while self.json.more() {
            place.locate(self.budget.values(1))?;
            match ty.item(length) {
                Some(item) => items.push(self.value(item, &place.child(Link::Item(ty, length)))?),
                None => self.json.skip(),
            }
            length += 1;
        }
        items.shrink_to_fit();
        match ty.check_length(length) {
            Ok(()) => Ok(ty.sequence(items)),
            Err(error) => self.tolerate(error, place),
        }
    }

    fn map(&mut self, element: &Type, place: &Place) -> Result<Value> {
        self.enter(place)?;
        let mut entries = Vec::new();
        while self.json.more() {
            place.locate(self.budget.values(1))?;
            let key: Key =
                place.locate(self.json.string().and_then(|key| self.budget.string(key)))?;
            let value = self.value(element, &place.child(Link::Key(&key)))?;
            entries.push((key, value));
        }
        Ok(Value::Map(Map::from_entries(entries)))
    }

    fn object(&mut self, object: &ObjectType, place: &Place) -> Result<Value> {
        self.enter(place)?;
        let mut map = place.locate(self.budget.null_attributes(object))?;
        let mut next = 0;
        let mut members = 0;
        while self.json.more() {
            members += 1;
            place.locate(self.budget.values(usize::from(members > map.len())))?;
            let name = place.locate(self.json.string())?;
            let Some(index) = object.position(name.as_bytes(), next) else {
                self.json.skip();
                continue;
            };
            let (name, ty) = &object.attributes[index];
            map.entries[index].1 = self.value(ty, &place.child(Link::Attribute(name)))?;
            next = index + 1;
        }
        Ok(Value::Object(map))
    }

    fn dynamic(&mut self, place: &Place) -> Result<Value> {
        let start = self.json.remaining();
        self.enter(place)?;
        // Terraform writes the value first, so it is passed over until its type is known.
        let mut value = None;
        let mut ty = None;
        let mut stray = false;
        while self.json.more() {
            match self.json.string().as_deref() {
                Ok("value") => value = Some(self.json),
                Ok("type") => ty = Some(self.json),
                _ => stray = true,
            }
            self.json.skip();
        }
        let end = self.json;
        let rescanned = if place.scanned { start - end.remaining() } else { 0 };
        place.locate(self.budget.allocation(size_of::<Dynamic>() + rescanned))?;
        let (Some(value), Some(mut ty), false) = (value, ty, stray) else {
            let error = Error::new(r#"expected a dynamic value with only "value" and "type""#);
            return self.tolerate(error, place);
        };
        let ty = match read_type(&mut ty, &mut self.budget, 0) {
            Ok(ty) => ty,
            Err(error) => return self.tolerate(error, place),
        };
        self.json = value;
        let value = self.value(&ty, &Place { depth: place.depth + 1, scanned: true, ..*place })?;
        self.json = end;
        place.locate(self.budget.count_element_types(&ty, &value))?;
        Ok(Dynamic { ty, value }.into())
    }
}
