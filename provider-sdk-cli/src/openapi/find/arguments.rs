//! The parameters of a resource's paths, and the properties that hold them.

use super::{Bodies, Routes};
use crate::openapi::corrections::Table;
use crate::openapi::naming::{self, snake};
use crate::openapi::read::{Kind, Object, Parameter, Schema, Verb, path};

pub struct Argument {
    /// What the routes' paths call it.
    pub parameter: String,
    /// The name of its field.
    pub name: String,
    pub schema: Schema,
    /// The key that holds it in the object's JSON.
    pub property: Option<String>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It names something that the object is in.
    Parent,
    /// It names the object, and is in the path of the create.
    Chosen,
    /// It names the object, and comes from the create's body or its answer.
    Given,
    /// A write needs it, but a read does not.
    Extra,
}

/// The name of a parent's parameter: `team_id` for the first in `/teams/{id}/alerts`.
pub fn parent_name(path: &str, position: usize) -> String {
    let name = snake(path::placeholders(path)[position]);
    let is_vague = matches!(
        name.as_str(),
        "id" | "uuid" | "name" | "slug" | "key" | "index" | "number" | "id_or_name"
    );
    let before = path.split('{').take(position + 1).collect::<Vec<_>>().join("{");
    match path::literals(&before).last() {
        Some(parent) if is_vague => format!("{}_{name}", naming::singular(parent)),
        _ => name,
    }
}

impl Parameter {
    /// The one value that a required parameter always has, such as an API's version.
    pub fn constant(&self) -> Option<String> {
        let only =
            self.schema.rules.allowed.first().filter(|_| self.schema.rules.allowed.len() == 1);
        let value = Kind::String.convert(only.or(self.schema.default)?)?;
        value.as_str().filter(|_| self.is_required).map(str::to_owned)
    }
}

/// In the order of an import ID. The error says why the routes make no resource.
pub(super) fn all(
    routes: &Routes<'_>,
    bodies: &Bodies,
    table: &Table,
) -> Result<Vec<Argument>, String> {
    let object =
        |schema: &Option<Schema>| schema.as_ref().and_then(Schema::object).unwrap_or_default();
    let sent = object(&bodies.create);
    let answer = object(&bodies.answer);
    let in_item = path::placeholders(&routes.path);
    let in_create = path::placeholders(&routes.create.path);
    let noun = naming::candidates(&routes.path, true).remove(0);
    let segments = path::segments(&routes.path);
    let trailing = segments.iter().rev().take_while(|it| path::is_placeholder(it)).count();

    let mut arguments: Vec<Argument> = Vec::new();
    for (position, parameter) in in_item.iter().enumerate() {
        let is_last = position + 1 == in_item.len() && !routes.is_singleton();
        let role = if in_create.contains(parameter) {
            if is_last { Role::Chosen } else { Role::Parent }
        } else if position + trailing >= in_item.len() {
            Role::Given
        } else {
            Role::Parent
        };
        let schema = schema_of(routes, parameter);
        let is_free = |key: &String| arguments.iter().all(|it| it.property.as_ref() != Some(key));
        let mut name = parent_name(&routes.path, position);
        let guessed = match role {
            Role::Parent => scalar_called(&name, &[&sent, &answer]),
            _ => holder(parameter, &schema, role, &noun, &sent, &answer),
        };
        let property = table.identity.get(*parameter).cloned().or(guessed.filter(is_free));
        let property = property.filter(|key| sent.has(key) || answer.has(key));
        if role != Role::Parent {
            name = snake(property.as_deref().unwrap_or(parameter));
            if routes.read.is_none() && !property.as_ref().is_some_and(|key| answer.has(key)) {
                return Err(format!(
                    "nothing reads one object, and a list's items have no {parameter:?}"
                ));
            }
        }
        arguments.push(Argument {
            parameter: (*parameter).to_owned(),
            name,
            schema,
            property,
            role,
        });
    }

    for route in routes.all() {
        let is_list = routes.list.as_ref().is_some_and(|it| std::ptr::eq(it, route));
        let finds_object = !is_list || routes.read.is_none();
        let is_read = route.operation.verb == Verb::Get;
        let query = route.operation.parameters_in("query");
        let query = query.filter(|it| it.is_required && it.constant().is_none() && finds_object);
        let in_path = path::placeholders(&route.path).into_iter().filter(|_| finds_object);
        let in_path = in_path.map(|name| (name, schema_of(routes, name)));
        for (parameter, schema) in
            in_path.chain(query.map(|it| (it.name.as_str(), it.schema.clone())))
        {
            let role = if is_read { Role::Parent } else { Role::Extra };
            if let Some(known) = arguments.iter_mut().find(|it| it.parameter == parameter) {
                known.role = if known.role == Role::Extra { role } else { known.role };
                continue;
            }
            let name = snake(parameter);
            let is_free =
                |key: &String| arguments.iter().all(|it| it.property.as_ref() != Some(key));
            let property = scalar_called(&name, &[&sent, &answer]).filter(is_free);
            arguments.push(Argument {
                parameter: parameter.to_owned(),
                name,
                schema,
                property,
                role,
            });
        }
    }
    Ok(arguments)
}

