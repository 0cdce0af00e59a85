//! Reads state last written before Terraform 0.12: dotted keys with text values.

use std::collections::{BTreeSet, HashMap};

use super::budget::{Budget, deeper};
use crate::value::convert::parse_bool;
use crate::value::{Error, Map, ObjectType, Result, Step, Type, Value};

impl Value {
    /// Missing attributes become null, and extra ones are ignored.
    pub(crate) fn from_flatmap(flatmap: &HashMap<String, String>, ty: &Type) -> Result<Self> {
        let mut entries: Vec<_> = flatmap.iter().map(|(key, text)| (&**key, &**text)).collect();
        entries.sort_unstable();
        let root = Node { text: None, below: &entries, prefix: 0, depth: 0 };
        root.element(ty, &mut Budget::default())
    }
}

/// One key, and the keys that continue it after a dot.
#[derive(Clone, Copy)]
struct Node<'a> {
    text: Option<&'a str>,
    /// Sorted, and alike in their first `prefix` bytes.
    below: &'a [(&'a str, &'a str)],
    prefix: usize,
    depth: usize,
}

impl<'a> Node<'a> {
    fn child(self, name: &str) -> Self {
        let found = self.below.binary_search_by(|(key, _)| key[self.prefix..].cmp(name));
        let dotted = format!("{name}.");
        let rest =
            &self.below[self.below.partition_point(|(key, _)| key[self.prefix..] < *dotted)..];
        let length = rest.partition_point(|(key, _)| key[self.prefix..].starts_with(&dotted));
        Self {
            text: found.ok().map(|index| self.below[index].1),
            below: &rest[..length],
            prefix: self.prefix + dotted.len(),
            depth: self.depth + 1,
        }
    }

    /// The names of the elements. Only in a map of plain values can a name hold a dot.
    fn names(self, counter: &str, with_dots: bool) -> BTreeSet<&'a str> {
        let keys = self.below.iter().map(|(key, _)| &key[self.prefix..]);
        let first = |key: &'a str| key.split_once('.').map_or(key, |(first, _)| first);
        keys.filter(|key| *key != counter)
            .map(|key| if with_dots { key } else { first(key) })
            .collect()
    }

    /// An object that is known to exist has no keys if all of its attributes are null.
    fn element(self, ty: &Type, budget: &mut Budget) -> Result<Value> {
        match ty {
            Type::Object(object) => self.object(object, budget),
            _ => self.value(ty, budget),
        }
    }

    fn value(self, ty: &Type, budget: &mut Budget) -> Result<Value> {
        match (ty, self.text, self.below) {
            (Type::String, Some(text), _) => budget.string(text).map(Value::String),
            // Providers of that time wrote an empty string for anything unset.
            (_, None | Some(""), []) => Ok(Value::Null),
            (Type::Number, Some(text), _) => budget.number(text.parse()?),
            (Type::Bool, Some(text), _) => parse_bool(text).map(Value::Bool),
            (Type::Dynamic, ..) => Err(Error::new("state this old cannot hold a dynamic value")),
            (_, _, []) => Err(ty.mismatch("a string")),
            (Type::Bool | Type::Number | Type::String, ..) => Err(ty.mismatch("a collection")),
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), ..) => self.items(ty, budget),
            (Type::Map(element), ..) => self.map(element, budget),
            (Type::Object(object), ..) => self.object(object, budget),
        }
    }

    fn items(self, ty: &Type, budget: &mut Budget) -> Result<Value> {
        deeper(self.depth)?;
        let length = self.child("#").text.and_then(|text| text.parse().ok());
        let length: usize = length.ok_or("expected the number of elements under the key `#`")?;
        ty.check_length(length)?;
        let nodes: Box<dyn Iterator<Item = Self>> = match ty {
            // A set's elements are named by hashes, and one without attributes leaves no key.
            Type::Set(element) => {
                let mut names = self.names("#", false);
                if length > 0 && names.is_empty() && matches!(**element, Type::Object(_)) {
                    names.insert("0");
                }
                let names = names.into_iter().take(if length == 0 { 0 } else { usize::MAX });
                Box::new(names.map(move |name| self.child(name)))
            }
            _ => Box::new((0..length).map(move |index| self.child(&index.to_string()))),
        };
        budget.values(nodes.size_hint().0)?;
        let items = nodes.zip(ty.items()).enumerate().map(|(index, (node, item))| {
            node.element(item, budget).map_err(|error| error.at(ty.item_step(index)))
        });
        Ok(ty.sequence(items.collect::<Result<_>>()?))
    }

    fn map(self, element: &Type, budget: &mut Budget) -> Result<Value> {
        deeper(self.depth)?;
        // Before Terraform 0.7, maps were counted like lists.
        let counter = if self.child("%").text.is_some() { "%" } else { "#" };
        let plain = matches!(element, Type::Bool | Type::Number | Type::String);
        let mut entries = Vec::new();
        for key in self.names(counter, plain) {
            budget.values(1)?;
            let node = self.child(key);
            let node = if plain { Self { below: &[], ..node } } else { node };
            let value = node.element(element, budget);
            let value = value.map_err(|error| error.at(Step::quoted_key(key)))?;
            entries.push((budget.string(key)?, value));
        }
        Ok(Value::Map(Map::from_entries(entries)))
    }

    fn object(self, object: &ObjectType, budget: &mut Budget) -> Result<Value> {
        deeper(self.depth)?;
        let mut map = budget.null_attributes(object)?;
        for ((name, ty), (_, slot)) in object.attributes.iter().zip(&mut map.entries) {
            let value = self.child(name).value(ty, budget);
            *slot = value.map_err(|error| error.at(Step::Attribute(name.clone())))?;
        }
        Ok(Value::Object(map))
    }
}
