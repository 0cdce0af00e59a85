//! A crate's public API as lines, such that whatever would break a user takes a line away.
//!
//! That holds for additions too. A trait's line names its required members, and the line of an
//! exhaustive enum or struct names all its parts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use quote::quote;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Generics, ImplItem, Item, Token, TraitItem, Type, parse_quote};

use super::modules::{Crate, conditions_of, has_attribute, header, is_public, joined};
use super::spelling::{PRIVATE, Speller, line};

/// The lines for the crate whose `lib.rs` is in `source`.
pub fn list(source: &Path) -> BTreeSet<String> {
    let source = Crate::read(source);
    let mut lines = BTreeSet::new();
    let mut public = BTreeMap::new();
    for export in source.exports() {
        let name = export.path.rsplit("::").next().unwrap().to_owned();
        let origin = match export.target[0].as_str() {
            "crate" => String::new(),
            other => format!(" from {other}"),
        };
        lines.insert(format!("path {}{origin}{}", export.path, export.conditions));
        public.entry(export.target).or_insert(name);
    }

    // Users see through a private alias, such as a module's own `Result`, so it keeps its name.
    let mut names = public.clone();
    for (path, module) in &source.modules {
        for item in &module.items {
            if let Item::Type(alias) = item {
                names.entry(joined(path, &alias.ident)).or_insert(alias.ident.to_string());
            }
        }
    }

    for (path, module) in &source.modules {
        for item in module.items.iter().filter(|item| !matches!(item, Item::Mod(_))) {
            let mut item = item.clone();
            Speller { source: &source, module: path, names: &names }.visit_item_mut(&mut item);
            let (owner, facts, attributes) = match (&item, header(&item)) {
                (Item::Impl(block), _) => (owner_of(block), impl_facts(block), &block.attrs[..]),
                (_, Some((ident, _, attributes))) => match public.get(&joined(path, ident)) {
                    Some(name) => (name.clone(), item_facts(&item), attributes),
                    None => continue,
                },
                _ => continue,
            };
            let conditions = module.conditions.clone() + &conditions_of(attributes);
            lines.extend(facts.iter().map(|fact| format!("{owner}: {fact}{conditions}")));
        }
    }
    lines
}

fn item_facts(item: &Item) -> Vec<String> {
    match item {
        Item::Fn(function) => vec![line(&function.sig)],
        Item::Const(constant) => vec![format!("const {}", line(&constant.ty))],
        Item::Static(constant) => vec![format!("static {}", line(&constant.ty))],
        Item::Type(alias) => {
            vec![format!("type{} = {}", bounded(&alias.generics), line(&alias.ty))]
        }
        Item::Struct(definition) => struct_facts(definition),
        Item::Enum(definition) => enum_facts(definition),
        Item::Trait(definition) => trait_facts(definition),
        _ => Vec::new(),
    }
}

fn struct_facts(definition: &syn::ItemStruct) -> Vec<String> {
    let mut names = Vec::new();
    let mut facts = derived_impls(&definition.attrs, &definition.ident, &definition.generics);
    for (field, member) in definition.fields.iter().zip(definition.fields.members()) {
        if is_public(&field.vis, &field.attrs) {
            let conditions = conditions_of(&field.attrs);
            facts.push(format!("field {}: {}{conditions}", line(&member), line(&field.ty)));
            names.push(line(&member));
        }
    }
    let may_grow = names.len() < definition.fields.len() || is_non_exhaustive(&definition.attrs);
    let parts = if may_grow { "..".into() } else { names.join(", ") };
    facts.push(format!("struct{} {{ {parts} }}", bounded(&definition.generics)));
    facts
}

fn enum_facts(definition: &syn::ItemEnum) -> Vec<String> {
    let mut names = Vec::new();
    let mut facts = derived_impls(&definition.attrs, &definition.ident, &definition.generics);
    for variant in &definition.variants {
        let mut fields = variant.fields.clone();
        fields.iter_mut().for_each(|field| field.attrs.clear());
        let mark = if is_non_exhaustive(&variant.attrs) { " .." } else { "" };
        let conditions = conditions_of(&variant.attrs);
        facts.push(format!("variant {}{}{mark}{conditions}", variant.ident, line(&fields)));
        names.push(variant.ident.to_string());
    }
    let parts = if is_non_exhaustive(&definition.attrs) { "..".into() } else { names.join(", ") };
    facts.push(format!("enum{} {{ {parts} }}", bounded(&definition.generics)));
    facts
}

