//! The words of a resource's `routes!`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Lowering;
use super::resource::Bindings;
use crate::openapi::find::pages::{self, place};
use crate::openapi::find::{Bodies, Resource, Route, inside};
use crate::openapi::naming::snake;
use crate::openapi::read::{Operation, Schema, Verb, path};
use crate::port::model::Body;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// A route's path, with the fields' names in its placeholders, and with its required query.
pub fn template(route: &Route<'_>, bindings: &Bindings) -> String {
    let field = |parameter: &str| bindings.get(parameter).map(|(name, _)| name.clone());
    let path = path::renamed(&route.path, |_, parameter| field(parameter).unwrap_or_default());
    let escape = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
    let required = route.operation.parameters_in("query").filter(|it| it.is_required);
    let query: Vec<_> = required
        .filter_map(|parameter| {
            let placeholder = field(&parameter.name).map(|name| format!("{{{name}}}"));
            let value = parameter.constant().map(|it| escape(&it)).or(placeholder)?;
            Some(format!("{}={value}", escape(&parameter.name)))
        })
        .collect();
    let separator = if query.is_empty() { "" } else { "?" };
    format!("{}{separator}{}", path.trim_start_matches('/'), query.join("&"))
}

impl Lowering<'_> {
    /// The words, and the filter of the resource's query if it has one.
    pub(super) fn routes(
        &mut self,
        found: &Resource<'_>,
        bindings: &Bindings,
    ) -> (Vec<String>, Option<Body>) {
        let Resource { routes, bodies, table, .. } = found;
        let mut words = Vec::new();
        let mut filter = None;
        self.add_writes(found, &mut words);
        words.extend(waits(found));
        if let Some(list) = &routes.list
            && let Some(page) = pages::page(list.operation)
        {
            let (paging, paged_by) = pages::words(list.operation, &page);
            words.extend(paging);
            let item = inside(&page.item, &bodies.envelope);
            if routes.read.is_none() {
                words.push("read_from_list".into());
            } else if bodies.answer.as_ref().is_some_and(|answer| answer.is_same_type(&item)) {
                words.push("whole_items".into());
            }
            filter = Some(self.filter(list, bindings, &paged_by, &found.plural));
        }
        for route in routes
            .all()
            .filter(|it| !routes.list.as_ref().is_some_and(|list| std::ptr::eq(list, *it)))
        {
            let optional = route.operation.parameters_in("query").filter(|it| !it.is_required);
            let reason = "it is an optional parameter of one operation, not a part of the object";
            self.notes.left_out.extend(optional.map(|it| (format!("?{}", it.name), reason)));
        }
        let mut all = paths(found, bindings);
        all.extend(self.corrected("routes", words, &table.routes));
        (all, filter)
    }

    fn add_writes(
        &self,
        Resource { routes, bodies, table, .. }: &Resource<'_>,
        words: &mut Vec<String>,
    ) {
        let Bodies { create, update, answer, .. } = bodies;
        match (create, update, answer) {
            (None, None, None) => words.push("no_body".into()),
            (_, _, None) => words.push("no_answer".into()),
            _ => {}
        }
        words.extend(content_type("create_content_type", routes.create.operation));
        let Some((route, update)) = routes.update.as_ref().zip(update.as_ref()) else { return };
        words.extend(content_type("update_content_type", route.operation));

        let listed = |word: &str, places: Vec<String>| {
            let envelope = Some(&bodies.body_envelope).filter(|it| !it.is_empty());
            let prefix = envelope.map(|key| place(key) + ".").unwrap_or_default();
            let places: Vec<_> =
                places.iter().map(|it| format!("{:?}", format!("{prefix}{it}"))).collect();
            format!("{word} = &[{}]", places.join(", "))
        };
        let create = create.clone().unwrap_or_default();
        if takes_more(update, &create, 0) {
            words.push(listed("create_takes", places(&create, std::slice::from_ref(update), 0)));
        }
        let is_put = route.operation.verb == Verb::Put;
        let has_required = update.object().is_some_and(|object| !object.required.is_empty());
        if has_required && !is_put {
            words.push("whole_update".into());
        }
        if is_put || has_required || table.routes.states("whole_update") {
            let others: Vec<_> = [create].into_iter().chain(answer.clone()).collect();
            words.push(listed("update_takes", places(update, &others, 0)));
            words.push("resend_stored".into());
        }
    }
}

fn paths(Resource { routes, .. }: &Resource<'_>, bindings: &Bindings) -> Vec<String> {
    let text = |route: &Route<'_>| template(route, bindings);
    let write = |step: &str, route: &Route<'_>| {
        format!("{step} = {} {:?}", route.operation.verb, text(route))
    };
    let read = routes.read.as_ref().map(text);
    let is_usual =
        |route: &Route<'_>, verb| route.operation.verb == verb && Some(text(route)) == read;
    let is_deleted_as_usual = routes.delete.as_ref().is_some_and(|it| is_usual(it, Verb::Delete));
    let is_item = !routes.is_singleton() && is_deleted_as_usual && routes.update.is_some();
    let is_made_by_update = routes
        .update
        .as_ref()
        .is_some_and(|it| std::ptr::eq(it.operation, routes.create.operation));

    let mut words = Vec::new();
    if !(routes.is_singleton() && is_made_by_update) {
        words.push(write("create", &routes.create));
    }
    let word = if routes.is_singleton() {
        "singleton"
    } else if is_item {
        "item"
    } else {
        "read"
    };
    words.extend(read.iter().map(|path| format!("{word} = {path:?}")));
    let update = routes.update.iter().filter(|it| word == "read" || !is_usual(it, Verb::Patch));
    words.extend(update.map(|route| write("update", route)));
    match &routes.delete {
        Some(_) if is_item => {}
        Some(route) => words.push(write("delete", route)),
        None if routes.is_singleton() => {}
        None => words.push("no_delete".into()),
    }
    words.extend(routes.list.iter().map(|route| format!("list = {:?}", text(route))));
    words
}

