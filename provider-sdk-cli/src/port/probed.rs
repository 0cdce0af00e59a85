//! What probing saw, as words on the fields.

use provider_sdk::value::Value;

use super::model::{Body, Concept, Field, Nested, Provider, Structs, Type, Wrapper};
use crate::probe::{Allowed, Facts, FieldPath, Findings, InUpdate, Resource};

pub fn add_words(provider: &mut Provider, findings: &Findings) {
    for item in provider.items.iter_mut().filter(|item| item.concept == Concept::Resource) {
        if let Some(Ok(resource)) = findings.get(&item.name) {
            Annotation { resource, structs: &mut provider.structs }.body(&mut item.body, &[]);
        }
    }
}

struct Annotation<'a> {
    resource: &'a Resource,
    structs: &'a mut Structs,
}

impl Annotation<'_> {
    fn body(&mut self, body: &mut Body, outer: &[String]) {
        for field in &mut body.fields {
            let path = [outer, std::slice::from_ref(&field.name)].concat();
            let Some(facts) = self.resource.get(&path) else { continue };
            if facts.is_nested {
                self.nested(&mut field.ty, &path);
            }
            add_default(field, facts);
            let is_covered = (1..path.len()).any(|end| replaces(self.resource, &path[..end]));
            if replaces(self.resource, &path) && !is_covered {
                field.words.push("replace".into());
            }
            if is_stable(facts) && field.words.iter().any(|word| word == "computed") {
                field.words.push("stable".into());
            }
            if let Some(validator) = validator(facts) {
                let word = if is_collection(&field.ty) { "each" } else { "validate" };
                field.words.push(format!("{word}({validator})"));
            }
        }
    }

    /// Structs of one shape are shared only as long as they get the same words.
    fn nested(&mut self, ty: &mut Type, path: &[String]) {
        match ty {
            Type::Wrapped(_, inner) => self.nested(inner, path),
            Type::Struct(id) => {
                let mut nested: Nested = self.structs.get(*id).clone();
                self.body(&mut nested.body, path);
                *ty = self.structs.add(nested);
            }
            _ => {}
        }
    }
}

fn add_default(field: &mut Field, facts: &Facts) {
    let Some(expression) = default_expression(facts) else { return };
    field.words.retain(|word| word != "optional" && word != "computed");
    field.words.insert(0, format!("default = {expression}"));
    if let Type::Wrapped(Wrapper::Option, inner) = &field.ty {
        field.ty = (**inner).clone();
    }
}

fn is_collection(ty: &Type) -> bool {
    match ty {
        Type::Wrapped(Wrapper::Vec | Wrapper::Set | Wrapper::Map, _) => true,
        Type::Wrapped(_, inner) => is_collection(inner),
        _ => false,
    }
}

/// The fields below `path`, at any depth.
pub fn inside<'a>(
    resource: &'a Resource,
    path: &'a [String],
) -> impl Iterator<Item = (&'a FieldPath, &'a Facts)> {
    let following = resource.range(path.to_vec()..).skip(1);
    following.take_while(move |(other, _)| other.starts_with(path))
}

/// Whether every change of the field, or of anything in it, was seen to replace the object.
pub fn replaces(resource: &Resource, path: &[String]) -> bool {
    resource.get(path).is_some_and(Facts::always_replaces)
        && inside(resource, path).all(|(_, inner)| inner.edits.is_none() || inner.always_replaces())
}

pub fn is_stable(facts: &Facts) -> bool {
    facts.in_update == Some(Ok(InUpdate::Kept))
}

/// `None` also for a default that holds objects.
pub fn default_expression(facts: &Facts) -> Option<String> {
    match facts.default_value()? {
        Value::String(text) => Some(format!("{:?}", &**text)),
        other => expression(other),
    }
}

/// `None` also where the validator would refuse the default, which stops a provider from starting.
pub fn validator(facts: &Facts) -> Option<String> {
    let Some(Ok(Allowed::Only { values, ignores_case })) = &facts.allowed else { return None };
    let defaults: Vec<&Value> = match facts.default_value() {
        Some(Value::List(items) | Value::Set(items)) => items.iter().collect(),
        Some(Value::Map(entries)) => entries.iter().map(|(_, item)| item).collect(),
        other => other.into_iter().collect(),
    };
    if !defaults.iter().all(|default| values.contains(default)) {
        return None;
    }
    let choice = |value: &Value| match value.as_str() {
        Some(text) => Some(format!("{text:?}")),
        None => expression(value),
    };
    let choices = values.iter().map(choice).collect::<Option<Vec<_>>>()?.join(", ");
    Some(format!("one_of([{choices}]){}", if *ignores_case { ".ignore_case()" } else { "" }))
}

fn expression(value: &Value) -> Option<String> {
    let list = |items: &[Value]| {
        Some(items.iter().map(expression).collect::<Option<Vec<_>>>()?.join(", "))
    };
    Some(match value {
        Value::Bool(flag) => flag.to_string(),
        Value::String(text) => format!("{:?}.into()", &**text),
        Value::Number(number) => match number.to_i128() {
            Some(whole) if i32::try_from(whole).is_ok() => format!("Number::from({whole})"),
            Some(whole) => format!("Number::from({whole}_i128)"),
            None if number.is_finite() => format!("\"{number}\".parse::<Number>().unwrap()"),
            None => return None,
        },
        Value::List(items) => format!("vec![{}]", list(items)?),
        Value::Set(items) => format!("Set::from([{}])", list(items)?),
        Value::Map(entries) => {
            let entry = |(key, item)| Some(format!("({key:?}.into(), {})", expression(item)?));
            let entries = entries.iter().map(entry).collect::<Option<Vec<_>>>()?;
            format!("BTreeMap::from([{}])", entries.join(", "))
        }
        _ => return None,
    })
}
