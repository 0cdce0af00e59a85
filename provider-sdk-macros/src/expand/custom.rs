//! `#[derive(CustomType)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{at, own_input_model};
use crate::parse::Item;

pub(super) fn expand(item: &Item) -> TokenStream {
    let span = at(item.ident.span());
    let meaning = quote_spanned!(span=> &__tf::custom_meaning::<Self>());
    let Some(repr) = item.words.via.value() else {
        let shape = quote!(__tf::with_meaning(&__tf::Shape::STRING, #meaning));
        let read = quote_spanned!(span=> __tf::parse_text::<Self>(__value));
        return own_input_model(
            item,
            &shape,
            &read,
            &quote_spanned!(span=> __tf::display_text::<Self>(self)),
        );
    };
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
    quote!(#impls #assertion)
}
