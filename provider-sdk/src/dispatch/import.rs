//! ImportResourceState: from an ID or an identity to the stub that `read` completes.

use std::sync::Arc;

use super::call::{Answer, Call, Deferral};
use super::instance::Instance;
use super::registry::{Encoded, ResourceEntry, Stored};
use crate::plan::reconcile;
use crate::schema::ResourceSchema;
use crate::validate::Validation;
use crate::value::{Diagnostic, Error, ErrorKind, Map, Result, Value};

/// In private data from an import until the next read, as the Go framework has it.
pub(super) const IMPORTED: &str = ".import_before_read";

/// Beside it: an identity that the state does not hold, for clients that store none.
pub(super) const IMPORTED_IDENTITY: &str = ".import_identity";

pub(crate) enum ImportBy {
    Id(String),
    Identity(Encoded),
}

impl Instance {
    pub(crate) async fn import(
        self: Arc<Self>,
        name: String,
        by: ImportBy,
        allows_deferral: bool,
    ) -> Answer<(Option<Stored>, Option<Deferral>)> {
        self.answer("import", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            match import(call, entry, by) {
                Ok(stored) => Ok((stored, None)),
                Err(error) => {
                    let deferral = call.defer(error, allows_deferral)?;
                    Ok((Some(entry.stored(call, &Value::UNKNOWN, &Value::Null)?), Some(deferral)))
                }
            }
        })
        .await
    }
}

fn import(call: &Call, entry: &ResourceEntry, by: ImportBy) -> Result<Option<Stored>> {
    let client = call.instance.client()?;
    call.context.data().private.set(IMPORTED, &true)?;
    let refusal = || {
        Error::new(
            "This resource does not support that kind of import. For it to, the provider must give \
             it an identity, or write `import` to accept an ID.",
        )
    };
    let given = match by {
        ImportBy::Identity(_) if !entry.has_identity() => return Err(refusal()),
        ImportBy::Identity(identity) => entry.decode_identity(&identity)?,
        ImportBy::Id(id) => {
            match call.wait(entry.calls().import(&client, id.clone(), call.context.clone())) {
                Ok(state) => {
                    let mut state = entry.accept(state, &call.context);
                    reconcile(entry.schema, &mut state, &Value::Null);
                    return entry
                        .stored(call, &state, &entry.identity_of(&client, &state)?)
                        .map(Some);
                }
                Err(error) if error.kind() != ErrorKind::NotImplemented => return Err(error),
                Err(_) if !entry.has_identity() => return Err(refusal()),
                Err(_) => parse_id(entry.resource(), &id)?,
            }
        }
    };

    let identity = entry.identity_with(|field| {
        let part = match given.attr(field.name) {
            Value::Null => {
                Ok(field.extras.default.and_then(|default| default.fixed()).unwrap_or_default())
            }
            part => part.clone().convert(&field.shape.value_type()),
        };
        let problems = match &part {
            Ok(part) if part.has_unknown() => vec!["must be known".to_owned()],
            Ok(Value::Null) if !field.is_optional_for_import() => vec!["is required".to_owned()],
            Ok(part) => {
                Validation::of_field(field, part).errors().map(|e| e.detail.clone()).collect()
            }
            Err(error) => vec![error.message().to_owned()],
        };
        call.report(problems.into_iter().map(|problem| {
            let detail =
                format!("The identity attribute `{}` of {}: {problem}", field.name, entry.name);
            Diagnostic::error(format!("Invalid `{}` for import", field.name), detail)
        }));
        part.unwrap_or_default()
    });
    if call.has_errors() {
        return Ok(None);
    }
    if entry.has_own_identity() {
        call.context
            .data()
            .private
            .set(IMPORTED_IDENTITY, &identity.to_json(&entry.identity_type())?)?;
    }
    entry.stored(call, &entry.stub(&identity), &identity).map(Some)
}

impl ResourceEntry {
    /// The state of an object of which only the identity is known.
    pub(super) fn stub(&self, identity: &Value) -> Value {
        let mut state = self.blank();
        for field in self.resource().identity_fields().filter(|_| !self.has_own_identity()) {
            if let Some(value) = state.attr_mut(field.name) {
                *value = identity.attr(field.name).clone();
            }
        }
        state
    }
}