fn trait_facts(definition: &syn::ItemTrait) -> Vec<String> {
    let mut required = BTreeSet::new();
    let mut facts = Vec::new();
    for member in &definition.items {
        let (attributes, name, is_provided, fact) = match member {
            TraitItem::Fn(f) => (&f.attrs, &f.sig.ident, f.default.is_some(), line(&f.sig)),
            TraitItem::Type(t) => {
                let fact = format!("type {}: {}", t.ident, line(&t.bounds));
                (&t.attrs, &t.ident, t.default.is_some(), fact)
            }
            TraitItem::Const(c) => {
                let fact = format!("const {}: {}", c.ident, line(&c.ty));
                (&c.attrs, &c.ident, c.default.is_some(), fact)
            }
            _ => continue,
        };
        if has_attribute(attributes, "doc(hidden)") {
            continue;
        }
        facts.push(fact + &conditions_of(attributes));
        if !is_provided {
            required.insert(name.to_string());
        }
    }
    let required = Vec::from_iter(required).join(", ");
    let supertraits = line(&definition.supertraits);
    facts.push(format!("trait{}: {supertraits} {{ {required} }}", bounded(&definition.generics)));
    facts
}

/// A derive is listed as the impl that it writes, so that one may replace the other.
fn derived_impls(attributes: &[Attribute], ident: &syn::Ident, generics: &Generics) -> Vec<String> {
    let mut facts = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        let parser = Punctuated::<syn::Path, Token![,]>::parse_terminated;
        for derive in attribute.parse_args_with(parser).unwrap() {
            let mut generics = generics.clone();
            let arguments = line(&generics.split_for_impl().1);
            let implemented: syn::Path = match line(&derive).rsplit("::").next().unwrap() {
                "Debug" => parse_quote!(fmt::Debug),
                "Hash" => parse_quote!(hash::Hash),
                "Serialize" => parse_quote!(serde::Serialize),
                "Deserialize" => parse_quote!(serde::Deserialize<'de>),
                _ => derive,
            };
            for parameter in generics.type_params_mut() {
                parameter.bounds.push(parse_quote!(#implemented));
            }
            facts.push(format!(
                "impl{} {} for {ident}{arguments}",
                bounded(&generics),
                line(&implemented)
            ));
        }
    }
    facts
}

fn owner_of(block: &syn::ItemImpl) -> String {
    let mut ty = &*block.self_ty;
    while let Type::Reference(reference) = ty {
        ty = &reference.elem;
    }
    line(ty).split('<').next().unwrap().to_owned()
}

fn impl_facts(block: &syn::ItemImpl) -> Vec<String> {
    let generics = bounded(&block.generics);
    let ty = line(&block.self_ty);
    let head = match &block.trait_ {
        Some((implemented, _)) => format!("{} for {ty}", line(implemented)),
        None => ty,
    };
    if head.contains(PRIVATE) {
        return Vec::new();
    }
    let head = format!("impl{generics} {head}");
    let is_inherent = block.trait_.is_none();
    let mut facts = if is_inherent { Vec::new() } else { vec![head.clone()] };
    let context =
        if generics.is_empty() && is_inherent { String::new() } else { format!(" in {head}") };
    for member in &block.items {
        let (attributes, fact) = match member {
            ImplItem::Fn(f) if is_public(&f.vis, &f.attrs) => (&f.attrs, line(&f.sig)),
            ImplItem::Const(c) if is_public(&c.vis, &c.attrs) => {
                (&c.attrs, format!("const {}: {}", c.ident, line(&c.ty)))
            }
            ImplItem::Type(t) => (&t.attrs, format!("type {} = {}", t.ident, line(&t.ty))),
            _ => continue,
        };
        facts.push(format!("{fact}{context}{}", conditions_of(attributes)));
    }
    facts
}

/// The parameters with their bounds, and the `where` clause.
fn bounded(generics: &Generics) -> String {
    let clause = &generics.where_clause;
    line(&quote!(#generics #clause))
}

fn is_non_exhaustive(attributes: &[Attribute]) -> bool {
    has_attribute(attributes, "non_exhaustive")
}
