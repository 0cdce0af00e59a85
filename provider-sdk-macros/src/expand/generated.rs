//! The structs beside a model: its input, its computed values and its identity.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Ident;
use syn::ext::IdentExt;

use super::convert::{read_input, read_struct};
use super::support;
use crate::parse::{Field, Item, Role};

pub(super) struct Input {
    pub(super) beside: TokenStream,
    pub(super) hidden: TokenStream,
    /// `Model::Input`.
    pub(super) ty: TokenStream,
    /// The body of `Model::input_from_value`.
    pub(super) read: TokenStream,
}

/// A struct with some of a model's fields, each with its position there and its type here.
pub(super) struct GeneratedStruct<'a> {
    pub(super) ident: Ident,
    fields: Vec<(usize, &'a Field, TokenStream)>,
    /// Whether it gets [`Self::common_traits`], so that `derive(Clone, Debug)` must pass it by.
    has_common_traits: bool,
}

impl<'a> GeneratedStruct<'a> {
    pub(super) fn new(
        item: &'a Item,
        suffix: &str,
        ty: impl Fn(&Field) -> Option<TokenStream>,
    ) -> Self {
        let fields =
            item.fields.iter().enumerate().filter_map(|(at, field)| Some((at, field, ty(field)?)));
        Self {
            ident: format_ident!("{}{suffix}", item.ident.unraw()),
            fields: fields.collect(),
            has_common_traits: true,
        }
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &'a Field> {
        self.fields.iter().map(|(_, field, _)| *field)
    }

    pub(super) fn definition(&self, item: &Item, doc: &str) -> TokenStream {
        let vis = &item.vis;
        let ident = &self.ident;
        let fields = self.fields.iter().map(|(_, Field { ident, vis, name, words, .. }, ty)| {
            let doc = format!("The value of `{name}`.");
            let attributes = words.attr.values().flatten();
            quote!(#[doc = #doc] #(#[#attributes])* #vis #ident: #ty)
        });
        let is_common = |derive: &&syn::Path| {
            let name = derive.segments.last().map(|last| &last.ident);
            self.has_common_traits && name.is_some_and(|name| name == "Clone" || name == "Debug")
        };
        let derives = item.words.derive.values().flatten().filter(|derive| !is_common(derive));
        let attributes = item.words.attr.values().flatten();
        quote! {
            #[doc = #doc] #[allow(dead_code)] #(#[derive(#derives)])* #(#[#attributes])*
            #vis struct #ident { #(#fields),* }
        }
    }

    /// `Clone` and `Debug`, where the fields have them. Rust refuses a bound that is plainly
    /// false, but not once it names a lifetime.
    pub(super) fn common_traits(&self, item: &Item) -> TokenStream {
        let model = &item.ident;
        let ident = &self.ident;
        let name = self.ident.to_string();
        let positions = self.fields.iter().map(|(position, ..)| position);
        let types = distinct(self.fields.iter().map(|(.., ty)| ty));
        let idents: Vec<_> = self.fields().map(|field| &field.ident).collect();
        let names = idents.iter().map(|ident| ident.unraw().to_string());
        quote! {
            #[automatically_derived]
            impl __tf::Clone for #ident where #(for<'__a> #types: __tf::Clone),* {
                #[inline]
                fn clone(&self) -> Self {
                    Self { #(#idents: __tf::Clone::clone(&self.#idents)),* }
                }
            }

            #[automatically_derived]
            impl __tf::fmt::Debug for #ident where #(for<'__a> #types: __tf::fmt::Debug),* {
                #[inline]
                fn fmt(&self, __f: &mut __tf::fmt::Formatter<'_>) -> __tf::fmt::Result {
                    __tf::debug_fields(__f, #name, #model::__TF_FIELDS, &[#((#positions, #names, &self.#idents)),*])
                }
            }
        }
    }
}

fn distinct<T: ToTokens>(types: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    types.filter(|ty| seen.insert(ty.to_token_stream().to_string())).collect()
}

pub(super) fn input(item: &Item) -> Input {
    let model = &item.ident;
    let vis = &item.vis;
    let support = support(item);
    let mut generated = GeneratedStruct::new(item, "Input", |Field { ty, words, .. }| {
        let alias = if words.computed.is_given() { quote!(OmittableOf) } else { quote!(InputOf) };
        (!words.is_computed_only()).then(|| quote!(#support::#alias<#model, #ty>))
    });
    let checked_types = distinct(generated.fields().map(|field| &field.ty));
    let type_check = quote! {
        type __TfTypeCheck = __tf::TypeCheck<{ #(<#checked_types as __tf::Model>::IS_MODEL &)* true }>;

        #[automatically_derived]
        impl __tf::TypeChecked for #model {
            type Check = __TfTypeCheck;
        }
    };
    let mut computed = GeneratedStruct::new(item, "Computed", |field @ Field { ty, .. }| {
        field.words.computed.is_given().then(|| quote!(#ty))
    });
    computed.has_common_traits = false;
    let public_name = generated.ident.clone();
    let doc = format!("What the user sets of a `{model}`.");
    if computed.fields.is_empty() {
        generated.ident = format_ident!("{public_name}Fields");
    }
    let ident = &generated.ident;
    let definition = generated.definition(item, &doc);
    let traits = generated.common_traits(item);
    let read = read_struct(&quote!(#ident), generated.fields(), read_input);
    let (given, types): (Vec<_>, Vec<_>) = item
        .fields
        .iter()
        .filter(|f| !f.words.computed.is_given())
        .map(|f| (&f.ident, &f.ty))
        .unzip();
    let bounds = quote!(where #(for<'__a> #types: __tf::FromInput),*);
    let given = quote!(#(#given: __tf::FromInput::from_input(__input.#given),)*);

    if !computed.fields.is_empty() {
        let computed_definition =
            computed.definition(item, &format!("What the server decides of a `{model}`."));
        let computed_ident = &computed.ident;
        let decided = computed.fields().map(|field| &field.ident);
        let hidden = quote! {
            #type_check
            #traits

            #[automatically_derived]
            impl #ident {
                /// Adds what the server decided.
                #[inline]
                #[must_use]
                #vis fn with(self, computed: #computed_ident) -> #model #bounds {
                    let __input = self;
                    #model { #given #(#decided: computed.#decided,)* }
                }
            }
        };
        return Input {
            beside: quote!(#definition #computed_definition),
            hidden,
            ty: quote!(#ident),
            read,
        };
    }

    // Only the fields' types can tell whether the struct is its own input.
    let pick = quote!(<__TfChoice as __tf::Pick<#model, #ident>>);
    let hidden = quote! {
        type __TfChoice = __tf::Either<{ #model::__TF_SCHEMA.is_own_input() }>;
        #type_check
        #definition
        #traits

        #[automatically_derived]
        impl __tf::From<#ident> for #model #bounds {
            #[inline]
            fn from(__input: #ident) -> Self {
                Self { #given }
            }
        }

        #[automatically_derived]
        impl __tf::FromInput for #model #bounds {
            #[inline]
            fn from_input(__input: <Self as __tf::Model>::Input) -> Self {
                #pick::complete(__input, <Self as __tf::From<#ident>>::from)
            }
        }
    };
    let beside = (item.role != Role::Identity).then(|| {
        quote!(#[doc = #doc] #[allow(dead_code)] #vis type #public_name = <#model as #support::Model>::Input;)
    });
    Input {
        beside: quote!(#beside),
        hidden,
        ty: quote!(#pick::Input),
        read: quote!(#pick::read(__value, |__value| { #read })),
    }
}
