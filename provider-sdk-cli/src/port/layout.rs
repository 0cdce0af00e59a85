//! Which crate and file each struct goes in, and what it is called there.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::model::{Concept, Item, Provider, StructId, Structs, Type};
use super::names::Scope;

/// What an item's operations cost the compiler, in fields.
const OPERATIONS: usize = 20;

/// The contents of one crate.
pub struct Part<'a> {
    pub files: Vec<File<'a>>,
    /// The structs that several files use.
    pub shared: Module,
}

pub struct File<'a> {
    pub item: &'a Item,
    pub module_name: String,
    /// The name of its struct or function.
    pub name: String,
    pub filter_name: String,
    pub nested: Module,
}

/// Nested structs, each after the first that uses it.
#[derive(Default)]
pub struct Module {
    pub order: Vec<StructId>,
    pub names: HashMap<StructId, String>,
    scope: Scope,
}

impl File<'_> {
    /// What it costs the compiler, in fields.
    pub fn weight(&self, structs: &Structs) -> usize {
        let nested = self.nested.order.iter().map(|id| structs.get(*id).body.fields.len());
        OPERATIONS + self.item.body.fields.len() + nested.sum::<usize>()
    }
}

/// Splits the items into runs of about `size` fields, between services if it can.
pub fn parts(provider: &Provider, size: usize) -> Vec<Part<'_>> {
    let structs = &provider.structs;
    let (mut parts, mut start, mut weight, mut seen) = (Vec::new(), 0, 0, HashSet::new());
    for (at, item) in provider.items.iter().enumerate() {
        let is_between = at > start && service(&provider.items[at - 1]) != service(item);
        if at > start && weight >= size && (is_between || weight / 2 >= size) {
            parts.push(part(provider, &provider.items[start..at]));
            (start, weight) = (at, 0);
            seen.clear();
        }
        let new = reach(item, structs).into_iter().filter(|(id, _)| seen.insert(*id));
        let nested: usize = new.map(|(id, _)| structs.get(id).body.fields.len()).sum();
        weight += OPERATIONS + item.body.fields.len() + nested;
    }
    parts.push(part(provider, &provider.items[start..]));
    parts
}

/// The first word of its name, such as `s3`.
pub fn service(item: &Item) -> &str {
    item.short_name.split('_').next().unwrap_or_default()
}

pub fn part<'a>(provider: &Provider, items: &'a [Item]) -> Part<'a> {
    part_beside(provider, items, &Scope::default())
}

/// The same, where each file already has the names in `taken`.
pub fn part_beside<'a>(provider: &Provider, items: &'a [Item], taken: &Scope) -> Part<'a> {
    let structs = &provider.structs;
    let reached: Vec<_> = items.iter().map(|item| reach(item, structs)).collect();
    let mut users: HashMap<StructId, usize> = HashMap::new();
    reached.iter().flatten().for_each(|(id, _)| *users.entry(*id).or_default() += 1);

    let (mut files, mut shared) = (Vec::new(), Module::default());
    let mut directories: BTreeMap<Concept, Scope> = BTreeMap::new();
    for (item, reached) in items.iter().zip(reached) {
        let short = &item.short_name;
        let module_name = directories.entry(item.concept).or_default().module(short);
        let mut nested = Module { scope: taken.clone(), ..Module::default() };
        let name = match item.concept {
            Concept::Function => module_name.clone(),
            Concept::Provider => {
                nested.scope.structure(&[short.clone(), format!("{short}_provider")])
            }
            _ => nested.scope.structure(&[short.clone(), super::names::snake(&item.name)]),
        };
        let filter_name = match item.filter {
            Some(_) => nested.scope.structure(&[format!("{short}_filter")]),
            None => String::new(),
        };
        for (id, parent) in reached {
            let module = if users[&id] > 1 { &mut shared } else { &mut nested };
            if !module.names.contains_key(&id) {
                let noun = &structs.get(id).noun;
                let parent = parent.map_or(short, |parent| &structs.get(parent).noun);
                let name = module.scope.structure(&[noun.clone(), format!("{parent}_{noun}")]);
                module.names.insert(id, name);
                module.order.push(id);
            }
        }
        files.push(File { item, module_name, name, filter_name, nested });
    }
    Part { files, shared }
}

/// Each struct below `item` with the first that holds it, outermost first, so that those get the
/// shortest names.
fn reach(item: &Item, structs: &Structs) -> Vec<(StructId, Option<StructId>)> {
    let mut seen = HashSet::new();
    let own = item.types().flat_map(Type::structs).filter(|id| seen.insert(*id));
    let mut found: Vec<_> = own.map(|id| (id, None)).collect();
    let mut next = 0;
    while let Some(&(parent, _)) = found.get(next) {
        let inner = structs.get(parent).body.types().flat_map(Type::structs);
        found.extend(inner.filter(|id| seen.insert(*id)).map(|id| (id, Some(parent))));
        next += 1;
    }
    found
}
