//! Schemas, read one level at a time so that a type may contain itself.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::LazyLock;

use serde_json::Value;

use super::{Node, Rules};

/// How many alternatives one schema may have, and how deep they may nest.
const MOST_ALTERNATIVES: usize = 300;
const DEEPEST_ALTERNATIVE: usize = 8;

/// What JSON Schema and OpenAPI allow in a schema or a parameter, so that anything else is a slip.
static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORD_LIST.split(' ').collect());
const KEYWORD_LIST: &str = "additionalItems additionalProperties allOf allowEmptyValue anyOf \
    collectionFormat const contains content contentEncoding contentMediaType contentSchema default \
    definitions dependentRequired dependentSchemas deprecated description discriminator else enum \
    example examples exclusiveMaximum exclusiveMinimum explode externalDocs format if in items \
    maxContains maxItems maxLength maxProperties maximum minContains minItems minLength \
    minProperties minimum multipleOf name not nullable oneOf pattern patternProperties prefixItems \
    properties propertyNames readOnly required style then title type unevaluatedItems \
    unevaluatedProperties uniqueItems writeOnly xml";

/// A schema that has not been read yet.
#[derive(Clone)]
pub enum Source {
    /// A value must fit each of these. The first to have a keyword decides it.
    All(Vec<Node>),
    Any(Vec<Source>),
}

/// A schema with its references followed and its `allOf` merged.
#[derive(Clone, Default)]
pub struct Schema {
    pub kind: Kind,
    /// The addresses of the parts that give it a structure. Two uses of one type have the same.
    pub origin: Vec<usize>,
    /// What the description calls it, if anything.
    pub name: Option<String>,
    pub description: String,
    pub format: String,
    pub default: Option<&'static Value>,
    pub example: Option<&'static Value>,
    pub rules: Rules,
    pub is_nullable: bool,
    pub is_read_only: bool,
    pub is_write_only: bool,
    pub is_deprecated: bool,
    /// A reference in it that cannot be followed, with its place.
    pub broken: Option<String>,
}

#[derive(Clone, Default)]
pub enum Kind {
    /// It has no shape.
    #[default]
    Any,
    Bool,
    Integer,
    Number,
    String,
    Array(Source),
    Map(Source),
    Object(Rc<Object>),
    Union(Rc<Union>),
}

#[derive(Clone, Default)]
pub struct Object {
    pub properties: BTreeMap<String, Source>,
    pub required: BTreeSet<String>,
}

pub struct Union {
    /// The property whose value is the variant's name.
    pub tag: Option<String>,
    pub variants: Vec<(String, Schema)>,
}

impl Source {
    pub fn of(node: Node) -> Self {
        Self::All(vec![node])
    }

    pub fn read(&self) -> Schema {
        let read =
            || Reader { alternatives_left: MOST_ALTERNATIVES, finds_tags: true }.read(self, 0);
        let Self::All(nodes) = self else { return read() };
        let Some(known) = nodes.first().map(|node| &node.files().schemas) else { return read() };
        let addresses: Vec<_> = nodes.iter().map(Node::address).collect();
        if let Some(schema) = known.borrow().get(&addresses) {
            return schema.clone();
        }
        let schema = read();
        known.borrow_mut().insert(addresses, schema.clone());
        schema
    }

    /// The only text that it allows, if there is one.
    fn constant(&self) -> Option<String> {
        let mut reader = Reader { alternatives_left: MOST_ALTERNATIVES, finds_tags: false };
        match &reader.read(self, 0).rules.allowed[..] {
            [Value::String(only)] => Some(only.clone()),
            _ => None,
        }
    }
}

impl Kind {
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Integer | Self::Number | Self::String)
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::String => "string",
            Self::Array(_) => "list",
            Self::Map(_) => "map",
            _ => "object",
        }
    }
}

impl Schema {
    /// Its properties. Those of a union of objects are the ones that any variant has.
    pub fn object(&self) -> Option<Rc<Object>> {
        match &self.kind {
            Kind::Object(object) => Some(object.clone()),
            Kind::Union(union) => {
                let objects = union.variants.iter().map(|(_, variant)| variant.object());
                Some(Rc::new(Object::either(&objects.collect::<Option<Vec<_>>>()?)))
            }
            _ => None,
        }
    }

