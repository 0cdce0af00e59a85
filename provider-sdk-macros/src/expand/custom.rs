//! `#[derive(CustomType)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::{at, own_input_model};
use crate::parse::Item;

pub(super) fn expand(item: &Item) -> TokenStream {
    let span = at(item.ident.span());
    let Some(repr) = item.words.via.value() else {
        let meaning = quote_spanned!(span=> &__tf::custom_meaning::<Self>());
        let impls = own_input_model(
            item,
            &quote!(__tf::with_meaning(&__tf::Shape::STRING, #meaning)),
            &quote_spanned!(span=> __tf::parse_text::<Self>(__value)),
            &quote_spanned!(span=> __tf::display_text::<Self>(self)),
        );
        let text = custom_text(item, None);
        return quote!(#impls #text);
    };
    let meaning = quote_spanned!(span=> &__tf::via_meaning::<Self, #repr>());
    let model = quote!(<#repr as __tf::Model>);
    let impls = own_input_model(
        item,
        &quote!(__tf::with_meaning(#model::SHAPE, #meaning)),
        &quote_spanned!(span=> __tf::convert_from::<#repr, Self>(#model::from_value(__value))),
        &quote_spanned!(span=> #model::to_tree(&__tf::convert_into::<#repr, Self>(self))),
    );
    let assertion = item.generics.params.is_empty().then(|| {
        super::assertions::assertion(repr.span(), &quote!(__tf::repr_problem(#model::SHAPE)))
    });
    let text = custom_text(item, Some(repr));
    quote!(#impls #assertion #text)
}

/// Lets the validators of strings check the type, unless it is stored as a `repr` that is no string.
fn custom_text(item: &Item, repr: Option<&syn::Type>) -> TokenStream {
    let ident = &item.ident;
    let mut generics = item.generics.clone();
    if let Some(repr) = repr {
        let is_text = parse_quote!(for<'__a> #repr: ::core::convert::AsRef<__tf::str>);
        generics.make_where_clause().predicates.push(is_text);
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    // Only a concrete type can be probed. A generic one needs these traits itself.
    let has = |constant: TokenStream| {
        if generics.params.is_empty() {
            quote!(__tf::Has<{ <__tf::Probe<#ident>>::#constant }>)
        } else {
            quote!(__tf::Has<true>)
        }
    };
    let as_ref_str = has(quote!(AS_REF_STR));
    let equals_str = has(quote!(EQUALS_STR));
    quote! {
        use __tf::Lacks as _;

        #[automatically_derived]
        impl #parameters __tf::CustomText for #ident #arguments #bounds {
            type AsRefStr = #as_ref_str;
            type EqualsStr = #equals_str;
        }
    }
}
