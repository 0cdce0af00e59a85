//! The rules that depend on types, as constants that fail to evaluate. Each has a constant of its
//! own, so that one build reports them all.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Ident, LitStr};

use super::table::text_default;
use crate::check::no_such_field;
use crate::names::pattern_parts;
use crate::parse::{Body, Field, Item, Word};

/// Fails at `span` if `problem`, an `Option<&str>`, has a message.
pub(super) fn assertion(span: Span, problem: &TokenStream) -> TokenStream {
    // One token binds and is used, or a struct written by `macro_rules!` would see two names.
    let message = format_ident!("__problem", span = span);
    let failure = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote!(const _: () = if let __tf::Some(#message) = #problem { #failure };)
}

pub(super) fn all(item: &Item) -> TokenStream {
    let ident = &item.ident;
    let root = format_ident!("{}", format!("{:?}", item.role));
    let fields = quote!(#ident::__TF_FIELDS);
    let mut assertions = Vec::new();
    for (index, field) in item.fields.iter().enumerate().filter(|(_, field)| !field.is_faulty) {
        let span = field.ident.span();
        let problem = match item.body {
            Body::Alternatives(_) => quote!(__tf::variant_problem(#fields, #index)),
            _ => quote!(__tf::field_problem(#fields, #index, __tf::Root::#root)),
        };
        assertions.push(assertion(span, &problem));
        if let Some(text) = text_default(field) {
            assertions.push(assertion(
                text.span(),
                &quote!(__tf::text_default_problem(&#fields[#index], #text)),
            ));
        }
        assertions.extend(relations(item, field, index));
        assertions.extend(super::mapping::members_assertion(item, index));
    }
    for (group, _) in item.words.groups() {
        assertions.extend(siblings(item, group, None, &quote!(Omittable)));
    }
    assertions.extend(item.words.import_id.values().filter_map(|text| import_id(item, text)));
    assertions.into_iter().collect()
}

/// What the rules on `field`, at `index`, need of it and of the fields that they name.
fn relations(item: &Item, field: &Field, index: usize) -> Vec<TokenStream> {
    let w = &field.words;
    let mut assertions = siblings(item, &w.conflicts_with, Some(index), &quote!(Omittable));
    for sum in [&w.at_least_sum_of, &w.at_most_sum_of, &w.equals_sum_of, &w.equals_product_of] {
        assertions.extend(siblings(item, sum, Some(index), &quote!(Number)));
    }
    assertions.extend(siblings(item, &w.prefer_write_only, None, &quote!(WriteOnly)));
    let argument = quote!(__tf::Some(__tf::Need::Argument));
    assertions.extend(flattened_siblings(item, &w.requires, &argument));
    assertions.extend(flattened_siblings(item, &w.depends_on, &quote!(__tf::None)));
    assertions
}

/// Asserts `need` of each field that `word` names, and of the field at `also`.
fn siblings(
    item: &Item,
    word: &Word<Vec<Ident>>,
    also: Option<usize>,
    need: &TokenStream,
) -> Vec<TokenStream> {
    let ident = &item.ident;
    let mut assertions = flattened_siblings(item, word, &quote!(__tf::Some(__tf::Need::#need)));
    for given in &word.uses {
        let place = |name: &Ident| Some((item.position(&name.unraw().to_string())?, name.span()));
        let named = given.value.iter().filter_map(place);
        for (index, span) in named.chain(also.map(|index| (index, given.span))) {
            let field = &item.fields[index];
            if !field.is_faulty && !field.words.flatten.is_given() {
                let field = quote!(&#ident::__TF_FIELDS[#index]);
                let problem = quote!(__tf::sibling_problem(#field, __tf::Need::#need));
                assertions.push(assertion(span, &problem));
            }
        }
    }
    assertions
}

/// Asserts that a flattened struct has each name of `word` that this struct lacks.
fn flattened_siblings(
    item: &Item,
    word: &Word<Vec<Ident>>,
    need: &TokenStream,
) -> Vec<TokenStream> {
    let model = &item.ident;
    let assert = |ident: &Ident| {
        let name = ident.unraw().to_string();
        if !item.has_flattened() || item.position(&name).is_some() {
            return None;
        }
        let unknown = no_such_field(&name, "field", item.fields.iter());
        let problem =
            quote!(__tf::flattened_sibling_problem(#model::__TF_SCHEMA, #name, #need, #unknown));
        Some(assertion(ident.span(), &problem))
    };
    word.values().flatten().filter_map(assert).collect()
}

fn import_id(item: &Item, text: &LitStr) -> Option<TokenStream> {
    let pattern = super::root::import_id(item, text)?;
    let names: Vec<&str> = pattern_parts(&pattern)?.into_iter().map(|(name, _)| name).collect();
    let is_part = |name: &&str| {
        let field = item.fields.iter().find(|field| field.name == *name);
        field.map_or(item.has_flattened(), |field| field.words.identity.is_given())
    };
    let is_checked =
        !names.is_empty() && (item.words.identity.is_given() || names.iter().all(is_part));
    let ident = &item.ident;
    let problem =
        quote!(__tf::import_id_problem(<#ident as __tf::Resource>::RESOURCE, &[#(#names),*]));
    is_checked.then(|| assertion(text.span(), &problem))
}