    pub fn property(&self, key: &str) -> Option<Self> {
        self.object()?.property(key)
    }

    pub fn is_same_type(&self, other: &Self) -> bool {
        !self.origin.is_empty() && self.origin == other.origin
    }
}

impl Object {
    pub fn property(&self, key: &str) -> Option<Schema> {
        self.properties.get(key).map(Source::read)
    }

    pub fn has(&self, key: &str) -> bool {
        self.properties.contains_key(key)
    }

    fn either(objects: &[Rc<Self>]) -> Self {
        let mut sources: BTreeMap<String, Vec<Source>> = BTreeMap::new();
        for (key, source) in objects.iter().flat_map(|object| &object.properties) {
            sources.entry(key.clone()).or_default().push(source.clone());
        }
        let is_required = |key: &&String| objects.iter().all(|it| it.required.contains(*key));
        let required = sources.keys().filter(is_required).cloned().collect();
        let properties = sources.into_iter().map(|(key, all)| (key, Source::Any(all))).collect();
        Self { properties, required }
    }
}

struct Reader {
    alternatives_left: usize,
    /// Finding a union's tag reads its variants' properties, and one of those may be the union
    /// again, as in `Filter = {not: Filter} | {name: string}`. So that reading finds no tags.
    finds_tags: bool,
}

impl Reader {
    fn read(&mut self, source: &Source, depth: usize) -> Schema {
        let nodes = match source {
            Source::All(nodes) => nodes,
            Source::Any(sources) => {
                let all: Vec<_> = sources.iter().map(|source| self.read(source, depth)).collect();
                let first = all.first().cloned().unwrap_or_default();
                let is_read_only = all.iter().all(|it| it.is_read_only);
                let default =
                    first.default.filter(|_| all.iter().all(|it| it.default == first.default));
                return one_of(Schema { is_read_only, default, ..first }, all);
            }
        };
        let (parts, broken) = parts(nodes);
        let mut schema = merged(&parts);
        schema.broken = broken;
        let Some((holder, alternatives)) = open_choice(&parts) else {
            if parts.iter().all(|part| part.get("type").is_none()) && !parts.is_empty() {
                parts[0].warn("this schema has no `type`, so one is inferred, or else it is JSON");
            }
            return schema;
        };
        if alternatives.len() > self.alternatives_left || depth == DEEPEST_ALTERNATIVE {
            holder.warn("this has too many alternatives, so it is JSON");
            return Schema { kind: Kind::Any, ..schema };
        }
        self.alternatives_left -= alternatives.len();

        let mut variants = Vec::new();
        for alternative in &alternatives {
            if alternative.resolved().is_ok_and(|it| type_names(&it) == ["null"]) {
                schema.is_nullable = true;
                continue;
            }
            let all = [alternative.clone()].into_iter().chain(nodes.iter().cloned()).collect();
            let mut variant = self.read(&Source::All(all), depth + 1);
            variant.name = own_name(alternative);
            variants.push((alternative.clone(), variant));
        }
        match self.finds_tags.then(|| tagged(&parts, &variants)).flatten() {
            Some(union) => with_union(schema, union),
            None => one_of(schema, variants.into_iter().map(|(_, it)| it).collect()),
        }
    }
}

/// `nodes` and all that they include through `$ref` and `allOf`, the most specific first.
fn parts(nodes: &[Node]) -> (Vec<Node>, Option<String>) {
    let mut parts = Vec::new();
    let mut broken = None;
    let mut seen = HashSet::new();
    let mut pending: Vec<_> = nodes.iter().rev().cloned().collect();
    while let Some(node) = pending.pop() {
        if !seen.insert(node.address()) {
            continue;
        }
        pending.extend(node.list("allOf"));
        match node.target() {
            Ok(target) => pending.extend(target),
            Err(error) => broken = Some(error),
        }
        for key in node.value.as_object().into_iter().flat_map(|members| members.keys()) {
            let is_extension = key.starts_with("x-") || key.starts_with('$');
            if !is_extension && !KEYWORDS.contains(key.as_str()) {
                node.warn(&format!("{key:?} is no keyword of a schema, so it is ignored"));
            }
        }
        parts.push(node);
    }
    (parts, broken)
}

