//! What is only read: a data source with a struct of its own, and the filter of a query.

use std::collections::HashSet;

use anyhow::Result;

use super::fields::{Draft, Mode, Place, Views};
use super::resource::Bindings;
use super::routes::template;
use super::{Lowering, Made, description, item, summary, types, within_limits};
use crate::openapi::corrections::quote;
use crate::openapi::find::pages::{self, Page, place};
use crate::openapi::find::{self, Lookup, Route};
use crate::openapi::naming::{self, snake};
use crate::openapi::read::{Kind, Operation, path};
use crate::port::model::{Body, Concept, Description, Field, Structs, Type, Wrapper};

pub fn lookup(structs: &mut Structs, provider: &str, found: &Lookup<'_>) -> Result<Made> {
    let lower = |lowering: &mut Lowering<'_>| lowering.lookup(provider, found);
    let (made, notes) = within_limits(structs, &found.name, &found.table, lower)?;
    Ok(Made { notes, ..made })
}

impl Lowering<'_> {
    fn lookup(
        &mut self,
        provider: &str,
        Lookup { operation, table, .. }: &Lookup<'_>,
    ) -> Result<Made> {
        self.check_operation(operation);
        let mut taken = HashSet::new();
        let mut drafts = Vec::new();
        let mut bindings = Bindings::new();
        let page = pages::page(operation);
        let parameters = path::placeholders(&operation.path);
        for (position, parameter) in parameters.iter().enumerate() {
            let is_own = page.is_none()
                && path::shape(&operation.path).ends_with("{}")
                && position + 1 == parameters.len();
            let name = if is_own {
                snake(parameter)
            } else {
                find::parent_name(&operation.path, position)
            };
            let name = naming::numbered(&naming::unreserved(&name, self.name), &mut taken);
            let draft = self.parameter(&name, &operation.placeholder_schema(position))?;
            bindings.insert((*parameter).to_owned(), (draft.name.clone(), draft.ty.clone()));
            drafts.push(draft);
        }
        let path = template(&Route { operation, path: operation.path.clone() }, &bindings);

        let mut struct_words = Vec::new();
        let mut routes =
            vec![format!("{} = {path:?}", if page.is_some() { "list" } else { "read" })];
        let (route_words, paged_by) =
            page.as_ref().map(|it| pages::words(operation, it)).unwrap_or_default();
        if let Some(page) = page {
            let items = self.items(page, &mut taken);
            routes.push(format!("items_into = {:?}", items.name));
            drafts.push(items);
        } else {
            let answer = operation.answer.clone().unwrap_or_default();
            let envelope = table
                .envelope
                .clone()
                .or_else(|| find::envelope(&answer, None))
                .unwrap_or_default();
            self.notes.guesses.push(format!("envelope = {}", quote(&envelope)));
            struct_words.extend(
                (!envelope.is_empty()).then(|| format!("api(envelope = {:?})", place(&envelope))),
            );
            let answer = find::inside(&answer, &envelope);
            let object = answer.object().unwrap_or_default();
            // The arguments stand for these.
            let repeated = object.properties.keys().filter(|key| taken.contains(&snake(key)));
            let repeated: Vec<_> = repeated.map(String::as_str).collect();
            let reason = "a parameter of the path has its name";
            let hidden = repeated
                .iter()
                .filter(|key| object.property(key).is_some_and(|it| !it.kind.is_scalar()));
            self.notes
                .left_out
                .extend(hidden.map(|key| (format!("{key} as it is answered"), reason)));
            self.open.push(answer.origin.clone());
            let views = Views { answer: Some(answer), ..Views::default() };
            let mut results =
                self.drafts(&views, &Place::top(Mode::Managed), &repeated, &mut taken);
            results.iter_mut().for_each(|draft| draft.words.retain(|word| word != "stable"));
            drafts.extend(results);
        }
        drafts.extend(self.query(operation, &bindings, &paged_by, "", &mut taken));

        let words = self.corrected("struct", struct_words, &table.structure);
        routes.extend(self.corrected("routes", route_words, &table.routes));
        let fields = self.finish(drafts, &Place::top(Mode::Managed)).fields;
        let body = Body { description: summary(&operation.summary, operation), words, fields };
        Ok(Made {
            item: item(Concept::DataSource, provider, self.name, body),
            path: operation.path.clone(),
            routes,
            has_lookup: false,
            plural: None,
            example: None,
            notes: Default::default(),
        })
    }

    /// The field that has all of a list.
    fn items(&mut self, page: Page, taken: &mut HashSet<String>) -> Draft {
        let name = naming::numbered(&naming::unreserved(self.name, "all"), taken);
        let at = Place { path: name.clone(), depth: 1, ..Place::top(Mode::Result) };
        let views = Views { answer: Some(page.item), ..Views::default() };
        let noun = snake(&format!("{}_item", naming::singular(self.name)));
        let item = self.value(&views, &at, &noun);
        Draft {
            path: name.clone(),
            key: None,
            name,
            description: Description::default(),
            words: vec!["computed".into()],
            ty: item.ty.inside(Wrapper::Vec),
            example: String::new(),
        }
    }

    /// The arguments of a resource's query. `plural` is the result beside them.
    pub(super) fn filter(
        &mut self,
        list: &Route<'_>,
        bindings: &Bindings,
        paged_by: &[String],
        plural: &str,
    ) -> Body {
        let mut taken = HashSet::from([plural.to_owned()]);
        let mut drafts = Vec::new();
        let template = template(list, bindings);
        let mut fields = Vec::new();
        for name in
            path::placeholders(&template).into_iter().filter(|it| taken.insert((*it).to_owned()))
        {
            let bound = bindings.values().find(|(field, _)| field == name);
            let ty = bound.map(|(_, ty)| ty.clone()).unwrap_or(Type::String);
            let words = vec!["api(skip)".into()];
            fields.push(Field {
                name: name.to_owned(),
                is_exact: false,
                description: Description::default(),
                words,
                ty,
            });
        }
        drafts.extend(self.query(list.operation, bindings, paged_by, "filter", &mut taken));
        let at = Place { path: "filter".into(), ..Place::top(Mode::Managed) };
        fields.extend(self.finish(drafts, &at).fields);
        Body { fields, ..Body::default() }
    }

    /// The query parameters that neither the route nor its paging fills. Corrections find them below
    /// `prefix`.
    fn query(
        &mut self,
        operation: &Operation,
        bindings: &Bindings,
        paged_by: &[String],
        prefix: &str,
        taken: &mut HashSet<String>,
    ) -> Vec<Draft> {
        let at = Place { path: prefix.to_owned(), ..Place::top(Mode::Managed) };
        let mut drafts = Vec::new();
        for parameter in operation.parameters_in("query") {
            let key = &parameter.name;
            let is_in_route = parameter.is_required && bindings.contains_key(key);
            if is_in_route || parameter.constant().is_some() || paged_by.contains(key) {
                continue;
            }
            let mut name = naming::unreserved(&snake(key), self.name);
            if taken.contains(&name) {
                name = snake(&format!("{name}_filter"));
            }
            let name = naming::numbered(&name, taken);
            let path = at.path_of(&name);
            let edits = self.edits(&path);
            let ty = match &parameter.schema.kind {
                Kind::Array(element) if parameter.repeats => {
                    Some(types::scalar(&element.read()).inside(Wrapper::Vec))
                }
                Kind::Object(_) | Kind::Map(_) => None,
                _ => Some(types::scalar(&parameter.schema)),
            };
            let Some(ty) = ty.filter(|_| !key.contains('\\')) else {
                self.notes.left_out.insert((path, "this query parameter is no simple value"));
                continue;
            };
            if edits.iter().any(|edit| edit.leave_out) {
                self.notes.left_out.insert((path, "openapi.toml leaves it out"));
                continue;
            }
            let mut words = vec![format!("api(skip, write = {:?})", place(key))];
            words.extend(naming::is_secret(key).then(|| "sensitive".into()));
            drafts.push(Draft {
                path,
                key: None,
                name: edits.iter().rev().find_map(|edit| edit.name.clone()).unwrap_or(name),
                description: description(&parameter.schema.description),
                words,
                ty: if parameter.is_required { ty } else { ty.inside(Wrapper::Option) },
                example: String::new(),
            });
        }
        drafts
    }
}
