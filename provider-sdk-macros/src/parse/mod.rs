//! From syntax to a small model of the annotated item.

mod arguments;
mod attributes;
mod docs;
mod families;
mod mapping;
mod vocabulary;
mod word;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Fields, FnArg, Generics, Ident, ItemFn, Pat, Type, Visibility,
};

use self::attributes::WordReader;
pub(crate) use self::mapping::{Mapping, Setting};
use self::vocabulary::{Entry, ON_FIELD, ON_TYPE, ON_VARIANT};
pub(crate) use self::vocabulary::{FieldWords, TypeWords, is_field_word};
pub(crate) use self::word::{AnyWord, Use, Word, in_written_order};
use crate::errors::Errors;
use crate::names;

/// Which macro an item has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    Action,
    Identity,
    Object,
    CustomType,
    Function,
}

impl Role {
    pub(crate) fn macro_name(self) -> String {
        if self == Self::Function { "`#[function]`".into() } else { format!("`{self:?}`") }
    }
}

#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) role: Role,
    pub(crate) ident: Ident,
    pub(crate) vis: Visibility,
    pub(crate) generics: Generics,
    pub(crate) description: String,
    pub(crate) words: TypeWords,
    pub(crate) body: Body,
    /// Its fields, its parameters, or one for each variant.
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone)]
pub(crate) enum Body {
    Struct,
    /// An enum of unit variants.
    Strings,
    /// Any other enum. A variant without a single type has a struct that stands in for it.
    Alternatives(Vec<Option<Item>>),
    Custom,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) vis: Visibility,
    pub(crate) ty: Type,
    /// What Terraform calls it.
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) words: FieldWords,
    /// Whether it has had an error, so that further checks would only repeat that.
    pub(crate) is_faulty: bool,
}

impl Field {
    fn new(
        ident: &Ident,
        vis: &Visibility,
        ty: Type,
        attributes: &[Attribute],
        entries: &'static [Entry<FieldWords>],
        role: Role,
        errors: &Errors,
    ) -> Self {
        let before = errors.count();
        let words = WordReader::new(entries, role, errors).read_attributes(attributes);
        Self {
            ident: ident.clone(),
            vis: vis.clone(),
            ty,
            name: (words.exact_name.value().or(words.rename.value()))
                .map_or_else(|| ident.unraw().to_string(), |name| name.value()),
            description: docs::description(attributes, words.verbatim.is_given()),
            words,
            is_faulty: errors.count() > before,
        }
    }
}

fn named_fields(fields: &Fields, role: Role, errors: &Errors) -> Vec<Field> {
    let field = |f: &syn::Field| {
        Some(Field::new(f.ident.as_ref()?, &f.vis, f.ty.clone(), &f.attrs, ON_FIELD, role, errors))
    };
    fields.iter().filter_map(field).collect()
}

impl Item {
    pub(crate) fn has_flattened(&self) -> bool {
        self.fields.iter().any(|field| field.words.flatten.is_given())
    }

