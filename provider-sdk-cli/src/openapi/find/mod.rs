//! Finds the resources and the data sources among the operations, and names them.

mod arguments;
mod bodies;
pub mod pages;
mod routes;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

pub use self::arguments::{Argument, Role, parent_name};
pub use self::bodies::{Bodies, envelope, inside};
pub use self::routes::{Route, Routes};
use super::corrections::{self, Corrections, Table, Tables};
use super::naming;
use super::read::{Api, Operation, Verb, path};

pub struct Found<'a> {
    pub resources: Vec<Resource<'a>>,
    pub lookups: Vec<Lookup<'a>>,
    /// Why some operations, such as `POST /jobs`, make no resource.
    pub reasons: HashMap<String, String>,
}

impl Found<'_> {
    pub fn has_lookup_called(&self, name: &str) -> bool {
        self.lookups.iter().any(|lookup| lookup.name == name)
    }
}

pub struct Resource<'a> {
    pub name: String,
    /// The name of the data source that lists them.
    pub plural: String,
    pub routes: Routes<'a>,
    pub bodies: Bodies,
    pub arguments: Vec<Argument>,
    pub table: Table,
}

/// A GET that is a data source by itself.
pub struct Lookup<'a> {
    pub name: String,
    pub operation: &'a Operation,
    pub table: Table,
}

pub fn all<'a>(api: &'a Api, corrections: &Corrections) -> Result<Found<'a>> {
    let resource_tables = corrections::by_shape(&corrections.resources);
    let lookup_tables = corrections::by_shape(&corrections.data_sources);
    let mut found = Found { resources: Vec::new(), lookups: Vec::new(), reasons: HashMap::new() };
    let mut claimed = HashSet::new();
    for routes in routes::all(api, &resource_tables, &mut found.reasons)? {
        let table = table_at(&resource_tables, &routes.path);
        let operations: Vec<_> = routes.all().map(|route| route.operation.to_string()).collect();
        if table.leave_out {
            claimed.extend(operations.clone());
            found.reasons.extend(operations.into_iter().map(|it| (it, LEFT_OUT.to_owned())));
            continue;
        }
        match resource(routes, table) {
            Ok(resource) => {
                claimed.extend(resource.routes.all().map(|route| route.operation.to_string()));
                found.resources.push(resource);
            }
            Err(reason) => {
                found.reasons.extend(operations.into_iter().map(|it| (it, reason.clone())))
            }
        }
    }
    for operation in api.operations.iter().filter(|it| it.verb == Verb::Get && it.fault.is_none()) {
        let table = table_at(&lookup_tables, &operation.path);
        let answer = operation.answer.as_ref();
        let has_shape =
            answer.is_some_and(|it| it.object().is_some() || pages::page(operation).is_some());
        if claimed.contains(&operation.to_string()) {
            continue;
        }
        if has_shape && !table.leave_out {
            found.lookups.push(Lookup { name: String::new(), operation, table });
        } else {
            let reason = if table.leave_out { LEFT_OUT } else { SHAPELESS };
            found.reasons.insert(operation.to_string(), reason.to_owned());
        }
    }
    name(&mut found, corrections)?;
    Ok(found)
}

const LEFT_OUT: &str = "openapi.toml leaves it out";
const SHAPELESS: &str = "its answer is not described as an object or a list";

fn table_at(tables: &Tables<'_>, path: &str) -> Table {
    tables.get(&path::shape(path)).map(|(_, table)| (*table).clone()).unwrap_or_default()
}

/// The error says why these routes make no resource.
fn resource(mut routes: Routes<'_>, table: Table) -> Result<Resource<'_>, String> {
    let bodies = Bodies::of(&routes, &table)?;
    if bodies.update.is_none() {
        routes.update = None;
    }
    let arguments = arguments::all(&routes, &bodies, &table)?;
    if routes.read.is_some() {
        routes.list.take_if(|list| !names_its_items(list, &arguments, &bodies.envelope));
    }
    Ok(Resource { name: String::new(), plural: String::new(), routes, bodies, arguments, table })
}

/// Whether a list's path and each item together give an identity, as a query needs.
fn names_its_items(list: &Route<'_>, arguments: &[Argument], envelope: &str) -> bool {
    let in_path = path::placeholders(&list.path);
    let item = pages::page(list.operation).and_then(|page| inside(&page.item, envelope).object());
    let item = item.unwrap_or_default();
    let is_given = |argument: &Argument| {
        let is_in_item = argument.property.as_ref().is_some_and(|key| item.has(key));
        is_in_item || in_path.contains(&argument.parameter.as_str())
    };
    in_path.iter().all(|name| arguments.iter().any(|argument| argument.parameter == *name))
        && arguments.iter().filter(|argument| argument.role != Role::Extra).all(is_given)
}

/// A name in `openapi.toml` stays, whatever else the description has gained.
fn name(found: &mut Found<'_>, corrections: &Corrections) -> Result<()> {
    let resources = found.resources.iter().map(|it| &it.table);
    let mut taken = stated_names(resources, "resources")?;
    let lookup_names = stated_names(found.lookups.iter().map(|it| &it.table), "data sources")?;
    // Users may still have what has left the description in their state.
    taken.extend(corrections.resources.values().filter_map(|table| table.name.clone()));

    let unnamed = found.resources.iter().filter(|it| it.table.name.is_none());
    let candidates: Vec<_> = unnamed.map(|it| naming::candidates(&it.routes.path, true)).collect();
    let mut guessed = naming::distinct(&candidates, &mut taken).into_iter();
    for resource in &mut found.resources {
        resource.name = resource.table.name.clone().or_else(|| guessed.next()).unwrap_or_default();
    }
    taken.extend(lookup_names);
    for resource in found.resources.iter_mut().filter(|it| it.routes.list.is_some()) {
        resource.plural = naming::numbered(&naming::plural(&resource.name), &mut taken);
    }

    let candidates = |lookup: &Lookup<'_>| {
        let path = &lookup.operation.path;
        let is_item = path::segments(path).last().is_some_and(|last| last.contains('{'));
        naming::candidates(path, is_item && pages::page(lookup.operation).is_none())
    };
    let unnamed = found.lookups.iter().filter(|it| it.table.name.is_none());
    let mut guessed =
        naming::distinct(&Vec::from_iter(unnamed.map(candidates)), &mut taken).into_iter();
    for lookup in &mut found.lookups {
        lookup.name = lookup.table.name.clone().or_else(|| guessed.next()).unwrap_or_default();
    }
    Ok(())
}

fn stated_names<'a>(
    tables: impl Iterator<Item = &'a Table>,
    kind: &str,
) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    for name in tables.filter_map(|table| table.name.clone()) {
        ensure!(names.insert(name.clone()), "openapi.toml calls two {kind} {name:?}: rename one");
    }
    Ok(names)
}
