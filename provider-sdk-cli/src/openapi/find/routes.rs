//! Which operations make each resource.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::{bodies, pages};
use crate::openapi::corrections::{Table, Tables};
use crate::openapi::naming;
use crate::openapi::read::{Api, Kind, Operation, Schema, Source, Verb, path};

#[derive(Clone)]
pub struct Route<'a> {
    pub operation: &'a Operation,
    /// Its path, with the parameters named as in the path of one object.
    pub path: String,
}

pub struct Routes<'a> {
    /// The path of one object.
    pub path: String,
    pub create: Route<'a>,
    /// Without it, an object is found in the list.
    pub read: Option<Route<'a>>,
    pub update: Option<Route<'a>>,
    pub delete: Option<Route<'a>>,
    pub list: Option<Route<'a>>,
}

impl<'a> Routes<'a> {
    pub fn all(&self) -> impl Iterator<Item = &Route<'a>> {
        let others = [&self.read, &self.update, &self.delete, &self.list];
        [&self.create].into_iter().chain(others.into_iter().flatten())
    }

    /// Whether there is one object for each parent, which has no ID.
    pub fn is_singleton(&self) -> bool {
        !is_item(&self.path)
    }
}

/// The operations that may make one resource.
#[derive(Default)]
struct Candidate<'a> {
    path: String,
    create: Option<Route<'a>>,
    read: Option<Route<'a>>,
    update: Option<Route<'a>>,
    delete: Option<Route<'a>>,
    list: Option<Route<'a>>,
}

fn is_item(path: &str) -> bool {
    path::segments(path).last().is_some_and(|last| path::is_placeholder(last))
}

/// `reasons` is told why a create that was found makes no resource.
pub(super) fn all<'a>(
    api: &'a Api,
    tables: &Tables<'_>,
    reasons: &mut HashMap<String, String>,
) -> Result<Vec<Routes<'a>>> {
    let mut paths = BTreeMap::new();
    for operation in api.operations.iter().filter(|operation| operation.fault.is_none()) {
        paths.entry(path::shape(&operation.path)).or_insert(&operation.path);
    }
    let mut candidates: Vec<_> = paths.values().map(|path| Candidate::at(api, path)).collect();
    find_distant_creates(api, &mut candidates);

    let mut all = Vec::new();
    for mut candidate in candidates {
        let table = tables.get(&path::shape(&candidate.path));
        if let Some((key, table)) = table {
            let corrected = candidate.correct(api, key, table);
            corrected
                .with_context(|| format!("cannot use the table of {key:?} in openapi.toml"))?;
        }
        let Candidate { path, create: Some(create), read, update, delete, list } = candidate else {
            continue;
        };
        let is_stated = table.is_some_and(|(_, it)| it.create.is_some() || it.delete.is_some());
        let reason = if read.is_none() && list.is_none() {
            "nothing reads what it creates"
        } else if update.is_none() && delete.is_none() && !is_stated {
            "nothing changes or deletes what it creates"
        } else {
            all.push(Routes { path, create, read, update, delete, list });
            continue;
        };
        reasons.insert(create.operation.to_string(), reason.to_owned());
    }
    Ok(all)
}

impl<'a> Candidate<'a> {
    fn at(api: &'a Api, item: &str) -> Self {
        let route = |verb, path: &str| Some(Route::below(api.operation(verb, path)?, item));
        let here = |verb| route(verb, item);
        let with_body = |verb| here(verb).filter(|route| route.operation.body.is_some());
        let mut candidate = Self {
            path: item.to_owned(),
            read: here(Verb::Get),
            update: with_body(Verb::Patch).or(with_body(Verb::Put)),
            delete: here(Verb::Delete),
            ..Self::default()
        };
        if !is_item(item) {
            candidate.guess_singleton(here(Verb::Post), here(Verb::Put));
            return candidate;
        }
        candidate
            .read
            .take_if(|read| pages::page(read.operation).is_some_and(|it| it.place.is_empty()));

        let segments = path::segments(item);
        let own = segments.iter().rev().take_while(|it| path::is_placeholder(it)).count();
        let collections = (1..=own).map(|own| segments[..segments.len() - own].join("/"));
        for collection in collections {
            let list = route(Verb::Get, &collection);
            let list = list.filter(|list| pages::page(list.operation).is_some());
            candidate.list = candidate.list.or(list);
            // A POST to an object is an action on it, as in `/repos/{owner}/{name}`.
            if !is_item(&collection) || candidate.list.is_some() {
                candidate.create = candidate.create.or(route(Verb::Post, &collection));
            }
        }
        let post = here(Verb::Post);
        let is_update = |route: &Route<'_>| hints(route.operation, "update edit modify");
        if candidate.create.is_none() {
            let put = here(Verb::Put).filter(|put| creates(put.operation));
            candidate.create = post.clone().filter(|post| !is_update(post)).or(put);
        }
        candidate.update = candidate.update.or(post.filter(is_update));
        candidate
    }