fn content_type(word: &str, operation: &Operation) -> Option<String> {
    let name = &operation.content_type;
    let is_special = name.contains("+json") && !name.contains('*');
    (is_special && name.chars().all(|c| matches!(c, ' '..='~')))
        .then(|| format!("{word} = {name:?}"))
}

/// The properties that a request may have.
fn taken(request: &Schema) -> Vec<(String, Schema)> {
    let object = request.object().unwrap_or_default();
    let all = object.properties.iter().map(|(key, source)| (key.clone(), source.read()));
    all.filter(|(_, property)| !property.is_read_only).collect()
}

/// Whether `a` takes a property that `b` does not, here or in a nested object.
fn takes_more(a: &Schema, b: &Schema, depth: usize) -> bool {
    taken(a).iter().any(|(key, own)| match b.property(key).filter(|it| !it.is_read_only) {
        Some(other) => depth < 2 && other.object().is_some() && takes_more(own, &other, depth + 1),
        None => true,
    })
}

/// The places that `request` takes. An object is named whole, unless one of `others` has more in it.
fn places(request: &Schema, others: &[Schema], depth: usize) -> Vec<String> {
    let mut all = Vec::new();
    for (key, own) in taken(request) {
        let others: Vec<_> = others.iter().filter_map(|other| other.property(&key)).collect();
        let own_keys: Vec<_> = taken(&own).into_iter().map(|(key, _)| key).collect();
        let has_more = |other: &Schema| {
            let object = other.object().unwrap_or_default();
            object.properties.keys().any(|key| !own_keys.contains(key))
                || takes_more(other, &own, depth + 1)
        };
        if depth < 2 && !own_keys.is_empty() && others.iter().any(has_more) {
            all.extend(
                places(&own, &others, depth + 1).iter().map(|it| format!("{}.{it}", place(&key))),
            );
        } else {
            all.push(place(&key));
        }
    }
    all
}

/// The words for an API that finishes a write after it has answered.
fn waits(Resource { routes, bodies, .. }: &Resource<'_>) -> Vec<String> {
    let writes = [&routes.create].into_iter().chain(&routes.update).chain(&routes.delete);
    let slow: Vec<_> = writes.map(|route| route.operation).filter(|it| it.answers("202")).collect();
    let has_location = |operation: &&Operation| operation.headers.iter().any(|it| it == "location");
    let mut words = Vec::new();
    if !slow.is_empty() && slow.iter().all(has_location) {
        words.push("operation = Operation::in_header(\"Location\")".into());
    } else {
        words.extend(
            slow.iter().any(|it| it.verb == Verb::Post).then(|| "wait_until_readable".into()),
        );
        words.extend(
            slow.iter().any(|it| it.verb == Verb::Delete).then(|| "wait_until_gone".into()),
        );
    }
    words.extend(ready(bodies));
    words
}

/// Waits for a status that only the API sets, if one of its values says that the object is being made.
fn ready(bodies: &Bodies) -> Option<String> {
    let answer = bodies.answer.as_ref()?;
    let key = ["status", "state"].into_iter().find(|key| answer.property(key).is_some())?;
    let mut requests = bodies.create.iter().chain(&bodies.update);
    if requests.any(|request| request.property(key).is_some_and(|it| !it.is_read_only)) {
        return None;
    }
    let allowed = answer.property(key)?.rules.allowed;
    let values: Vec<_> = allowed.iter().filter_map(|value| value.as_str()).collect();
    let is_making = |value: &&str| {
        matches!(snake(value).as_str(), "creating" | "provisioning" | "initializing" | "deploying")
    };
    let is_failure = |value: &&str| snake(value).contains("fail") || snake(value).contains("error");
    let is_passing = |value: &&str| {
        let value = snake(value);
        (value.ends_with("ing") && value != "running")
            || matches!(&*value, "new" | "queued" | "unknown")
    };
    let failed: Vec<_> = values.iter().copied().filter(is_failure).collect();
    let done: Vec<_> =
        values.iter().copied().filter(|it| !is_failure(it) && !is_passing(it)).collect();
    if done.is_empty() || !values.iter().any(is_making) {
        return None;
    }
    let place = if bodies.envelope.is_empty() {
        key.into()
    } else {
        format!("{}.{key}", place(&bodies.envelope))
    };
    let failed = if failed.is_empty() { String::new() } else { format!(".failed(&{failed:?})") };
    Some(format!("ready = Status::at({place:?}, &{done:?}){failed}"))
}