impl ResourceSchema {
    /// The forms of an import ID. By default, it is the required parts with slashes between them.
    pub(crate) fn import_forms(&self) -> Vec<String> {
        if !self.parts.import_ids.is_empty() {
            return self.parts.import_ids.iter().map(ToString::to_string).collect();
        }
        let are_all_optional = self.identity_fields().all(|field| field.is_optional_for_import());
        let parts =
            self.identity_fields().filter(|f| are_all_optional || !f.is_optional_for_import());
        let parts: Vec<String> = parts.map(|field| format!("{{{}}}", field.name)).collect();
        if parts.is_empty() { parts } else { vec![parts.join("/")] }
    }
}

fn parse_id(resource: &ResourceSchema, id: &str) -> Result<Value> {
    let forms = resource.import_forms();
    let parts = forms.iter().find_map(|form| Pattern::parse(form).ok()?.split(id));
    parts.map(Value::Object).ok_or_else(|| {
        let forms = crate::schema::listing(&forms, "or");
        Error::new(format!("The import ID must have the form {forms}, with no part empty."))
    })
}

/// A form of import ID, such as `projects/{project}/disks/{name}`.
pub(crate) struct Pattern<'a> {
    prefix: &'a str,
    /// Each part's name, and the text after it.
    parts: Vec<(&'a str, &'a str)>,
}

impl<'a> Pattern<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let mut pieces = text.split('{');
        let prefix = pieces.next().unwrap_or_default();
        let parts: Option<Vec<_>> = pieces.map(|piece| piece.split_once('}')).collect();
        let parts =
            parts.ok_or_else(|| Error::new(format!("`{text}` has a `{{` without its `}}`.")))?;
        Ok(Self { prefix, parts })
    }

    pub(super) fn check(&self, resource: &ResourceSchema) -> Result<()> {
        let is_named = |name| self.parts.iter().any(|(part, _)| *part == name);
        let is_field = |name| resource.identity_fields().any(|field| field.name == name);
        if let Some((name, _)) = self.parts.iter().find(|(name, _)| !is_field(*name)) {
            return Err(Error::new(format!("`{name}` is no part of the identity.")));
        }
        if let Some((name, _)) = self.parts.iter().rev().skip(1).find(|(_, after)| after.is_empty())
        {
            return Err(Error::new(format!("put a separator after `{name}`.")));
        }
        match resource.identity_fields().find(|f| !f.is_optional_for_import() && !is_named(f.name))
        {
            Some(field) => Err(Error::new(format!("add the required part `{{{}}}`.", field.name))),
            None => Ok(()),
        }
    }

    /// Each part ends at the first separator, and the last takes the rest.
    pub(crate) fn split(&self, id: &str) -> Option<Map> {
        let mut rest = id.strip_prefix(self.prefix)?;
        let mut found = Map::new();
        for (position, (name, after)) in self.parts.iter().enumerate() {
            let part;
            (part, rest) = match position + 1 == self.parts.len() {
                true => (rest.strip_suffix(after)?, ""),
                false => rest.split_once(after)?,
            };
            let earlier = found.insert((*name).to_owned(), part.into());
            if part.is_empty() || earlier.is_some_and(|earlier| earlier.as_str() != Some(part)) {
                return None;
            }
        }
        rest.is_empty().then_some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(pattern: &str, id: &str) -> Option<String> {
        let parts = Pattern::parse(pattern).unwrap().split(id)?;
        Some(Value::Object(parts).to_plain_json().unwrap())
    }

    #[test]
    fn the_last_part_takes_the_rest() {
        assert_eq!(split("{a}/{b}", "x/y/z").unwrap(), r#"{"a":"x","b":"y/z"}"#);
        assert_eq!(split("p/{a}::{b}.json", "p/é::y.json").unwrap(), r#"{"a":"é","b":"y"}"#);
    }

    #[test]
    fn a_part_that_occurs_twice_must_agree_with_itself() {
        assert_eq!(split("{a}/{b}:{a}", "x/y:x").unwrap(), r#"{"a":"x","b":"y"}"#);
        assert_eq!(split("{a}/{b}:{a}", "x/y:z"), None);
    }

    #[test]
    fn an_id_of_another_form_has_no_parts() {
        for id in ["", "x", "x/", "/y", "/"] {
            assert_eq!(split("{a}/{b}", id), None, "{id}");
        }
        assert_eq!(split("p/{a}", "q/x"), None);
    }
}