fn schema_of(routes: &Routes<'_>, parameter: &str) -> Schema {
    let found = routes.read.iter().chain(routes.all()).find_map(|route| {
        let position = path::placeholders(&route.path).iter().position(|it| *it == parameter)?;
        Some(route.operation.placeholder_schema(position))
    });
    found.unwrap_or_default()
}

/// The key of a string or a number whose name in snake case is `name`.
fn scalar_called(name: &str, objects: &[&Object]) -> Option<String> {
    objects.iter().find_map(|object| {
        let key = object.properties.keys().find(|key| snake(key) == name)?;
        let kind = object.property(key)?.kind;
        matches!(kind, Kind::String | Kind::Integer | Kind::Number).then(|| key.clone())
    })
}

/// The property that holds the parameter which names the object.
fn holder(
    parameter: &str,
    schema: &Schema,
    role: Role,
    noun: &str,
    sent: &Object,
    answer: &Object,
) -> Option<String> {
    let name = snake(parameter);
    let first_of = |names: &[String], objects: &[&Object]| {
        names.iter().find_map(|name| scalar_called(name, objects))
    };
    let all = |names: &str| Vec::from_iter(names.split(' ').map(String::from));
    // `domain_record_id` may be called that, or `record_id`, or `id`.
    let mut alike = vec![name.clone()];
    alike.extend(name.match_indices('_').map(|(at, _)| name[at + 1..].to_owned()));
    alike.extend(name.ends_with("name").then(|| "name".to_owned()));
    if let Some(key) = first_of(&alike, &[answer, sent]) {
        return Some(key);
    }

    let is_id = matches!(naming::last_word(&name).as_str(), "id" | "uuid" | "identifier" | "guid");
    let mut ids = all(if name == "index" { "number id" } else { "id uuid guid uid number" });
    ids.extend([format!("{noun}_id"), format!("{noun}_uuid")]);
    let mut names = all("name username slug key login");
    names.extend([format!("{noun}_name"), noun.to_owned()]);
    // Of `rule_name` and `branch_name`, one that is not deprecated is taken.
    let ending_alike = |object: &Object| {
        let is_current = |key: &&String| {
            let schema = object.property(key).unwrap_or_default();
            !schema.is_deprecated && !schema.description.to_lowercase().starts_with("deprecated")
        };
        let keys = object.properties.keys().filter(|key| snake(key).ends_with(&format!("_{name}")));
        Vec::from_iter(keys.filter(is_current).map(|key| snake(key)))
    };

    if role == Role::Chosen {
        return if is_id { None } else { first_of(&names[..1], &[answer]) };
    }
    if is_id || matches!(schema.kind, Kind::Integer) {
        let mut other_ids =
            answer.properties.keys().filter(|key| naming::last_word(key) == "id" && !sent.has(key));
        let only_id = other_ids.next().filter(|_| other_ids.next().is_none());
        ids.extend(names);
        ids.extend(only_id.map(|key| snake(key)));
        return first_of(&ids, &[answer]).or_else(|| first_of(&ids, &[sent]));
    }
    names.extend(ending_alike(sent));
    let is_answered = |key: &String| answer.has(key);
    (names.iter().find_map(|name| scalar_called(name, &[sent]).filter(is_answered)))
        .or_else(|| first_of(&names, &[answer]))
        .or_else(|| first_of(&ending_alike(answer), &[answer]))
        .or_else(|| first_of(&ids, &[answer]))
        .or_else(|| first_of(&all("ip address"), &[answer]))
        .or_else(|| first_of(&names, &[sent]))
}
