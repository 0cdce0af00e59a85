//! Expressions that read and write a struct's fields.

use proc_macro2::TokenStream;
use quote::quote;

use crate::parse::Field;

/// Whether Terraform may see the field as a list where the struct has a single value.
pub(super) fn is_at_most_one(field: &Field) -> bool {
    field.words.block.is_given() && field.words.max_items.value() == Some(&1)
}

/// Reads `field` from `__value` with `reader`. `null_is_zero` lets a type without a null read one.
fn read_with(field: &Field, reader: &TokenStream, null_is_zero: bool) -> TokenStream {
    let Field { name, ty, .. } = field;
    if field.words.flatten.is_given() {
        quote!(#reader(__value)?)
    } else if is_at_most_one(field) {
        quote!(__tf::attribute_of_one(__value, #name, <#ty as __tf::Model>::SHAPE.is_object(), #reader)?)
    } else if null_is_zero {
        quote!(__tf::attribute_or_zero(__value, #name, <#ty as __tf::Model>::SHAPE, #reader)?)
    } else {
        quote!(__tf::attribute(__value, #name, #reader)?)
    }
}

pub(super) fn read(field: &Field) -> TokenStream {
    let ty = &field.ty;
    let null_is_zero = field.words.is_null_when_empty() || field.words.unreturned.is_given();
    read_with(field, &quote!(<#ty as __tf::Model>::from_value), null_is_zero)
}

/// The impl that has the types and readers of a field's input. Going through it keeps the compiler
/// from reporting an unsupported type a second time.
pub(super) fn input_items(Field { ty, .. }: &Field) -> TokenStream {
    quote!(<__TfTypeCheck as __tf::Inputs<#ty>>)
}

pub(super) fn read_input(field: &Field) -> TokenStream {
    let input = input_items(field);
    let reader =
        if field.words.computed.is_given() { quote!(READ_OMITTABLE) } else { quote!(READ) };
    read_with(field, &quote!(#input::#reader), field.words.is_null_when_empty())
}

/// Builds the struct `name` from the object `__value`.
pub(super) fn read_struct<'a>(
    name: &TokenStream,
    fields: impl Iterator<Item = &'a Field>,
    read: fn(&Field) -> TokenStream,
) -> TokenStream {
    let (idents, values): (Vec<_>, Vec<_>) = fields.map(|f| (&f.ident, read(f))).unzip();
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
    let value = |field: &&Field| {
        let ty = &field.ty;
        let reference = reference(&field.ident);
        let value = quote!(<#ty as __tf::Model>::to_tree(#reference));
        if is_at_most_one(field) { quote!(__tf::list_of_one(#value)) } else { value }
    };
    let (flattened, attributes): (Vec<_>, Vec<_>) =
        fields.partition(|field| field.words.flatten.is_given());
    let names = attributes.iter().map(|field| &field.name);
    let values = attributes.iter().map(value);
    let object = quote!(__tf::object_value(&[#(#names),*], &mut [#(#values),*]));
    if flattened.is_empty() {
        return object;
    }
    let flattened = flattened.iter().map(value);
    quote!(__tf::merge_objects(&mut [#(#flattened,)* #object]))
}
