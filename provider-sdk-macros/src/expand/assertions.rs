//! The rules that depend on types, as constants that fail to evaluate. Each has a constant of its
//! own, so that one build reports them all.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::table::text_default;
use crate::names::pattern_parts;
use crate::parse::{Body, Item, Word};

/// Fails at `span` if `problem`, an `Option<&str>`, has a message.
pub(super) fn assertion(span: Span, problem: &TokenStream) -> TokenStream {
    // One token binds and is used, or a struct written by `macro_rules!` would see two names.
    let message = format_ident!("__problem", span = span);
    let failure = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote!(const _: () = if let __tf::Some(#message) = #problem { #failure };)
}

pub(super) fn all(item: &Item) -> TokenStream {
    let (ident, root) = (&item.ident, format_ident!("{}", format!("{:?}", item.role)));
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
        assertions.extend(field.words.iter().flat_map(|word| siblings(item, word, Some(index))));
    }
    assertions.extend(item.words.iter().flat_map(|word| siblings(item, word, None)));
    assertions.extend(item.words.all("import_id").filter_map(|word| import_id(item, word)));
    assertions.into_iter().collect()
}

fn siblings(item: &Item, word: &Word, own: Option<usize>) -> Vec<TokenStream> {
    let (need, binds_own) = match word.name {
        "conflicts_with" => (quote!(Omittable), true),
        "exactly_one_of" | "at_least_one_of" | "at_most_one_of" | "all_or_none_of" => {
            (quote!(Omittable), false)
        }
        "at_least_sum_of" | "at_most_sum_of" | "equals_sum_of" | "equals_product_of" => {
            (quote!(Number), true)
        }
        "prefer_write_only" => (quote!(WriteOnly), false),
        _ => return Vec::new(),
    };
    let named = word
        .names()
        .iter()
        .filter_map(|name| Some((item.position(&name.unraw().to_string())?, name.span())));
    let bound = named.chain(own.filter(|_| binds_own).map(|index| (index, word.span)));
    let ident = &item.ident;
    let is_sound =
        |index: usize| !item.fields[index].is_faulty && !item.fields[index].words.has("flatten");
    (bound.filter(|(index, _)| is_sound(*index)))
        .map(|(index, span)| {
            assertion(
                span,
                &quote!(__tf::sibling_problem(&#ident::__TF_FIELDS[#index], __tf::Need::#need)),
            )
        })
        .collect()
}

fn import_id(item: &Item, word: &Word) -> Option<TokenStream> {
    let pattern = super::root::import_id(item, word)?;
    let names: Vec<&str> = pattern_parts(&pattern)?.into_iter().map(|(name, _)| name).collect();
    let is_part =
        |name: &&str| item.fields.iter().any(|f| f.name == *name && f.words.has("identity"));
    let is_checked = !names.is_empty() && (item.words.has("identity") || names.iter().all(is_part));
    let ident = &item.ident;
    let problem =
        quote!(__tf::import_id_problem(<#ident as __tf::Resource>::RESOURCE, &[#(#names),*]));
    is_checked.then(|| assertion(word.text().span(), &problem))
}
