//! `#[derive(Object)]` on an enum.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::convert::{read, write_object};
use super::{assertions, own_input_model, table};
use crate::parse::{Field, Item};

pub(super) fn strings(item: &Item) -> TokenStream {
    let variants: Vec<_> = item.fields.iter().map(|variant| &variant.ident).collect();
    let names: Vec<_> = item.fields.iter().map(|variant| &variant.name).collect();
    let positions = 0..variants.len() - 1;
    let last = variants.last();
    let model = own_input_model(
        item,
        &quote!(__tf::with_meaning(&__tf::Shape::STRING, &__tf::enum_meaning::<Self>(__TF_VALUES))),
        &quote! {
            __tf::Ok(match __tf::read_enum(__value, __TF_VALUES)? {
                #(#positions => Self::#variants,)*
                _ => Self::#last,
            })
        },
        &quote!(__tf::From::from(match self { #(Self::#variants => #names),* })),
    );
    quote!(const __TF_VALUES: &[&__tf::str] = &[#(#names),*]; #model)
}

pub(super) fn alternatives(item: &Item, stand_ins: &[Option<Item>]) -> TokenStream {
    let ident = &item.ident;
    let names: Vec<_> = item.fields.iter().map(|variant| &variant.name).collect();
    let mut reads = Vec::new();
    let mut writes = Vec::new();
    let mut definitions = Vec::new();
    for (index, (field @ Field { ident: variant, ty, .. }, stand_in)) in
        item.fields.iter().zip(stand_ins).enumerate()
    {
        let payload = read(field);
        let Some(stand_in @ Item { ident: name, vis, fields, .. }) = stand_in else {
            reads.push(quote!(#index => __tf::Ok(Self::#variant(#payload))));
            writes.push(quote!(Self::#variant(__payload) => (#index, <#ty as __tf::Model>::to_tree(__payload))));
            continue;
        };
        let (idents, types): (Vec<_>, Vec<_>) = fields.iter().map(|f| (&f.ident, &f.ty)).unzip();
        let binding = |ident: &syn::Ident| format_ident!("__{}", ident.unraw());
        let bindings = idents.iter().map(|ident| binding(ident));
        let object =
            write_object(fields.iter(), |ident| quote::ToTokens::into_token_stream(binding(ident)));
        reads.push(quote!(#index => {
            let __payload: #name = #payload;
            __tf::Ok(Self::#variant { #(#idents: __payload.#idents),* })
        }));
        writes.push(quote!(Self::#variant { #(#idents: #bindings),* } => (#index, #object)));
        let derived = super::item(stand_in);
        definitions.push(quote!(#vis struct #name { #(#idents: #types),* } #derived));
    }
    let model = own_input_model(
        item,
        &quote!(__tf::object_shape(Self::__TF_SCHEMA)),
        &quote! {
            match __tf::chosen_variant(__value, &[#(#names),*])? {
                #(#reads,)*
                _ => ::core::unreachable!(),
            }
        },
        &quote! {
            #[allow(unreachable_patterns)]
            let (__index, __payload) = match self {
                #(#writes,)*
                // A variant that was reported as faulty.
                _ => ::core::unreachable!(),
            };
            __tf::variant_value(&[#(#names),*], __index, __payload)
        },
    );
    let tables = table::constants(item);
    let assertions = assertions::all(item);
    quote!(#(#definitions)* #[automatically_derived] impl #ident { #tables } #model #assertions)
}
