//! From the checked model to code. It only fills tables and calls the library, through `__tf`.

mod assertions;
mod convert;
mod custom;
mod enums;
mod function;
mod generated;
mod identity;
mod mapping;
mod paths;
mod root;
mod structs;
mod table;

use proc_macro2::{Span, TokenStream};
use quote::quote;

pub(crate) use self::function::function;
use crate::parse::{Body, Item, Role};

pub(crate) fn item(item: &Item) -> TokenStream {
    let (beside, hidden) = match &item.body {
        Body::Struct => structs::expand(item),
        Body::Strings => (quote!(), enums::strings(item)),
        Body::Alternatives(stand_ins) => (quote!(), enums::alternatives(item, stand_ins)),
        Body::Custom => (quote!(), custom::expand(item)),
    };
    let hidden = in_anonymous_const(item, &hidden);
    quote!(#beside #hidden)
}

/// Whether `identity` on a field implies `replace` or `stable`.
fn identity_is_fixed(item: &Item) -> bool {
    let words = &item.words;
    item.role == Role::Resource && !words.mutable_identity.is_given() && !words.identity.is_given()
}

/// The path of the support module, for code outside the anonymous const.
fn support(item: &Item) -> TokenStream {
    item.words
        .crate_
        .value()
        .map_or(quote!(::provider_sdk::__private), |path| quote!(#path::__private))
}

fn in_anonymous_const(item: &Item, code: &TokenStream) -> TokenStream {
    let support = support(item);
    quote! {
        #[allow(dead_code, deprecated, private_interfaces, unused_imports, unused_qualifications)]
        const _: () = {
            use #support as __tf;
            #code
        };
    }
}

/// Errors point at `span`, while lints still see generated code.
fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// Adds to `shape` what the type's words say of all its values.
fn type_shape(item: &Item, shape: &TokenStream) -> TokenStream {
    let shape = mapping::of_type(item, shape);
    if item.words.sensitive.is_given() { quote!(&__tf::sensitive(#shape)) } else { quote!(&#shape) }
}

/// The `Model` and `FromInput` impls of a type that is its own input.
fn own_input_model(
    item: &Item,
    shape: &TokenStream,
    read: &TokenStream,
    write: &TokenStream,
) -> TokenStream {
    let ident = &item.ident;
    let shape = type_shape(item, shape);
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters __tf::Model for #ident #arguments #bounds {
            type Input = Self;
            type Present = Self;
            const SHAPE: &'static __tf::Shape = #shape;

            fn from_value(__value: &__tf::Value) -> __tf::Result<Self> {
                #read
            }

            fn input_from_value(__value: &__tf::Value) -> __tf::Result<Self> {
                <Self as __tf::Model>::from_value(__value)
            }

            fn to_tree(&self) -> __tf::Value {
                #write
            }
        }

        #[automatically_derived]
        impl #parameters __tf::FromInput for #ident #arguments #bounds {
            fn from_input(__input: Self) -> Self {
                __input
            }
        }
    }
}
