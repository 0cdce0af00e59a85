//! Expressions that read and write a struct's fields.

use proc_macro2::TokenStream;
use quote::quote;

use crate::parse::Field;

/// Whether Terraform may see the field as a list where the struct has a lone value.
pub(super) fn is_at_most_one(field: &Field) -> bool {
    field.words.has("block") && field.words.count("max_items") == Some(1)
}

/// Reads `field` from `__value` with `reader`.
fn read_with(field: &Field, reader: &TokenStream) -> TokenStream {
    let Field { name, ty, .. } = field;
    if field.words.has("flatten") {
        quote!(#reader(__value)?)
    } else if is_at_most_one(field) {
        quote!(__tf::attribute_of_one(__value, #name, <#ty as __tf::Model>::SHAPE.is_object(), #reader)?)
    } else {
        quote!(__tf::attribute(__value, #name, #reader)?)
    }
}

pub(super) fn read(field: &Field) -> TokenStream {
    let ty = &field.ty;
    read_with(field, &quote!(<#ty as __tf::Model>::from_value))
}

/// The way to a field's input that reports an unsupported type no second time.
pub(super) fn gated(Field { ty, .. }: &Field) -> TokenStream {
    quote!(<__TfGate as __tf::Inputs<#ty>>)
}

pub(super) fn read_input(field: &Field) -> TokenStream {
    let gated = gated(field);
    match field.words.has("computed") {
        true => read_with(field, &quote!(#gated::READ_OMITTABLE)),
        false => read_with(field, &quote!(#gated::READ)),
    }
}

/// Builds the struct `name` from the object `__value`.
pub(super) fn read_struct<'a>(
    name: &TokenStream,
    fields: impl Iterator<Item = &'a Field>,
    read: fn(&Field) -> TokenStream,
) -> TokenStream {
    let (idents, values): (Vec<_>, Vec<_>) =
        fields.map(|field| (&field.ident, read(field))).unzip();
    quote! {
        __tf::expect_object(__value)?;
        __tf::Ok(#name { #(#idents: #values),* })
    }
}

/// Builds an object; `reference` gives a reference to each field's value.
pub(super) fn write_object<'a>(
    fields: impl Iterator<Item = &'a Field>,
    reference: impl Fn(&syn::Ident) -> TokenStream,
) -> TokenStream {
    let entry = |field: &'a Field| {
        let (ty, reference) = (&field.ty, reference(&field.ident));
        let value = quote!(<#ty as __tf::Model>::to_tree(#reference));
        let name = if field.words.has("flatten") { "" } else { &field.name };
        (name, if is_at_most_one(field) { quote!(__tf::list_of_one(#value)) } else { value })
    };
    let (names, values): (Vec<_>, Vec<_>) = fields.map(entry).unzip();
    quote!(__tf::object_value(&[#(#names),*], &mut [#(#values),*]))
}
