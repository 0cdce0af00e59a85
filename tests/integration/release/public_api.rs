//! Holds the public API against a snapshot, so that any change to it is deliberate.
//!
//! It reads the source, since rustdoc's JSON needs a nightly compiler. What a `macro_rules!` writes
//! is not seen; those are impls of `Model`, `Validator` and `Debug`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use quote::{ToTokens, quote};
use syn::{Attribute, Fields, ImplItem, Item, TraitItem, Type, UseTree, Visibility};

#[test]
fn the_public_api_is_the_snapshot() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut lines = Vec::new();
    for name in ["provider-sdk", "provider-sdk-testing"] {
        lines.push(format!("# {name}"));
        lines.extend(Api::of(&root.join(name).join("src")));
    }
    lines.push("# #[tf] words".into());
    lines.extend(words(&root.join("provider-sdk-macros/src/parse/vocabulary.rs")));

    for foreign in ["tonic", "prost", "rustls", "h2::", "tokio", "Bytes", "pb::"] {
        assert_eq!(lines.iter().find(|line| line.contains(foreign)), None);
    }
    let snapshot = root.join("tests/snapshots/public-api.txt");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&snapshot, lines.join("\n") + "\n").unwrap();
    }
    let stored = fs::read_to_string(snapshot).unwrap();
    let (old, new): (BTreeSet<_>, BTreeSet<_>) =
        (stored.lines().collect(), lines.iter().map(String::as_str).collect());
    let (gone, added): (Vec<_>, Vec<_>) =
        (old.difference(&new).collect(), new.difference(&old).collect());
    assert!(
        gone.is_empty() && added.is_empty(),
        "The public API changed. Released items must stay; to accept additions, run this test with \
         UPDATE_SNAPSHOTS=1.\ngone: {gone:#?}\nadded: {added:#?}"
    );
}

/// Each word with its place, from the table of the macros.
fn words(vocabulary: &Path) -> BTreeSet<String> {
    let source = fs::read_to_string(vocabulary).unwrap();
    let table = source.split("\nvocabulary! {").nth(1).unwrap().split("\n}").next().unwrap();
    let places = table.split('}').filter_map(|section| section.split_once('{'));
    let entries = places.flat_map(|(place, entries)| {
        entries.split(';').filter_map(move |e| Some((place, e.split_once("=>")?)))
    });
    let each = entries.flat_map(|(place, (names, form))| {
        let form = form.split(',').next().unwrap().trim();
        names.split('|').map(move |name| format!("{} {}: {form}", place.trim(), name.trim()))
    });
    each.collect()
}

#[derive(Default)]
struct Api {
    /// The last segments of all public paths.
    names: BTreeSet<String>,
    /// The crate's own traits, public or not.
    traits: BTreeSet<String>,
    lines: BTreeSet<String>,
}

impl Api {
    fn of(source: &Path) -> BTreeSet<String> {
        let mut api = Self::default();
        api.export("", &parse(&source.join("lib.rs")), source);
        let items: Vec<Item> = files(source).iter().flat_map(|file| parse(file)).collect();
        for item in &items {
            if let Item::Trait(definition) = item {
                api.traits.insert(definition.ident.to_string());
            }
        }
        items.iter().for_each(|item| api.define(item));
        api.lines
    }

    fn export(&mut self, prefix: &str, items: &[Item], dir: &Path) {
        for item in items {
            let names = match item {
                Item::Use(item) if is_public(&item.vis, &item.attrs) => leaves(&item.tree, items),
                Item::Const(item) if is_public(&item.vis, &item.attrs) => {
                    vec![item.ident.to_string()]
                }
                Item::Mod(module) if is_public(&module.vis, &module.attrs) => {
                    let (name, inner) = (&module.ident, dir.join(module.ident.to_string()));
                    let file = [inner.join("mod.rs"), inner.with_extension("rs")]
                        .into_iter()
                        .find(|f| f.exists());
                    let items = module
                        .content
                        .clone()
                        .map_or_else(|| parse(&file.unwrap()), |(_, items)| items);
                    self.export(&format!("{prefix}{name}::"), &items, &inner);
                    continue;
                }
                _ => continue,
            };
            self.lines.extend(names.iter().map(|name| format!("path {prefix}{name}")));
            self.names.extend(names);
        }
    }

