//! The tables of the `api` words.

use proc_macro2::TokenStream;
use quote::quote;

use super::assertions::assertion;
use crate::parse::{Body, Field, Item, Setting};

/// The field's entry in its `Extras`, unless the API has it under its own name.
pub(super) fn of_field(item: &Item, field: &Field) -> Option<TokenStream> {
    let places = [Setting::Write, Setting::Read].map(|direction| item.api_place(field, direction));
    let usual = if field.words.flatten.is_given() { "" } else { &field.name };
    let is_string = field.words.api.has(Setting::AsString);
    let sending = sending(item, field);
    if !is_string && sending.is_none() && places.iter().all(|place| place.as_deref() == Some(usual))
    {
        return None;
    }
    let [write, read] = places.map(|place| match place {
        Some(place) => quote!(__tf::Place::At(#place)),
        None => quote!(__tf::Place::Nowhere),
    });
    let sending = sending.unwrap_or_else(|| quote!(Changes));
    Some(quote!(mapping: &__tf::FieldMapping {
        write: #write,
        read: #read,
        is_string: #is_string,
        sending: __tf::Sending::#sending,
    }))
}

fn sending(item: &Item, field: &Field) -> Option<TokenStream> {
    let api = &field.words.api;
    if api.has(Setting::Whole) {
        Some(quote!(Whole))
    } else if api.has(Setting::Always) {
        Some(quote!(Always))
    } else {
        let sibling = &item.fields[item.position(&api.text(Setting::ChangesWith)?)?].name;
        Some(quote!(With(#sibling)))
    }
}

/// `shape` with the type's mapping, if it needs one.
pub(super) fn of_type(item: &Item, shape: &TokenStream) -> TokenStream {
    let api = &item.words.api;
    let text = |setting| api.text(setting).unwrap_or_default();
    let form = match item.body {
        Body::Alternatives(_) if api.has(Setting::Untagged) => {
            quote!(Union(__tf::Tagging::Untagged))
        }
        Body::Alternatives(_) if api.has(Setting::Tag) => {
            let [tag, content] = [Setting::Tag, Setting::Content].map(text);
            quote!(Union(__tf::Tagging::Tagged { tag: #tag, content: #content }))
        }
        Body::Alternatives(_) => quote!(Union(__tf::Tagging::External)),
        Body::Strings if item.fields.iter().any(|variant| of_field(item, variant).is_some()) => {
            let ours = item.fields.iter().map(|variant| &variant.name);
            let [sent, read] = [Setting::Write, Setting::Read].map(|direction| {
                let name = move |variant| item.api_place(variant, direction).unwrap_or_default();
                item.fields.iter().map(name)
            });
            quote!(Renamed(&[#([#ours, #sent, #read]),*]))
        }
        _ if api.has(Setting::Envelope) || api.has(Setting::BodyEnvelope) => quote!(Plain),
        _ => return shape.clone(),
    };
    let [envelope, body_envelope] = [Setting::Envelope, Setting::BodyEnvelope].map(text);
    quote!(__tf::with_mapping(&#shape, &__tf::TypeMapping {
        envelope: #envelope,
        body_envelope: #body_envelope,
        form: __tf::Form::#form,
    }))
}

/// Asserts that the field at `index` has members, if they are to lie among other keys.
pub(super) fn members_assertion(item: &Item, index: usize) -> Option<TokenStream> {
    let field = &item.fields[index];
    let api = &item.words.api;
    let problem = if field.words.api.has(Setting::Flatten) {
        "only a struct or an enum with data has members to spread out: remove `api(flatten)`"
    } else if matches!(item.body, Body::Alternatives(_))
        && api.has(Setting::Tag)
        && !api.has(Setting::Content)
    {
        "the tag lies among a variant's members, and this one has none: give it named fields, or add `content = \"...\"` to the enum's `api`"
    } else {
        return None;
    };
    let ident = &item.ident;
    let has_members = quote!(__tf::has_members(&#ident::__TF_FIELDS[#index]));
    let problem = quote!((if #has_members { __tf::None } else { __tf::Some(#problem) }));
    Some(assertion(field.ident.span(), &problem))
}