    pub(crate) fn from_derive(input: &DeriveInput, role: Role, errors: &Errors) -> Option<Self> {
        let words = WordReader::new(ON_TYPE, role, errors).read_attributes(&input.attrs);
        let mut item = Self {
            role,
            ident: input.ident.clone(),
            vis: input.vis.clone(),
            generics: input.generics.clone(),
            description: docs::description(&input.attrs, words.verbatim.is_given()),
            words,
            body: Body::Struct,
            fields: Vec::new(),
        };
        let problem = match &input.data {
            _ if role == Role::CustomType => return Some(Self { body: Body::Custom, ..item }),
            _ if !input.generics.params.is_empty() => {
                errors.add(input.generics.span(), "a schema is fixed, so its type cannot be generic or borrow: use concrete, owned types");
                return None;
            }
            Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
                item.fields = named_fields(&data.fields, role, errors);
                return Some(item);
            }
            Data::Enum(data) if role == Role::Object && !data.variants.is_empty() => {
                item.parse_variants(data, errors);
                return Some(item);
            }
            Data::Struct(_) => "attributes need names: give the struct named fields, or use `#[derive(CustomType)]` for a wrapper of one value".into(),
            Data::Enum(_) if role == Role::Object => "an enum without variants has no values: add one".into(),
            _ => format!("{} needs a struct with named fields", role.macro_name()),
        };
        errors.add(input.ident.span(), problem);
        None
    }

    fn parse_variants(&mut self, data: &syn::DataEnum, errors: &Errors) {
        let case = self.words.rename_all.value().map(|case| case.value()).unwrap_or_default();
        let mut stand_ins = Vec::new();
        for (index, variant) in data.variants.iter().enumerate() {
            let ident = quote::format_ident!("__TfVariant{index}");
            let mut ty = syn::parse_quote!(#ident);
            let mut stand_in = None;
            match &variant.fields {
                Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                    ty = fields.unnamed[0].ty.clone()
                }
                Fields::Unnamed(fields) => {
                    errors.add(fields.span(), "a variant holds one value or named fields: name these, or make them one tuple");
                    continue;
                }
                fields => {
                    let words = TypeWords {
                        crate_: self.words.crate_.clone(),
                        api: self.words.api.for_variant_fields(),
                        ..TypeWords::default()
                    };
                    let description = String::new();
                    let fields = named_fields(fields, Role::Object, errors);
                    stand_in = Some(Self { ident, words, description, fields, ..self.clone() });
                }
            }
            let mut field = Field::new(
                &variant.ident,
                &self.vis,
                ty,
                &variant.attrs,
                ON_VARIANT,
                self.role,
                errors,
            );
            if !field.words.rename.is_given() {
                field.name = names::in_case(&field.name, &case);
            }
            self.fields.push(field);
            stand_ins.push(stand_in);
        }
        let are_units = data.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit));
        self.body = if are_units { Body::Strings } else { Body::Alternatives(stand_ins) };
    }

    /// Also takes the words and doc comments off the parameters, where Rust allows neither.
    pub(crate) fn from_function(
        tokens: TokenStream,
        function: &mut ItemFn,
        errors: &Errors,
    ) -> Option<Self> {
        let role = Role::Function;
        let words = WordReader::new(ON_TYPE, role, errors).read_tokens(tokens);
        let mut is_callable = function.sig.generics.params.is_empty();
        if !is_callable {
            errors.add(function.sig.generics.span(), "a function's signature is fixed, so it cannot be generic: use `Dynamic` for a value of any type");
        }
        let mut fields = Vec::new();
        for input in &mut function.sig.inputs {
            let span = input.span();
            let FnArg::Typed(parameter) = input else {
                errors.add(span, "a provider function takes no `self`: make it a free function");
                return None;
            };
            let (ours, others) = (std::mem::take(&mut parameter.attrs).into_iter())
                .partition::<Vec<_>, _>(|a| a.path().is_ident("tf") || a.path().is_ident("doc"));
            parameter.attrs = others;
            match (&*parameter.pat, &*parameter.ty) {
                (_, Type::Reference(ty)) => errors.add(ty.span(), "a parameter must own its value: use `String` for `&str`, and `Vec<T>` for `&[T]`"),
                (Pat::Ident(name), ty) => {
                    fields.push(Field::new(&name.ident, &Visibility::Inherited, ty.clone(), &ours, ON_FIELD, role, errors));
                    continue;
                }
                (pattern, _) => errors.add(pattern.span(), "Terraform shows a parameter's name: write a plain name here"),
            }
            is_callable = false;
        }
        if matches!(function.sig.output, syn::ReturnType::Default) {
            errors.add(
                function.sig.ident.span(),
                "a provider function must return a value: add a return type",
            );
            return None;
        }
        is_callable.then(|| Self {
            role,
            ident: function.sig.ident.clone(),
            vis: function.vis.clone(),
            generics: Generics::default(),
            description: docs::description(&function.attrs, words.verbatim.is_given()),
            words,
            body: Body::Struct,
            fields,
        })
    }

    /// What Terraform calls it, without the provider's name unless it has `exact_name`.
    pub(crate) fn name(&self) -> String {
        if let Some(exact) = self.words.exact_name.value() {
            return exact.value();
        }
        let own = self.ident.unraw().to_string();
        match self.words.name.value() {
            Some(name) => name.value(),
            None if self.role == Role::Provider => own.to_lowercase(),
            None => names::snake_case(&own),
        }
    }

    /// The field that a word names: by its Rust name, or else by its Terraform name.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        let by_ident = self.fields.iter().position(|field| field.ident.unraw() == name);
        by_ident.or_else(|| self.fields.iter().position(|field| field.name == name))
    }
}
