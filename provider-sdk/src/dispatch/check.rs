//! Finds the mistakes that no single derive can see, such as two types with one name.

use std::any::TypeId;
use std::collections::HashSet;

use super::concept::Concept;
use super::registry::{Registry, ResourceEntry};
use super::typed::Typed;
use crate::schema::tables::Fallback;
use crate::schema::{Contents, ImportPattern, Root, Schema, problems};
use crate::validate::{Validation, validator_faults};
use crate::value::{Diagnostic, Diagnostics};

impl Registry {
    pub(crate) fn check(&self) -> Diagnostics {
        let mut found = Vec::new();
        let is_name = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-');
        if self.name.is_empty() || !self.name.chars().all(is_name) {
            found.push(format!(
                "The provider's name is {:?}: use only lower-case letters, digits and hyphens.",
                self.name
            ));
        }
        check_schema("The provider", &self.provider, Root::Provider, &mut found);
        if let Some(meta) = &self.provider_meta {
            check_schema("`provider_meta`", &Typed::by_hand(meta.schema), Root::Action, &mut found);
        }
        check_concept(&self.resources, self.client, &mut found);
        check_concept(&self.data_sources, self.client, &mut found);
        check_concept(&self.ephemerals, self.client, &mut found);
        check_concept(&self.lists, self.client, &mut found);
        check_concept(&self.actions, self.client, &mut found);
        check_concept(&self.functions, self.client, &mut found);
        for entry in &self.resources.entries {
            check_import_ids(entry, &mut found);
            if let Some(parts) = entry.resource().parts.own_identity.filter(|_| entry.is_by_hand) {
                let subject = format!("The identity of `{}`", entry.name);
                check_schema(&subject, &Typed::by_hand(parts), Root::Identity, &mut found);
            }
        }
        for entry in &self.data_sources.entries {
            let fault = entry.handler.fault(self);
            found.extend(fault.map(|fault| format!("The data source `{}` {fault}.", entry.name)));
        }
        for list in &self.lists.entries {
            match self.resources.get(&list.name) {
                Ok(entry) if entry.has_identity() => {}
                Ok(_) => found.push(format!("`{}` is listed, so it needs an identity.", list.name)),
                Err(_) => {
                    found.push(format!("`{}` is listed: add it with `resource` too.", list.name))
                }
            }
        }
        found
            .into_iter()
            .map(|detail| Diagnostic::error("Invalid provider schema", detail))
            .collect()
    }
}

impl Registry {
    /// Apart from [`Self::check`], since compiling every regex would slow each launch.
    pub(crate) fn check_validators(&self) -> Diagnostics {
        fn schemas<H>(concept: &Concept<H>) -> impl Iterator<Item = (String, &Schema)> {
            concept.entries.iter().map(|e| (format!("The {} `{}`", concept.noun, e.name), e.schema))
        }
        let schemas = [("The provider".to_owned(), self.provider.schema)]
            .into_iter()
            .chain(schemas(&self.resources))
            .chain(schemas(&self.data_sources))
            .chain(schemas(&self.ephemerals))
            .chain(schemas(&self.lists))
            .chain(schemas(&self.actions))
            .chain(schemas(&self.functions));
        let mut found = Diagnostics::new();
        for (subject, schema) in schemas {
            for (name, fault) in validator_faults(schema) {
                let place = if name.is_empty() { name } else { format!(" at `{name}`") };
                let detail = format!("{subject} has an invalid validator{place}: {fault}");
                found.push(Diagnostic::error("Invalid provider schema", detail));
            }
        }
        found
    }
}

fn check_concept<H>(concept: &Concept<H>, client: TypeId, found: &mut Vec<String>) {
    let mut names = HashSet::new();
    for entry in &concept.entries {
        let subject = format!("The {} `{}`", concept.noun, entry.name);
        if !names.insert(&entry.name) {
            found.push(format!("{subject} is added twice: give one `#[tf(name = \"...\")]`."));
        }
        if !entry.name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')) {
            found.push(format!(
                "{subject} has an invalid name: use letters, digits and underscores."
            ));
        }
        check_schema(&subject, entry, concept.root, found);
        check_client_defaults(&subject, entry.schema, client, found);
    }
}

fn check_client_defaults(subject: &str, schema: &Schema, client: TypeId, found: &mut Vec<String>) {
    if !schema.has(Contents::CLIENT_DEFAULT) {
        return;
    }
    for field in schema.fields {
        if let Some(Fallback::FromClient(default)) = field.extras.default
            && default().client != client
        {
            found.push(format!("{subject}, at `{}`: {}.", field.name, default().wrong_client()));
        }
        for inner in field.shape.objects() {
            check_client_defaults(subject, inner, client, found);
        }
    }
}

fn check_schema(subject: &str, typed: &Typed, root: Root, found: &mut Vec<String>) {
    // A filter is derived as a plain object, so the compiler did not know its role.
    if typed.is_by_hand || root == Root::List {
        let problems = problems(typed.schema, root).into_iter();
        found.extend(problems.map(|(name, problem)| format!("{subject}, at `{name}`: {problem}.")));
    }
    check_defaults(subject, typed.schema, found);
}

fn check_defaults(subject: &str, schema: &Schema, found: &mut Vec<String>) {
    for field in schema.fields.iter().filter(|field| field.contents().has(Contents::DEFAULT)) {
        if let Some(default) = field.extras.default.and_then(|default| default.fixed()) {
            let errors = match default.to_msgpack(&field.shape.value_type()) {
                Ok(_) if default.has_unknown() => vec!["it has no Terraform form".to_owned()],
                Ok(_) => Validation::of_field(field, &default)
                    .errors()
                    .map(|e| e.detail.clone())
                    .collect(),
                Err(error) => vec![error.to_string()],
            };
            let name = field.name;
            found.extend(
                errors
                    .iter()
                    .map(|e| format!("{subject} has an invalid default for `{name}`: {e}")),
            );
        }
        field.shape.objects().into_iter().for_each(|inner| check_defaults(subject, inner, found));
    }
}

fn check_import_ids(entry: &ResourceEntry, found: &mut Vec<String>) {
    for text in entry.resource().parts.import_ids {
        let problem =
            ImportPattern::parse(text).and_then(|pattern| pattern.check(entry.resource()));
        found.extend(problem.err().map(|e| format!("The `import_id` of `{}`: {e}", entry.name)));
    }
}