    fn add(&mut self, owner: &impl ToTokens, tokens: &impl ToTokens) {
        let text = quote!(#owner: #tokens).to_string();
        let spaces = [
            (" :: ", "::"),
            (" :", ":"),
            (" ,", ","),
            (" < ", "<"),
            (" >", ">"),
            ("& ", "&"),
            (" (", "("),
            (",)", ")"),
            ("# [", "#["),
        ];
        self.lines
            .insert(spaces.iter().fold(text, |text, (loose, tight)| text.replace(loose, tight)));
    }

    fn has(&self, ident: &syn::Ident, vis: &Visibility, attributes: &[Attribute]) -> bool {
        is_public(vis, attributes) && self.names.contains(&ident.to_string())
    }

    fn define(&mut self, item: &Item) {
        match item {
            Item::Fn(f) if self.has(&f.sig.ident, &f.vis, &f.attrs) => {
                self.add(&f.sig.ident, &f.sig)
            }
            Item::Type(t) if self.has(&t.ident, &t.vis, &t.attrs) => self.add(&t.ident, &t.ty),
            Item::Struct(s) if self.has(&s.ident, &s.vis, &s.attrs) => {
                let (marks, generics) = (marks(&s.attrs), &s.generics);
                let is_closed = s.fields.iter().any(|f| !is_public(&f.vis, &f.attrs));
                let rest = is_closed.then(|| quote!(..));
                self.add(&s.ident, &quote!(#(#marks)* struct #generics #rest));
                for syn::Field { ident, ty, .. } in
                    s.fields.iter().filter(|f| is_public(&f.vis, &f.attrs))
                {
                    self.add(&s.ident, &quote!(field #ident: #ty));
                }
            }
            Item::Enum(e) if self.has(&e.ident, &e.vis, &e.attrs) => {
                let (marks, generics) = (marks(&e.attrs), &e.generics);
                self.add(&e.ident, &quote!(#(#marks)* enum #generics));
                for syn::Variant { ident, fields, .. } in &e.variants {
                    let types = fields.iter().map(|field| &field.ty);
                    let payload = (!matches!(fields, Fields::Unit)).then(|| quote!((#(#types),*)));
                    self.add(&e.ident, &quote!(variant #ident #payload));
                }
            }
            Item::Trait(t) if self.has(&t.ident, &t.vis, &t.attrs) => self.define_trait(t),
            Item::Impl(block) => self.define_impl(block),
            _ => {}
        }
    }

    fn define_trait(&mut self, definition: &syn::ItemTrait) {
        let syn::ItemTrait { ident, generics, supertraits, .. } = definition;
        self.add(ident, &quote!(trait #generics: #supertraits));
        for member in &definition.items {
            match member {
                TraitItem::Fn(syn::TraitItemFn { attrs, sig, default, .. })
                    if !is_hidden(attrs) =>
                {
                    let provided = default.as_ref().map(|_| quote!(provided));
                    self.add(ident, &quote!(#provided #sig));
                }
                TraitItem::Type(syn::TraitItemType { attrs, ident: name, bounds, .. })
                    if !is_hidden(attrs) =>
                {
                    self.add(ident, &quote!(type #name: #bounds));
                }
                _ => {}
            }
        }
    }

    fn define_impl(&mut self, block: &syn::ItemImpl) {
        let (Type::Path(path), ty) = (&*block.self_ty, &block.self_ty) else { return };
        let owner = &path.path.segments.last().unwrap().ident;
        if !self.names.contains(&owner.to_string()) {
            return;
        }
        if let Some((implemented, _)) = &block.trait_ {
            let name = implemented.segments.last().unwrap().ident.to_string();
            if self.names.contains(&name) || !self.traits.contains(&name) {
                self.add(owner, &quote!(impl #implemented for #ty));
            }
            return;
        }
        for member in &block.items {
            match member {
                ImplItem::Fn(f) if is_public(&f.vis, &f.attrs) => self.add(owner, &f.sig),
                ImplItem::Const(syn::ImplItemConst { vis, attrs, ident, ty, .. })
                    if is_public(vis, attrs) =>
                {
                    self.add(owner, &quote!(const #ident: #ty));
                }
                _ => {}
            }
        }
    }
}

fn parse(file: &Path) -> Vec<Item> {
    syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items
}

fn files(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let sources = entries.filter(|path| path.file_stem().is_some_and(|stem| stem != "tests"));
    sources.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn is_hidden(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|attribute| attribute.meta.to_token_stream().to_string() == "doc (hidden)")
}

fn is_public(vis: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(vis, Visibility::Public(_)) && !is_hidden(attributes)
}

fn marks(attributes: &[Attribute]) -> Vec<&Attribute> {
    attributes
        .iter()
        .filter(|a| a.path().is_ident("derive") || a.path().is_ident("non_exhaustive"))
        .collect()
}

/// The names that a `use` brings in. A glob must name an inline module among `siblings`.
fn leaves(tree: &UseTree, siblings: &[Item]) -> Vec<String> {
    match tree {
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Rename(rename) => vec![rename.rename.to_string()],
        UseTree::Group(group) => {
            group.items.iter().flat_map(|tree| leaves(tree, siblings)).collect()
        }
        UseTree::Path(path) if !matches!(*path.tree, UseTree::Glob(_)) => {
            leaves(&path.tree, siblings)
        }
        UseTree::Path(path) => {
            let module = siblings.iter().find_map(|item| match item {
                Item::Mod(module) if module.ident == path.ident => module.content.as_ref(),
                _ => None,
            });
            let items = &module.expect("a glob of an inline module").1;
            let uses = items
                .iter()
                .filter_map(|item| if let Item::Use(u) = item { Some(u) } else { None });
            uses.flat_map(|item| leaves(&item.tree, items)).collect()
        }
        UseTree::Glob(_) => unreachable!("a glob follows a path"),
    }
}
