//! The typed path of each field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;
use syn::ext::IdentExt;

use super::convert::is_at_most_one;
use crate::parse::Field;

pub(super) fn constant_name(field: &Field) -> Ident {
    format_ident!("{}", field.ident.unraw().to_string().to_uppercase())
}

pub(super) fn typed_path(field: &Field) -> TokenStream {
    let Field { vis, ty, name, .. } = field;
    let constant = constant_name(field);
    let doc = format!("The path of `{name}`.");
    let path = if field.words.flatten.is_given() {
        quote!(__tf::flattened_attr())
    } else if is_at_most_one(field) {
        quote!(__tf::attr_of_one(#name, <#ty as __tf::Model>::SHAPE.is_object()))
    } else {
        quote!(__tf::attr(#name))
    };
    quote!(#[doc = #doc] #vis const #constant: __tf::Attr<Self, #ty> = #path;)
}
