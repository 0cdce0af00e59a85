//! A crate's source as a tree of modules, in which paths can be followed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, Ident, Item, UseTree, Visibility};

/// A path from the root of this crate, as in `["crate", "value", "Path"]`, or of another.
pub type FullPath = Vec<String>;

#[derive(Default)]
pub struct Module {
    pub items: Vec<Item>,
    /// The `#[cfg]` attributes of the module and of those around it.
    pub conditions: String,
    names: Vec<Name>,
}

/// What an item or a `use` binds in a module. A glob has the name `*`.
#[derive(Clone)]
struct Name {
    name: String,
    /// The path as the `use` has it.
    imported: Option<Vec<String>>,
    is_public: bool,
    conditions: String,
}

/// A path that users can write.
pub struct Export {
    pub path: String,
    pub target: FullPath,
    pub conditions: String,
}

#[derive(Default)]
pub struct Crate {
    pub modules: BTreeMap<FullPath, Module>,
}

impl Crate {
    pub fn read(source: &Path) -> Self {
        let mut this = Self::default();
        this.add_module(vec!["crate".into()], parse(&source.join("lib.rs")), source, String::new());
        this
    }

    fn add_module(&mut self, path: FullPath, items: Vec<Item>, dir: &Path, conditions: String) {
        let mut module = Module { conditions, ..Module::default() };
        for item in &items {
            if let Item::Use(import) = item {
                let binding = Name::new("", &import.vis, &import.attrs);
                add_imports(&import.tree, Vec::new(), &binding, &mut module.names);
            } else if let Some((ident, vis, attributes)) = header(item) {
                module.names.push(Name::new(&ident.to_string(), vis, attributes));
            }
            let Item::Mod(child) = item else { continue };
            let conditions = module.conditions.clone() + &conditions_of(&child.attrs);
            if conditions.contains("cfg(test)") || conditions.contains("fuzzing") {
                continue;
            }
            let name = child.ident.to_string();
            let child_dir = dir.join(&name);
            let items = match &child.content {
                Some((_, items)) => items.clone(),
                None if child_dir.join("mod.rs").exists() => parse(&child_dir.join("mod.rs")),
                None => parse(&child_dir.with_extension("rs")),
            };
            self.add_module(joined(&path, &name), items, &child_dir, conditions);
        }
        module.items = items;
        self.modules.insert(path, module);
    }

    /// Where `path`, as written in `module`, is defined. A name that the module does not bind, such
    /// as `Option`, `T` or `std`, stays as it is.
    pub fn resolve(&self, module: &[String], path: &[String]) -> FullPath {
        let mut place = module.to_vec();
        for (position, segment) in path.iter().enumerate() {
            place = match segment.as_str() {
                "crate" => vec!["crate".into()],
                "self" => place,
                "super" => place[..place.len() - 1].to_vec(),
                name => match self.find(&place, name) {
                    Some(target) => target,
                    None if position == 0 => return path.to_vec(),
                    None => joined(&place, name),
                },
            };
        }
        place
    }

    fn find(&self, module: &[String], name: &str) -> Option<FullPath> {
        let names = &self.modules.get(module)?.names;
        if let Some(bound) = names.iter().find(|bound| bound.name == name) {
            return Some(self.target(module, bound));
        }
        // `use self::inner::*` must not be searched for `inner` itself, nor `use other::*` for `other`.
        let starts_with_name =
            |glob: &Name| glob.imported.iter().flatten().any(|part| part == name);
        let globs = names.iter().filter(|bound| bound.name == "*" && !starts_with_name(bound));
        globs.map(|glob| self.target(module, glob)).find_map(|source| self.find(&source, name))
    }

    fn target(&self, module: &[String], bound: &Name) -> FullPath {
        match &bound.imported {
            // `pub use tracing;`
            Some(path) if path[0] == bound.name => path.clone(),
            Some(path) => self.resolve(module, path),
            None => joined(module, &bound.name),
        }
    }

    /// Every public path.
    pub fn exports(&self) -> Vec<Export> {
        self.exports_of(&["crate".into()], "", "")
    }

    fn exports_of(&self, module: &[String], prefix: &str, conditions: &str) -> Vec<Export> {
        let mut exports = Vec::new();
        for bound in self.modules[module].names.iter().filter(|bound| bound.is_public) {
            let target = self.target(module, bound);
            let conditions = format!("{conditions}{}", bound.conditions);
            let path = format!("{prefix}{}", bound.name);
            // An item, or a glob of another crate, whose own listing has what that holds.
            if !self.modules.contains_key(&target) {
                exports.push(Export { path, target, conditions });
            } else if bound.name == "*" {
                exports.extend(self.exports_of(&target, prefix, &conditions));
            } else {
                exports.extend(self.exports_of(&target, &format!("{path}::"), &conditions));
            }
        }
        exports
    }
}

impl Name {
    fn new(name: &str, vis: &Visibility, attributes: &[Attribute]) -> Self {
        Self {
            name: name.into(),
            imported: None,
            is_public: is_public(vis, attributes),
            conditions: conditions_of(attributes),
        }
    }
}

fn add_imports(tree: &UseTree, prefix: Vec<String>, binding: &Name, names: &mut Vec<Name>) {
    let mut bind = |name: String, path: Vec<String>| {
        names.push(Name { name, imported: Some(path), ..binding.clone() });
    };
    match tree {
        UseTree::Name(leaf) if leaf.ident == "self" => {
            bind(prefix[prefix.len() - 1].clone(), prefix)
        }
        UseTree::Name(leaf) => bind(leaf.ident.to_string(), joined(&prefix, &leaf.ident)),
        UseTree::Rename(leaf) => bind(leaf.rename.to_string(), joined(&prefix, &leaf.ident)),
        UseTree::Glob(_) => bind("*".into(), prefix),
        UseTree::Path(path) => {
            add_imports(&path.tree, joined(&prefix, &path.ident), binding, names)
        }
        UseTree::Group(group) => {
            for tree in &group.items {
                add_imports(tree, prefix.clone(), binding, names);
            }
        }
    }
}

pub fn joined(path: &[String], name: &(impl ToString + ?Sized)) -> FullPath {
    path.iter().cloned().chain([name.to_string()]).collect()
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    syn::parse_file(&text).unwrap().items
}

/// The name, visibility and attributes of an item that has a name.
pub fn header(item: &Item) -> Option<(&Ident, &Visibility, &[Attribute])> {
    Some(match item {
        Item::Const(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Enum(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Fn(item) => (&item.sig.ident, &item.vis, &item.attrs),
        Item::Mod(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Static(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Struct(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Trait(item) => (&item.ident, &item.vis, &item.attrs),
        Item::Type(item) => (&item.ident, &item.vis, &item.attrs),
        _ => return None,
    })
}

fn text(attribute: &Attribute) -> String {
    attribute.meta.to_token_stream().to_string().replace(' ', "")
}

pub fn has_attribute(attributes: &[Attribute], wanted: &str) -> bool {
    attributes.iter().any(|attribute| text(attribute) == wanted)
}

pub fn is_public(vis: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(vis, Visibility::Public(_)) && !has_attribute(attributes, "doc(hidden)")
}

pub fn conditions_of(attributes: &[Attribute]) -> String {
    let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.map(|attribute| format!(" #[{}]", text(attribute))).collect()
}
