//! The macros of `provider-sdk`. Depend on that crate, which re-exports them.
//!
//! Each one parses its input, checks the words against each other, and expands. Rules that depend
//! on types become constant assertions in the expansion.

#![warn(missing_docs)]

mod check;
mod errors;
mod expand;
mod names;
mod parse;

use proc_macro::TokenStream;
use syn::parse_macro_input;

use crate::errors::Errors;
use crate::parse::{Item, Role};

fn derive(input: TokenStream, role: Role) -> TokenStream {
    let input = parse_macro_input!(input as syn::DeriveInput);
    let errors = Errors::default();
    // Even a faulty item is expanded, so that its users do not each report it again.
    let output = Item::from_derive(&input, role, &errors).map(|mut item| {
        check::item(&mut item, &errors);
        expand::item(&item)
    });
    errors.with(output).into()
}

/// Makes a struct a provider's configuration. It needs `#[tf(name = "...")]`, unless the struct's
/// name in lower case is the provider's.
#[proc_macro_derive(Provider, attributes(tf))]
pub fn derive_provider(input: TokenStream) -> TokenStream {
    derive(input, Role::Provider)
}

/// Makes a struct a managed resource. For `File`, it also defines `FileInput`, and where there
/// are such fields, `FileComputed` and `FileIdentity`.
///
/// A field is required, unless it is an `Option` or a word in `#[tf(...)]` says otherwise. These
/// are the common words; the manual's page "Words" has all.
///
/// | On a field | Meaning |
/// |---|---|
/// | `computed`; `optional, computed` | the server sets it: always, or if the user does not |
/// | `optional` | null means the same as `""`, `0`, `false` or empty |
/// | `default = value`, `default_with = f`, `default_from = f` | an omitted value is fixed, follows other fields, or follows the provider's client |
/// | `identity` | part of what names the object, for `read` and for import |
/// | `replace`, `replace_if = f`, `create_only` | a change replaces the object, may do so, or is only stored |
/// | `stable`, `depends_on(a, b)` | a computed value outlasts an update: always, or unless those change |
/// | `unreturned`, `unordered`, `extendable` | the API never returns it, reorders it, or adds elements |
/// | `sensitive`, `deprecated`, `rename = "..."` | how Terraform shows it |
/// | `block`, `flatten` | how a nested struct appears |
/// | `validate(..)`, `each(..)`, `conflicts_with(..)`, `requires(..)` | what the user may write |
/// | `plan = f` | a plan hook |
///
/// | On the struct | Meaning |
/// |---|---|
/// | `name = "..."`, `version = N` | the type's name after the provider's, and its schema's version |
/// | `import_id = "{a}/{b}"` | a form of the import ID |
/// | `timeouts(create = "20m", delete)` | a `timeouts` block |
/// | `fields(optional, computed)` | words for all its fields |
#[proc_macro_derive(Resource, attributes(tf))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive(input, Role::Resource)
}

/// Makes a struct a data source.
#[proc_macro_derive(DataSource, attributes(tf))]
pub fn derive_data_source(input: TokenStream) -> TokenStream {
    derive(input, Role::DataSource)
}

/// Makes a struct an ephemeral resource.
#[proc_macro_derive(Ephemeral, attributes(tf))]
pub fn derive_ephemeral(input: TokenStream) -> TokenStream {
    derive(input, Role::Ephemeral)
}

/// Makes a struct an action's configuration.
#[proc_macro_derive(Action, attributes(tf))]
pub fn derive_action(input: TokenStream) -> TokenStream {
    derive(input, Role::Action)
}

/// Makes a struct an identity, for a resource's `#[tf(identity = Type)]`.
#[proc_macro_derive(Identity, attributes(tf))]
pub fn derive_identity(input: TokenStream) -> TokenStream {
    derive(input, Role::Identity)
}

/// Makes a struct or an enum usable as a field. An enum of unit variants is a string; any other
/// is an object with exactly one attribute set.
#[proc_macro_derive(Object, attributes(tf))]
pub fn derive_object(input: TokenStream) -> TokenStream {
    derive(input, Role::Object)
}

/// Makes a type usable as a field: a string through `FromStr` and `Display`, or with
/// `#[tf(via = T)]` a `T` through `TryFrom<T>`, `Clone` and `Into<T>`. Its `PartialEq` says which
/// values mean the same.
#[proc_macro_derive(CustomType, attributes(tf))]
pub fn derive_custom_type(input: TokenStream) -> TokenStream {
    derive(input, Role::CustomType)
}

/// Makes a function callable from configurations, once `Server::function` adds it by its name.
#[proc_macro_attribute]
pub fn function(words: TokenStream, input: TokenStream) -> TokenStream {
    let mut function = parse_macro_input!(input as syn::ItemFn);
    let errors = Errors::default();
    let output = Item::from_function(words.into(), &mut function, &errors).map(|mut item| {
        check::item(&mut item, &errors);
        expand::function(&item, &function.sig)
    });
    errors.with(Some(quote::quote!(#function #output))).into()
}