fn merged(parts: &[Node]) -> Schema {
    if parts.is_empty() {
        return Schema::default();
    }
    let first = |key: &str| parts.iter().find_map(|part| part.get(key));
    let text = |key: &str| first(key).map(|node| node.as_text()).unwrap_or_default();
    let is_true = |key: &str| parts.iter().any(|part| part.is_true(key));
    let has_structure = |part: &&Node| {
        let keys = ["properties", "items", "additionalProperties", "oneOf", "anyOf"];
        keys.iter().any(|key| part.value.get(key).is_some())
    };
    let mut origin: Vec<_> = parts.iter().filter(has_structure).map(Node::address).collect();
    origin.sort_unstable();
    let kind = kind(parts);
    let examples = first("examples").and_then(|examples| examples.value.get(0));
    Schema {
        rules: Rules::read(parts, &kind),
        kind,
        origin,
        name: parts.iter().find_map(Node::name),
        description: text("description"),
        format: text("format"),
        default: first("default").map(|node| node.value),
        example: first("example").map(|node| node.value).or(examples),
        is_nullable: is_true("nullable")
            || is_true("x-nullable")
            || parts.iter().any(|part| type_names(part).iter().any(|name| name == "null")),
        is_read_only: is_true("readOnly"),
        is_write_only: is_true("writeOnly") || is_true("x-writeOnly"),
        is_deprecated: is_true("deprecated"),
        broken: None,
    }
}

fn type_names(part: &Node) -> Vec<String> {
    // In YAML, an unquoted `null` is not a string.
    let name = |value: &Value| value.as_str().unwrap_or("null").to_lowercase();
    match part.value.get("type") {
        Some(Value::Array(names)) => names.iter().map(name).collect(),
        Some(one @ (Value::String(_) | Value::Null)) => vec![name(one)],
        _ => Vec::new(),
    }
}

fn kind(parts: &[Node]) -> Kind {
    let all = |key: &str| Vec::from_iter(parts.iter().filter_map(|part| part.get(key)));
    let typed = parts.iter().find(|part| !type_names(part).is_empty());
    let mut names = typed.map(type_names).unwrap_or_default();
    names.retain(|name| name != "null");
    names.sort();
    let name = match &names[..] {
        [] if !all("items").is_empty() => "array",
        [] => inferred_type(parts),
        [only] => only.as_str(),
        [a, b] if a == "integer" && b == "number" => "number",
        _ => return Kind::Any,
    };
    let usual = match name {
        "string" | "integer" | "number" | "boolean" | "array" | "object" | "file" => name,
        "int" | "int32" | "int64" | "long" => "integer",
        "float" | "double" | "decimal" => "number",
        "bool" => "boolean",
        "str" | "text" | "uuid" | "date" | "datetime" | "date-time" => "string",
        "list" => "array",
        _ => "object",
    };
    if let Some(typed) = typed.filter(|_| usual != name) {
        typed.warn(&format!("{name:?} is no type, so it is read as {usual:?}"));
    }
    match usual {
        "string" => Kind::String,
        "integer" => Kind::Integer,
        "number" => Kind::Number,
        "boolean" => Kind::Bool,
        "array" => Kind::Array(Source::All(all("items"))),
        _ => {
            let object = object(parts);
            let mut values = all("additionalProperties");
            values.retain(|schema| schema.value.as_object().is_some_and(|it| !it.is_empty()));
            if !object.properties.is_empty() {
                Kind::Object(Rc::new(object))
            } else if values.is_empty() {
                Kind::Any
            } else {
                Kind::Map(Source::All(values))
            }
        }
    }
}

