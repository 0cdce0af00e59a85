//! A struct with named fields, under any derive.

use proc_macro2::TokenStream;
use quote::quote;

use super::convert::{read, read_struct, write_object};
use super::generated::{self, Input};
use super::paths::typed_path;
use super::{assertions, root, table, type_shape};
use crate::parse::Item;

/// The items beside the struct, and those in the anonymous const.
pub(super) fn expand(item: &Item) -> (TokenStream, TokenStream) {
    let ident = &item.ident;
    let Input { beside, hidden, ty: input, read: read_input } = generated::input(item);
    let (root_beside, root_hidden) = root::expand(item);
    let tables = table::constants(item);
    let assertions = assertions::all(item);
    let paths = item.fields.iter().map(typed_path);
    let shape = type_shape(item, &quote!(__tf::object_shape(Self::__TF_SCHEMA)));
    let read = read_struct(&quote!(Self), item.fields.iter(), read);
    let mut write = write_object(item.fields.iter(), |ident| quote!(&self.#ident));
    if item.fields.iter().any(|f| f.words.flatten.is_given() && f.words.computed.is_given()) {
        write = quote!(__tf::trimmed(Self::__TF_SCHEMA, #write));
    }
    let hidden = quote! {
        #[automatically_derived]
        impl #ident {
            #tables
            #(#paths)*
        }

        #[automatically_derived]
        impl __tf::Object for #ident {
            const SCHEMA: &'static __tf::Schema = Self::__TF_SCHEMA;
        }

        #[automatically_derived]
        impl __tf::Model for #ident {
            type Input = #input;
            type Present = Self;
            const SHAPE: &'static __tf::Shape = #shape;

            #[inline]
            fn from_value(__value: &__tf::Value) -> __tf::Result<Self> {
                #read
            }

            #[inline]
            fn input_from_value(__value: &__tf::Value) -> __tf::Result<<Self as __tf::Model>::Input> {
                #read_input
            }

            #[inline]
            fn to_tree(&self) -> __tf::Value {
                #write
            }
        }

        #hidden #root_hidden #assertions
    };
    (quote!(#beside #root_beside), hidden)
}
