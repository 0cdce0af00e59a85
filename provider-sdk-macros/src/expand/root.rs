//! What makes a struct a provider, a resource or another concept.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::LitStr;

use super::identity::{self, Identity};
use crate::parse::{Item, Role};

/// The items beside the struct, and those in the anonymous const.
pub(super) fn expand(item: &Item) -> (TokenStream, TokenStream) {
    let ident = &item.ident;
    let concept = format_ident!("{}", format!("{:?}", item.role));
    let hidden = match item.role {
        Role::Resource => return resource(item),
        Role::Object => {
            let Identity { beside, hidden, .. } = identity::expand(item);
            return (beside, hidden);
        }
        Role::Identity => quote!(#[automatically_derived] impl __tf::Identity for #ident {}),
        _ => {
            let name = name_constant(item);
            quote!(#[automatically_derived] impl __tf::#concept for #ident { #name })
        }
    };
    (quote!(), hidden)
}

fn name_constant(item: &Item) -> TokenStream {
    if item.role == Role::Provider {
        let name = item.name();
        return quote!(const NAME: &'static __tf::str = #name;);
    }
    let name = type_name(item);
    quote!(const NAME: __tf::TypeName<'static> = #name;)
}

fn type_name(item: &Item) -> TokenStream {
    let name = item.name();
    if item.words.exact_name.is_given() {
        quote!(__tf::TypeName::Exact(#name))
    } else {
        quote!(__tf::TypeName::AfterProvider(#name))
    }
}

/// An `import_id` with Terraform's names in it, which is how users see it.
pub(super) fn import_id(item: &Item, text: &LitStr) -> Option<String> {
    let pattern = text.value();
    let mut renamed = pattern.split('{').next()?.to_owned();
    for (name, after) in crate::names::pattern_parts(&pattern)? {
        let field = item.position(name).filter(|_| !item.words.identity.is_given());
        renamed.extend(["{", field.map_or(name, |index| &item.fields[index].name), "}", after]);
    }
    Some(renamed)
}

fn resource(item: &Item) -> (TokenStream, TokenStream) {
    let Item { ident, words, .. } = item;
    let name = type_name(item);
    let Identity { beside, hidden, ty: of_fields } = identity::expand(item);
    let mut own_identity = quote!(__tf::None);
    let mut identity = of_fields;
    let mut conversions = quote!(<#identity as __tf::IdentityValue>);
    if let Some(ty) = words.identity.value() {
        identity = quote!(#ty);
        conversions = quote!(<#ty as __tf::Identity>);
        own_identity = quote!(__tf::Some(#conversions::PARTS));
    }
    let [version, identity_version] =
        [&words.version, &words.identity_version].map(|word| word.value().unwrap_or(&0));
    let mutable_identity = words.mutable_identity.is_given();
    let import_ids = words.import_id.values().filter_map(|text| import_id(item, text));
    let hidden = quote! {
        #hidden

        #[automatically_derived]
        impl __tf::Resource for #ident {
            type Identity = #identity;
            const RESOURCE: &'static __tf::ResourceSchema = &__tf::resource(#name, Self::__TF_SCHEMA, __tf::ResourceParts {
                version: #version,
                own_identity: #own_identity,
                identity_version: #identity_version,
                mutable_identity: #mutable_identity,
                import_ids: &[#(#import_ids),*],
            });

            #[inline]
            fn identity_from_value(__value: &__tf::Value) -> __tf::Result<#identity> {
                #conversions::read(__value)
            }

            #[inline]
            fn identity_to_tree(__identity: &#identity) -> __tf::Value {
                #conversions::write(__identity)
            }
        }
    };
    (beside, hidden)
}