fn inferred_type(parts: &[Node]) -> &'static str {
    let has = |key: &str| parts.iter().any(|part| part.get(key).is_some());
    let listed =
        parts.iter().flat_map(|part| part.list("enum").into_iter().chain(part.get("const")));
    let values: Vec<_> = listed.map(|node| node.value).filter(|value| !value.is_null()).collect();
    match values.first() {
        _ if has("properties") => "object",
        _ if values.iter().any(|value| value.is_string()) => "string",
        Some(Value::Bool(_)) => "boolean",
        Some(Value::Number(_)) => "number",
        _ if has("pattern") || has("minLength") || has("maxLength") => "string",
        _ if has("minimum") || has("maximum") => "number",
        _ => "object",
    }
}

fn object(parts: &[Node]) -> Object {
    let mut nodes: BTreeMap<String, Vec<Node>> = BTreeMap::new();
    let mut required = BTreeSet::new();
    for part in parts {
        required.extend(part.list("required").iter().map(Node::as_text));
        for (key, property) in part.members("properties") {
            if property.is_true("required") {
                property.warn("`required` belongs on the object, as a list; it is honoured anyway");
                required.insert(key.to_owned());
            }
            nodes.entry(key.to_owned()).or_default().push(property);
        }
    }
    required.retain(|key| nodes.contains_key(key));
    let properties = nodes.into_iter().map(|(key, all)| (key, Source::All(all))).collect();
    Object { properties, required }
}

/// The first part with alternatives of which none is among `parts` yet. So `Cat`, which includes
/// `Pet`, is not again one of `Cat` and `Dog`.
fn open_choice(parts: &[Node]) -> Option<(&Node, Vec<Node>)> {
    let addresses: HashSet<_> = parts.iter().map(Node::address).collect();
    let is_chosen = |node: &Node| {
        let target = node.resolved().ok().filter(|target| target.address() != node.address());
        addresses.contains(&node.address())
            || target.is_some_and(|target| addresses.contains(&target.address()))
    };
    parts.iter().find_map(|part| {
        let mut alternatives = part.list("oneOf");
        alternatives.extend(part.list("anyOf"));
        if alternatives.is_empty() && part.get("discriminator").is_some() {
            alternatives = part.subtypes();
        }
        let is_open = !alternatives.is_empty() && !alternatives.iter().any(is_chosen);
        is_open.then_some((part, alternatives))
    })
}

fn own_name(alternative: &Node) -> Option<String> {
    let target = alternative.resolved().ok()?;
    let title = Some(target.text("title")).filter(|title| !title.is_empty());
    target.name().or(title)
}

/// The union, if a property names its variants: the discriminator, or one that is a different
/// constant in each.
fn tagged(parts: &[Node], variants: &[(Node, Schema)]) -> Option<Union> {
    let objects = variants.iter().map(|(_, variant)| variant.object());
    let objects = objects.collect::<Option<Vec<_>>>()?;
    let constant = |object: &Object, key: &str| object.properties.get(key)?.constant();
    let discriminator = parts.iter().find_map(|part| part.get("discriminator"));
    let tag = match &discriminator {
        Some(node) if node.value.is_string() => node.as_text(),
        Some(node) => node.text("propertyName"),
        None if objects.len() < 2 => return None,
        None => {
            let is_tag = |key: &&String| {
                let values = objects.iter().map(|object| constant(object, key));
                values.collect::<Option<BTreeSet<_>>>().is_some_and(|it| it.len() == objects.len())
            };
            objects[0].properties.keys().find(is_tag)?.clone()
        }
    };
    let mapping = discriminator.map(|node| node.members("mapping")).unwrap_or_default();
    let mut named = BTreeMap::new();
    for ((node, variant), object) in variants.iter().zip(&objects) {
        let target = node.resolved().ok()?;
        let leads_here = |entry: &Node| {
            let followed = entry.follow(&entry.as_text()).ok().and_then(|it| it.resolved().ok());
            followed.map_or(Some(entry.as_text()) == variant.name, |it| {
                it.address() == target.address()
            })
        };
        let mapped = mapping.iter().filter(|(_, entry)| leads_here(entry));
        let mut values: Vec<_> = mapped.map(|(value, _)| (*value).to_owned()).collect();
        if values.is_empty() {
            let stated = Some(target.text("x-discriminator-value")).filter(|it| !it.is_empty());
            values.push(stated.or(constant(object, &tag)).or(variant.name.clone())?);
        }
        named.extend(values.into_iter().map(|value| (value, variant.clone())));
    }
    // The SDK's `api` word takes a place, which has no empty key.
    let is_usable = |text: &String| !text.split('.').any(str::is_empty) && !text.ends_with('\\');
    let are_usable = is_usable(&tag) && named.keys().all(is_usable) && !named.is_empty();
    are_usable.then(|| Union { tag: Some(tag), variants: named.into_iter().collect() })
}

