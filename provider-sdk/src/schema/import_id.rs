//! The forms of an import ID, and how one splits into the parts of an identity.

use super::{ResourceSchema, listing};
use crate::value::{Error, Map, Result, Type, Value};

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

    /// The import ID of `object`, in the first form. A part that it lacks stays as `{name}`.
    pub(crate) fn import_id_of(&self, object: &Value) -> Option<String> {
        let form = self.import_forms().into_iter().next()?;
        let ImportPattern { prefix, parts } = ImportPattern::parse(&form).ok()?;
        let mut id = prefix.to_owned();
        for (name, after) in parts {
            let part = object.attr(name).clone().convert(&Type::String).unwrap_or_default();
            id.extend([part.as_str().unwrap_or(&format!("{{{name}}}")), after]);
        }
        Some(id)
    }

    /// The parts of the identity in `id`, as text, by the first form that fits.
    pub(crate) fn parse_import_id(&self, id: &str) -> Result<Value> {
        let forms = self.import_forms();
        let parts = forms.iter().find_map(|form| ImportPattern::parse(form).ok()?.split(id));
        parts.map(Value::Object).ok_or_else(|| {
            let forms = listing(&forms, "or");
            Error::new(format!("The import ID must have the form {forms}, with no part empty."))
        })
    }
}

/// A form of import ID, such as `projects/{project}/disks/{name}`.
pub(crate) struct ImportPattern<'a> {
    prefix: &'a str,
    /// Each part's name, and the text after it.
    parts: Vec<(&'a str, &'a str)>,
}

impl<'a> ImportPattern<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let mut pieces = text.split('{');
        let prefix = pieces.next().unwrap_or_default();
        let parts: Option<Vec<_>> = pieces.map(|piece| piece.split_once('}')).collect();
        let parts =
            parts.ok_or_else(|| Error::new(format!("`{text}` has a `{{` without its `}}`.")))?;
        Ok(Self { prefix, parts })
    }

    pub(crate) fn check(&self, resource: &ResourceSchema) -> Result<()> {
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
            let is_last = position + 1 == self.parts.len();
            let (part, after_part) =
                if is_last { (rest.strip_suffix(after)?, "") } else { rest.split_once(after)? };
            rest = after_part;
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
    use crate::schema::{Field, Schema, Shape};

    fn disk() -> ResourceSchema {
        let part = |name| Field::new(name, Shape::STRING).identity();
        ResourceSchema::new("disk", Schema::new([part("zone"), part("name")]))
    }

    #[test]
    fn by_default_an_id_is_the_required_parts_between_slashes() {
        let parts = disk().parse_import_id("eu/data").unwrap();
        assert_eq!(parts.to_plain_json().unwrap(), r#"{"name":"data","zone":"eu"}"#);
        assert_eq!(
            disk().parse_import_id("data").unwrap_err().message(),
            "The import ID must have the form `{zone}/{name}`, with no part empty."
        );
    }

    #[test]
    fn a_form_must_name_each_required_part_and_no_other() {
        let problem = |form| ImportPattern::parse(form).and_then(|form| form.check(&disk())).err();
        assert_eq!(problem("{zone}:{name}"), None);
        for (form, expected) in [
            ("{zone}/{size}", "`size` is no part of the identity."),
            ("{zone}{name}", "put a separator after `zone`."),
            ("{zone}", "add the required part `{name}`."),
            ("{zone", "`{zone` has a `{` without its `}`."),
        ] {
            assert_eq!(problem(form).unwrap().message(), expected);
        }
    }

    fn split(pattern: &str, id: &str) -> Option<String> {
        let parts = ImportPattern::parse(pattern).unwrap().split(id)?;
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
