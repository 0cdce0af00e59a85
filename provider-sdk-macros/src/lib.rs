//! The macros of `provider-sdk`. Depend on that crate, which re-exports them.
//!
//! Each one parses its input, checks the words against each other, and expands. Rules that depend
//! on types become constant assertions in the expansion.
//!
#![doc = include_str!("../doc/resource.md")]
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

/// Makes a struct the `provider` block, which `Configure` turns into the client. The provider's
/// name is the struct's in lower case, unless `name` gives another.
///
#[doc = include_str!("../doc/provider.md")]
/// # Words
#[doc = include_str!("../doc/words/provider.md")]
#[doc = include_str!("../doc/words/fields.md")]
#[doc = include_str!("../doc/words/types.md")]
#[doc(alias("EnvDefaultFunc"))]
#[proc_macro_derive(Provider, attributes(tf))]
pub fn derive_provider(input: TokenStream) -> TokenStream {
    derive(input, Role::Provider)
}

/// Makes a struct a managed resource, whose calls are its `Lifecycle`. For `Disk`, it also defines
/// `DiskInput`, a typed path for each field, and where there are such fields, `DiskComputed` and
/// `DiskIdentity`.
///
#[doc = include_str!("../doc/resource.md")]
/// # Words
#[doc = include_str!("../doc/words/fields.md")]
#[doc = include_str!("../doc/words/computed.md")]
#[doc = include_str!("../doc/words/planned.md")]
#[doc = include_str!("../doc/words/connected.md")]
#[doc = include_str!("../doc/words/types.md")]
#[doc(alias("UseStateForUnknown", "RequiresReplace", "RequiresReplaceIf", "ForceNew"))]
#[proc_macro_derive(Resource, attributes(tf))]
pub fn derive_resource(input: TokenStream) -> TokenStream {
    derive(input, Role::Resource)
}

/// Makes a struct a data source, which its `Lookup` reads.
///
#[doc = include_str!("../doc/data-source.md")]
/// # Words
#[doc = include_str!("../doc/words/fields.md")]
#[doc = include_str!("../doc/words/computed.md")]
#[doc = include_str!("../doc/words/connected.md")]
#[doc = include_str!("../doc/words/types.md")]
#[proc_macro_derive(DataSource, attributes(tf))]
pub fn derive_data_source(input: TokenStream) -> TokenStream {
    derive(input, Role::DataSource)
}

/// Makes a struct an ephemeral resource, whose calls are its `Lease`.
///
#[doc = include_str!("../doc/ephemeral.md")]
/// # Words
#[doc = include_str!("../doc/words/fields.md")]
#[doc = include_str!("../doc/words/computed.md")]
#[doc = include_str!("../doc/words/connected.md")]
#[doc = include_str!("../doc/words/types.md")]
#[proc_macro_derive(Ephemeral, attributes(tf))]
pub fn derive_ephemeral(input: TokenStream) -> TokenStream {
    derive(input, Role::Ephemeral)
}

/// Makes a struct an action's configuration. Its `Perform` does the work.
///
#[doc = include_str!("../doc/action.md")]
/// # Words
#[doc = include_str!("../doc/words/fields.md")]
#[doc = include_str!("../doc/words/connected.md")]
#[doc = include_str!("../doc/words/types.md")]
#[proc_macro_derive(Action, attributes(tf))]
pub fn derive_action(input: TokenStream) -> TokenStream {
    derive(input, Role::Action)
}

/// Makes a struct an identity, for a resource's `#[tf(identity = Type)]`. Most resources need none,
/// and mark their own fields `identity`.
///
#[doc = include_str!("../doc/identity.md")]
/// # Words
#[doc = include_str!("../doc/words/identity.md")]
#[doc(alias("IdentitySchema"))]
#[proc_macro_derive(Identity, attributes(tf))]
pub fn derive_identity(input: TokenStream) -> TokenStream {
    derive(input, Role::Identity)
}

/// Makes a struct or an enum usable as a field. An enum of unit variants is a string; any other
/// is an object with exactly one attribute set.
///
#[doc = include_str!("../doc/object.md")]
#[doc = include_str!("../doc/enums.md")]
/// # Words
#[doc = include_str!("../doc/words/variants.md")]
#[doc = include_str!("../doc/words/fields.md")]
#[doc = include_str!("../doc/words/computed.md")]
#[doc = include_str!("../doc/words/planned.md")]
#[doc = include_str!("../doc/words/connected.md")]
#[doc = include_str!("../doc/words/provider.md")]
#[doc = include_str!("../doc/words/types.md")]
#[doc(alias("SingleNestedAttribute", "ListNestedAttribute", "ListNestedBlock"))]
#[proc_macro_derive(Object, attributes(tf))]
pub fn derive_object(input: TokenStream) -> TokenStream {
    derive(input, Role::Object)
}

/// Makes a type usable as a field: a string through `FromStr` and `Display`, or with
/// `#[tf(via = T)]` a `T` through `TryFrom<T>`, `Clone` and `Into<T>`. Its `PartialEq` says which
/// values mean the same.
///
#[doc = include_str!("../doc/custom-type.md")]
/// # Words
#[doc = include_str!("../doc/words/custom-type.md")]
#[doc(alias("StringSemanticEquals", "DiffSuppressFunc"))]
#[proc_macro_derive(CustomType, attributes(tf))]
pub fn derive_custom_type(input: TokenStream) -> TokenStream {
    derive(input, Role::CustomType)
}

/// Makes a function callable from configurations, once `Server::function` adds it by its name.
///
#[doc = include_str!("../doc/function.md")]
/// # Words
#[doc = include_str!("../doc/words/function.md")]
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