fn with_union(schema: Schema, union: Union) -> Schema {
    let broken = union.variants.iter().find_map(|(_, variant)| variant.broken.clone());
    Schema { kind: Kind::Union(Rc::new(union)), broken: schema.broken.clone().or(broken), ..schema }
}

/// A value that fits one of `variants`, and otherwise is like `schema`. Variants that differ only in
/// their rules become one.
fn one_of(mut schema: Schema, variants: Vec<Schema>) -> Schema {
    let mut distinct: Vec<Schema> = Vec::new();
    let is_single = variants.len() == 1;
    for variant in variants {
        schema.is_nullable |= variant.is_nullable;
        schema.broken = schema.broken.or(variant.broken.clone());
        let is_repeat = distinct.iter().any(|known| known.is_same_type(&variant));
        let members = match &variant.kind {
            Kind::Union(inner) if inner.tag.is_none() => {
                inner.variants.iter().map(|(_, member)| member.clone()).collect()
            }
            Kind::Union(_) if is_repeat => Vec::new(),
            _ => vec![variant],
        };
        for member in members {
            if !distinct.iter_mut().any(|known| absorb(known, &member)) {
                distinct.push(member);
            }
        }
    }
    if distinct.is_empty() || distinct.iter().any(|it| matches!(it.kind, Kind::Any)) {
        return Schema { kind: Kind::Any, ..schema };
    }
    if let [only] = &distinct[..] {
        let only = only.clone();
        // Beside null, the one alternative is the schema itself, with its description and marks.
        if is_single {
            return Schema { is_nullable: schema.is_nullable, ..only };
        }
        return Schema { kind: only.kind, rules: only.rules, format: only.format, ..schema };
    }
    schema.origin = distinct.iter().flat_map(|variant| variant.origin.clone()).collect();
    let variants = distinct.into_iter().map(|variant| (variant_name(&variant), variant)).collect();
    with_union(schema, Union { tag: None, variants })
}

/// Widens `known` so that `other` fits it too, if they have the same shape.
fn absorb(known: &mut Schema, other: &Schema) -> bool {
    known.kind = match (&known.kind, &other.kind) {
        (Kind::Integer, Kind::Number) | (Kind::Number, Kind::Integer) => Kind::Number,
        (a, b) if a.is_scalar() && a.noun() == b.noun() => a.clone(),
        (Kind::Array(a), Kind::Array(b)) => Kind::Array(Source::Any(vec![a.clone(), b.clone()])),
        (Kind::Map(a), Kind::Map(b)) => Kind::Map(Source::Any(vec![a.clone(), b.clone()])),
        (Kind::Object(a), Kind::Object(b)) if a.properties.keys().eq(b.properties.keys()) => {
            if known.is_same_type(other) {
                let required = &a.required & &b.required;
                Kind::Object(Rc::new(Object { properties: a.properties.clone(), required }))
            } else {
                Kind::Object(Rc::new(Object::either(&[a.clone(), b.clone()])))
            }
        }
        _ => return false,
    };
    known.rules = known.rules.either(&other.rules);
    if known.format != other.format {
        known.format.clear();
    }
    true
}

fn variant_name(variant: &Schema) -> String {
    let Kind::Object(object) = &variant.kind else { return variant.kind.noun().to_owned() };
    let key = object.required.first().or(object.properties.keys().next());
    variant.name.clone().or(key.cloned()).unwrap_or_default()
}
