//! The struct of a model's `identity` fields.

use proc_macro2::TokenStream;
use quote::quote;

use super::convert::{read, read_struct, write_object};
use super::generated::GeneratedStruct;
use super::support;
use crate::parse::{Field, Item};

#[derive(Default)]
pub(super) struct Identity {
    pub(super) beside: TokenStream,
    pub(super) hidden: TokenStream,
    pub(super) ty: TokenStream,
}

/// `NameIdentity` has the fields that are marked here. If a flattened struct without the mark turns
/// out to have `identity` fields, a hidden struct that also has those takes its place.
pub(super) fn expand(item: &Item) -> Identity {
    let model = &item.ident;
    let mut identity = Identity { ty: quote!(()), ..Identity::default() };
    let named = GeneratedStruct::new(item, "Identity", |field| marked_type(item, field));
    let unmarked: Vec<&Field> = item.fields.iter().filter(|field| may_add_fields(field)).collect();
    if named.fields().next().is_none() && unmarked.is_empty() {
        return identity;
    }
    let doc = format!("What names one `{model}`.");
    if named.fields().next().is_some() {
        let ident = &named.ident;
        identity.ty = quote!(#ident);
        identity.beside = named.definition(item, &doc);
        identity.hidden = impls(item, &named);
    }
    if !unmarked.is_empty() {
        let whole = GeneratedStruct::new(item, "IdentityFields", |field| {
            let part = may_add_fields(field).then(|| part_of(item, field, &quote!(Unmarked)));
            part.or_else(|| marked_type(item, field))
        });
        let types = unmarked.iter().map(|field| &field.ty);
        let ident = &whole.ident;
        let otherwise = &identity.ty;
        identity.ty = quote!(<__TfAddsFields as __tf::Choose<#ident, #otherwise>>::Chosen);
        identity.hidden.extend([whole.definition(item, &doc), impls(item, &whole)]);
        identity.hidden.extend(quote! {
            type __TfAddsFields = __tf::Has<{ #(__tf::has_identity(<#types as __tf::Model>::SHAPE))|* }>;
        });
    }
    let ty = &identity.ty;
    identity.hidden.extend(quote! {
        #[automatically_derived]
        impl __tf::Identified for #model {
            type Part = #ty;
        }
    });
    identity
}

fn may_add_fields(Field { words, is_faulty, .. }: &Field) -> bool {
    let is_plain = !words.identity.is_given() && !words.computed.is_given();
    words.flatten.is_given() && is_plain && !is_faulty
}

fn marked_type(item: &Item, field: &Field) -> Option<TokenStream> {
    let Field { ty, words, .. } = field;
    if !words.identity.is_given() {
        None
    } else if words.flatten.is_given() {
        Some(part_of(item, field, &quote!(Marked)))
    } else {
        Some(quote!(#ty))
    }
}

fn part_of(item: &Item, Field { ty, .. }: &Field, kind: &TokenStream) -> TokenStream {
    let sdk = support(item);
    quote!(<#sdk::Has<{ #sdk::has_identity(<#ty as #sdk::Model>::SHAPE) }> as #sdk::PartOf<#ty>>::#kind)
}

fn impls(item: &Item, generated: &GeneratedStruct<'_>) -> TokenStream {
    let ident = &generated.ident;
    let traits = generated.common_traits(item);
    let read = read_struct(&quote!(Self), generated.fields(), |field| {
        if field.words.flatten.is_given() {
            quote!(__tf::IdentityValue::read(__value)?)
        } else {
            read(field)
        }
    });
    let (flattened, own): (Vec<_>, Vec<_>) =
        generated.fields().partition(|f| f.words.flatten.is_given());
    let mut write = write_object(own.into_iter(), |field| quote!(&self.#field));
    if !flattened.is_empty() {
        let parts = flattened.iter().map(|field| &field.ident);
        write = quote!(__tf::merge_objects(&mut [#write, #(__tf::IdentityValue::write(&self.#parts)),*]));
    }
    quote! {
        #traits

        #[automatically_derived]
        impl __tf::IdentityValue for #ident {
            #[inline]
            fn read(__value: &__tf::Value) -> __tf::Result<Self> {
                #read
            }

            #[inline]
            fn write(&self) -> __tf::Value {
                #write
            }
        }
    }
}