    /// A path without an ID is a resource if what is written there can be read back.
    fn guess_singleton(&mut self, post: Option<Route<'a>>, put: Option<Route<'a>>) {
        let Some(read) = &self.read else { return };
        let is_list = pages::page(read.operation).is_some();
        let Some(answer) = read.operation.answer.as_ref().and_then(Schema::object) else { return };
        let is_read_back = |write: &Route<'_>| {
            let body = write.operation.body.as_ref().and_then(Schema::object);
            !is_list || body.is_some_and(|body| body.properties.keys().any(|key| answer.has(key)))
        };
        self.update.take_if(|update| !is_read_back(update));
        let made = post.or(put).filter(|_| self.delete.is_some() && !is_list);
        self.create = made.or(self.update.clone());
    }

    fn correct(&mut self, api: &'a Api, key: &str, table: &Table) -> Result<()> {
        let own_names = path::placeholders(&self.path);
        let stated_names = path::placeholders(key);
        // The description may have renamed a parameter since the table was written.
        let current_name = |_, name: &str| {
            let position = stated_names.iter().position(|stated| *stated == name);
            position.map_or(name, |position| own_names[position]).to_owned()
        };
        for (step, stated, route) in [
            ("create", &table.create, &mut self.create),
            ("read", &table.read, &mut self.read),
            ("update", &table.update, &mut self.update),
            ("delete", &table.delete, &mut self.delete),
            ("list", &table.list, &mut self.list),
        ] {
            let Some(stated) = stated else { continue };
            *route = stated_route(api, step, stated).with_context(|| format!("at `{step}`"))?;
            if let Some(route) = route {
                route.path = path::renamed(&route.path, current_name);
            }
        }
        Ok(())
    }
}

fn stated_route<'a>(api: &'a Api, step: &str, text: &str) -> Result<Option<Route<'a>>> {
    if text.is_empty() {
        return Ok(None);
    }
    let (verb, path) = text.trim().split_once(' ').unwrap_or_default();
    let Some(verb) = Verb::parse(verb).filter(|_| path::fault(path).is_none()) else {
        bail!("{text:?} is no operation: write one such as \"POST /teams\", or \"\" for none");
    };
    let operation = api.operation(verb, path.trim());
    let operation = operation.with_context(|| format!("the description has no usable {text:?}"))?;
    let is_read = matches!(step, "read" | "list");
    ensure!(is_read == (verb == Verb::Get), "`read` and `list` are GETs, and no other step is");
    ensure!(step != "list" || pages::page(operation).is_some(), "{text:?} answers no list");
    Ok(Some(Route::below(operation, path)))
}

impl<'a> Route<'a> {
    /// `operation`, whose first parameters are those of `item`.
    fn below(operation: &'a Operation, item: &str) -> Self {
        let names = path::placeholders(item);
        let rename = |position, own: &str| (*names.get(position).unwrap_or(&own)).to_owned();
        Self { operation, path: path::renamed(&operation.path, rename) }
    }
}

fn hints(operation: &Operation, words: &str) -> bool {
    words.split(' ').any(|word| operation.hints.contains(word))
}

/// Whether a PUT may make the object, and does not just change one that the server has named.
fn creates(put: &Operation) -> bool {
    if put.body.is_none() || put.answers("201") || hints(put, "creat upsert") {
        return true;
    }
    let names = path::placeholders(&put.path);
    let is_number = matches!(put.placeholder_schema(names.len() - 1).kind, Kind::Integer);
    let is_id = matches!(naming::last_word(names[names.len() - 1]).as_str(), "id" | "uuid");
    let is_update = is_id && hints(put, "update edit modify");
    !is_number && !is_update
}

/// Finds a create such as `POST /orgs/{org}/teams` for `/teams/{id}`. It has the same last word, and
/// answers the same type.
fn find_distant_creates<'a>(api: &'a Api, candidates: &mut [Candidate<'a>]) {
    let last_word = |path: &str| path::literals(path).last().map(|word| naming::singular(word));
    let complete = candidates.iter().filter(|candidate| candidate.read.is_some());
    let mut used: HashSet<_> =
        complete.filter_map(|it| Some(it.create.as_ref()?.operation.to_string())).collect();
    let mut posts: HashMap<_, Vec<(&Operation, _)>> = HashMap::new();
    for post in api.operations.iter().filter(|it| it.verb == Verb::Post && it.fault.is_none()) {
        if !is_item(&post.path) && !used.contains(&post.to_string()) {
            // The object may be the answer, or any of its properties.
            let object = post.answer.as_ref().and_then(Schema::object).unwrap_or_default();
            let inner = object.properties.values().map(Source::read);
            for schema in inner.chain(post.answer.clone()).filter(|it| it.object().is_some()) {
                let key = (last_word(&post.path), schema.origin);
                posts.entry(key).or_default().push((post, post.to_string()));
            }
        }
    }

    for candidate in candidates.iter_mut().filter(|it| it.create.is_none() && is_item(&it.path)) {
        let answer = candidate.read.as_ref().and_then(|read| read.operation.answer.as_ref());
        let origin = answer.map(bodies::object_origin).unwrap_or_default();
        if origin.is_empty() || candidate.delete.is_none() {
            continue;
        }
        let mut parents = path::placeholders(&candidate.path);
        parents.pop();
        let fitting = posts.get(&(last_word(&candidate.path), origin)).into_iter().flatten();
        let best = fitting.filter(|(_, name)| !used.contains(name)).min_by_key(|(post, _)| {
            let own = path::placeholders(&post.path).len();
            (post.is_deprecated, own.abs_diff(parents.len()), post.path.len())
        });
        let Some((post, name)) = best else { continue };
        used.insert(name.clone());
        let own_names = path::placeholders(&post.path);
        let rename = |position: usize, name: &str| {
            if own_names.len() == parents.len() && !parents.contains(&name) {
                parents[position].to_owned()
            } else if parents.contains(&name) {
                name.to_owned()
            } else {
                super::parent_name(&post.path, position)
            }
        };
        let path = path::renamed(&post.path, rename);
        let list = api.operation(Verb::Get, &post.path).filter(|it| pages::page(it).is_some());
        let list = list.map(|list| Route::below(list, &path));
        candidate.list = candidate.list.take().or(list);
        candidate.create = Some(Route { operation: post, path });
    }
    for candidate in candidates.iter_mut().filter(|candidate| candidate.read.is_none()) {
        candidate.create.take_if(|create| used.contains(&create.operation.to_string()));
    }
}
