//! `#[function]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{ReturnType, Signature};

use super::assertions::{self, assertion};
use super::{convert, in_anonymous_const, paths, table};
use crate::parse::Item;

/// A struct with braces shares the function's name without a clash, so `Server::function` can
/// take it while the function stays callable.
pub(crate) fn function(item: &Item, signature: &Signature) -> TokenStream {
    let ident = &item.ident;
    let vis = &item.vis;
    let name = item.name();
    let ReturnType::Type(_, output) = &signature.output else { return quote!() };
    let result = quote!(<#output as __tf::FunctionResult>);
    let arguments = item.fields.iter().map(convert::read);
    let paths = item.fields.iter().map(paths::typed_path);
    let wait = signature.asyncness.map(|_| quote!(.await));
    let tables = table::constants(item);
    let assertions = assertions::all(item);
    let result_assertion = assertion(output.span(), &quote!(__tf::result_problem(#result::SHAPE)));
    let hidden = quote! {
        #[automatically_derived]
        #[allow(dead_code)]
        impl #ident {
            #tables
            #(#paths)*
        }

        #[automatically_derived]
        impl __tf::Function for #ident {
            const SIGNATURE: &'static __tf::Signature =
                &__tf::Signature { name: #name, parameters: Self::__TF_SCHEMA, result: #result::SHAPE };

            async fn call(__arguments: __tf::Value) -> __tf::Result<__tf::Value> {
                let __value = &__arguments;
                #result::into_value(#ident(#(#arguments),*) #wait)
            }
        }

        #assertions #result_assertion
    };
    let hidden = in_anonymous_const(item, &hidden);
    quote! {
        #[doc(hidden)]
        #[allow(non_camel_case_types, missing_debug_implementations, dead_code)]
        #vis struct #ident {}
        #hidden
    }
}
