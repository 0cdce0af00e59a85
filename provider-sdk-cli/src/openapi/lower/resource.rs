//! A resource: its struct, its identity and its query.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::example::Example;
use super::fields::{Draft, Mode, Place, Views};
use super::{Lowering, Made, description, example, item, summary, types, within_limits};
use crate::openapi::corrections::{head, key, quote};
use crate::openapi::find::pages::{is_about_answer, place};
use crate::openapi::find::{Argument, Resource, Role};
use crate::openapi::naming::{self, snake};
use crate::openapi::read::{Kind, Schema, path};
use crate::port::model::{Body, Concept, Structs, Type, Wrapper};

/// The name and the type of the field that fills each parameter of the routes.
pub type Bindings = HashMap<String, (String, Type)>;

pub fn resource(structs: &mut Structs, provider: &str, found: &Resource<'_>) -> Result<Made> {
    let lower = |lowering: &mut Lowering<'_>| lowering.resource(provider, found);
    let (made, notes) = within_limits(structs, &found.name, &found.table, lower)?;
    Ok(Made { notes, ..made })
}

impl Lowering<'_> {
    fn resource(&mut self, provider: &str, found: &Resource<'_>) -> Result<Made> {
        let Resource { routes, bodies, table, .. } = found;
        routes.all().for_each(|route| self.check_operation(route.operation));
        self.show_guesses(found);
        let views = Views {
            create: bodies.create.clone(),
            update: bodies.update.clone(),
            answer: bodies.answer.clone(),
        };
        let all = [&bodies.create, &bodies.update, &bodies.answer].into_iter().flatten();
        self.open.extend(all.map(|schema| schema.origin.clone()));

        let mut words = Vec::new();
        for (word, key) in
            [("envelope", &bodies.envelope), ("body_envelope", &bodies.body_envelope)]
        {
            words.extend((!key.is_empty()).then(|| format!("api({word} = {:?})", place(key))));
        }
        let has_own_update =
            !bodies.create.iter().zip(&bodies.update).any(|(a, b)| a.is_same_type(b));
        if has_own_update && found.arguments.iter().any(|it| can_change(it, &views)) {
            words.push("mutable_identity".into());
        }
        let words = self.corrected("struct", words, &table.structure);
        let is_mutable = words.iter().any(|word| word == "mutable_identity");

        let top = Place::top(Mode::Managed);
        let mut taken = HashSet::new();
        let mut shadowed = Vec::new();
        let mut drafts = Vec::new();
        // A parameter without a property still has the first claim to its name.
        let mut own_names = HashMap::new();
        for argument in found.arguments.iter().filter(|it| it.property.is_none()) {
            let name = naming::numbered(&naming::unreserved(&argument.name, self.name), &mut taken);
            shadowed.extend(answer_only_key(&views, &name));
            own_names.insert(&argument.parameter, name);
        }
        for key in &shadowed {
            self.notes.left_out.insert((
                format!("{key} as it is answered"),
                "a parameter of the path has its name",
            ));
        }
        let skipped: Vec<_> = shadowed.iter().map(String::as_str).collect();
        let mut others = self.drafts(&views, &top, &skipped, &mut taken);
        others.extend(self.given_once(found, &views, &mut taken));

        let mut bindings = Bindings::new();
        for argument in &found.arguments {
            let position =
                others.iter().position(|it| it.key.is_some() && it.key == argument.property);
            let mut draft = match (position, own_names.remove(&argument.parameter)) {
                (Some(position), _) => others.remove(position),
                (None, name) => {
                    ensure!(
                        name.is_some(),
                        "{:?} is in its path, so it cannot be left out",
                        argument.name
                    );
                    self.parameter(&name.unwrap_or_default(), &argument.schema)?
                }
            };
            self.bind(&mut draft, argument, &views, is_mutable);
            bindings.insert(argument.parameter.clone(), (draft.name.clone(), draft.ty.clone()));
            drafts.push(draft);
        }
        drafts.extend(others);
        let members = self.finish(drafts, &top);

        let text = [&bodies.answer, &bodies.create].into_iter().flatten().map(|it| &it.description);
        let text = text.chain([&routes.create.operation.summary]).find(|text| !text.is_empty());
        let description = summary(text.map_or("", String::as_str), routes.create.operation);
        let body = Body { description, words, fields: members.fields };
        let mut item = item(Concept::Resource, provider, self.name, body);
        let (route_words, filter) = self.routes(found, &bindings);
        item.filter = filter;
        let fields_of = |path: &str| {
            Vec::from_iter(path::placeholders(path).iter().map(|it| bindings[*it].0.clone()))
        };
        Ok(Made {
            plural: item.filter.as_ref().map(|_| found.plural.clone()),
            item,
            path: routes.path.clone(),
            routes: route_words,
            has_lookup: found.arguments.iter().any(|argument| argument.role != Role::Extra),
            example: Some(Example {
                arguments: members.example,
                create_path: routes.create.path.clone(),
                create_fields: fields_of(&routes.create.path),
                path_fields: fields_of(&routes.path),
                is_deleted: routes.delete.is_some() && !routes.is_singleton(),
            }),
            notes: Default::default(),
        })
    }

    fn show_guesses(&mut self, Resource { routes, bodies, arguments, .. }: &Resource<'_>) {
        let create = Some(routes.create.clone());
        let steps = [&create, &routes.read, &routes.update, &routes.delete, &routes.list];
        let mut lines = Vec::new();
        for (step, route) in ["create", "read", "update", "delete", "list"].into_iter().zip(steps) {
            let text = route.as_ref().map(|it| format!("{} {}", it.operation.verb, it.path));
            lines.push(format!("{step} = {}", quote(&text.unwrap_or_default())));
        }
        lines.push(format!("envelope = {}", quote(&bodies.envelope)));
        lines.push(format!("body_envelope = {}", quote(&bodies.body_envelope)));
        for argument in arguments {
            let property = quote(argument.property.as_deref().unwrap_or_default());
            lines.push(format!("identity.{} = {property}", key(&argument.parameter)));
        }
        self.notes.guesses.extend(lines);

        for (parameter, property) in &self.table.identity {
            let is_used = |it: &Argument| {
                it.parameter == *parameter && it.property.as_deref().unwrap_or_default() == property
            };
            if !arguments.iter().any(is_used) {
                self.notes.warnings.insert(format!(
                    "openapi.toml says that {property:?} holds {parameter:?}, but one of them does not exist"
                ));
            }
        }
        let writes = [&routes.create].into_iter().chain(&routes.read);
        for outer in writes.filter_map(|route| route.operation.answer.as_ref()?.object()) {
            let beside = outer
                .properties
                .keys()
                .filter(|key| **key != bodies.envelope && !is_about_answer(key));
            let beside =
                beside.filter(|_| !bodies.envelope.is_empty() && outer.has(&bodies.envelope));
            self.notes
                .left_out
                .extend(beside.map(|key| (key.clone(), "it is outside the envelope")));
        }
    }

    /// The fields that only the create's answer has, such as a new key's secret.
    fn given_once(
        &mut self,
        found: &Resource<'_>,
        views: &Views,
        taken: &mut HashSet<String>,
    ) -> Vec<Draft> {
        let Some(created) = found.bodies.created.as_ref() else { return Vec::new() };
        let all = [&views.create, &views.update, &views.answer].into_iter().flatten();
        let objects: Vec<_> = all.filter_map(Schema::object).collect();
        let mut known: Vec<_> =
            objects.iter().flat_map(|it| it.properties.keys()).map(String::as_str).collect();
        let own = created.object().unwrap_or_default();
        known.extend(
            own.properties.keys().filter(|key| taken.contains(&snake(key))).map(String::as_str),
        );
        let views = Views { answer: Some(created.clone()), ..Views::default() };
        let mut drafts = self.drafts(&views, &Place::top(Mode::Managed), &known, taken);
        for draft in &mut drafts {
            draft.words.retain(|word| word != "stable");
            draft.words.insert(1, "unreturned".into());
        }
        drafts
    }

    /// A required field for a parameter that is in no JSON.
    pub(super) fn parameter(&mut self, name: &str, schema: &Schema) -> Result<Draft> {
        let edits = self.edits(name);
        ensure!(
            !edits.iter().any(|it| it.leave_out),
            "{name:?} is in its path, so it cannot be left out"
        );
        let mut schema = schema.clone();
        if !matches!(schema.kind, Kind::Integer) {
            schema.kind = Kind::String;
        }
        Ok(Draft {
            path: name.to_owned(),
            key: None,
            name: edits.iter().rev().find_map(|edit| edit.name.clone()).unwrap_or(name.to_owned()),
            description: description(&schema.description),
            words: vec!["api(skip)".into()],
            ty: types::scalar(&schema),
            example: example::scalar(&mut schema, name),
        })
    }

    /// Makes a field fill a parameter of the routes.
    fn bind(&mut self, draft: &mut Draft, argument: &Argument, views: &Views, is_mutable: bool) {
        let property = |view: &Option<Schema>| view.as_ref()?.property(argument.property.as_ref()?);
        let sent = property(&views.create).filter(|it| !it.is_read_only);
        let answered = property(&views.answer).filter(|it| !it.is_write_only);
        let is_optional =
            matches!(draft.ty, Type::Wrapped(Wrapper::Option, _)) && answered.is_some();
        // A schema that serves both directions often has `id` without `readOnly`.
        let is_servers = argument.role == Role::Given
            && (sent.is_none() || (is_optional && matches!(draft.name.as_str(), "id" | "uuid")));

        draft.require();
        let unfit = ["replace", "stable", "unreturned", "sensitive", "deprecated"];
        draft.words.retain(|word| !unfit.contains(&head(word)) && word != "api(always)");
        let mut words = vec!["identity"];
        if is_servers {
            draft.words.retain(|word| head(word) == "api" && word != "api(skip)");
            let schema = answered.as_ref().unwrap_or(&argument.schema);
            draft.ty = match schema.kind {
                Kind::Number => Type::Number,
                Kind::Integer => types::scalar(schema),
                _ => Type::String,
            };
            words.extend(["computed"].into_iter().chain(is_mutable.then_some("stable")));
            if argument.property.is_none() {
                let warning = format!(
                    "no property was found for {:?}, so it must come in a `Location` header: if one holds it, set `identity`",
                    argument.parameter
                );
                self.notes.warnings.insert(warning);
            }
        } else if argument.role == Role::Extra {
            // After an import, the first plan adopts a value that no read gives.
            words =
                if answered.is_some() { vec!["replace"] } else { vec!["replace", "unreturned"] };
        } else {
            if argument.role == Role::Given && is_optional {
                words.extend(["optional", "computed"]);
            }
            let is_fixed = is_mutable && !can_change(argument, views);
            words.extend(is_fixed.then_some("replace"));
        }
        let is_in_update = property(&views.update).is_some_and(|it| !it.is_read_only);
        if let Some(key) =
            draft.key.as_ref().filter(|_| !is_servers && sent.is_none() && !is_in_update)
        {
            draft.words.retain(|word| head(word) != "api");
            draft.words.push(format!("api(skip, read = {:?})", place(key)));
            draft.example = example::scalar(&mut answered.unwrap_or_default(), &draft.name);
        }
        draft.words.splice(0..0, words.into_iter().map(String::from));
    }
}

/// Whether an update can give the object another name.
fn can_change(argument: &Argument, views: &Views) -> bool {
    let takes = |view: &Option<Schema>| {
        let property =
            view.as_ref().zip(argument.property.as_ref()).and_then(|(it, key)| it.property(key));
        property.is_some_and(|it| !it.is_read_only)
    };
    let is_id = matches!(argument.name.as_str(), "id" | "uuid");
    argument.role == Role::Given && !is_id && takes(&views.create) && takes(&views.update)
}

/// The key of the property called `name`, if only answers have it.
fn answer_only_key(views: &Views, name: &str) -> Option<String> {
    let answer = views.answer.as_ref()?.object()?;
    let key = answer.properties.keys().find(|key| snake(key) == name)?;
    let mut requests = views.create.iter().chain(&views.update);
    requests.all(|request| request.property(key).is_none()).then(|| key.clone())
}
