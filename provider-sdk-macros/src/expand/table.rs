//! The constant tables of a schema.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Ident, Lit, LitStr};

use super::convert::{input_items, is_at_most_one};
use super::{at, identity_is_fixed, paths};
use crate::parse::{Body, Field, Item, Role, Use, Word, in_written_order};

/// `__TF_FIELDS`, the fields as declared, and `__TF_SCHEMA`. They are associated constants, so that
/// an author's expressions can say `Self`.
pub(super) fn constants(item: &Item) -> TokenStream {
    let ident = &item.ident;
    let fields = item.fields.iter().map(|field| entry(item, field)).chain(timeouts(item));
    let mut parts = parts(item);
    let mut flat = quote!(Self::__TF_FIELDS);
    if item.has_flattened() {
        parts.push(quote!(unflattened: #flat));
        let is_fixed = identity_is_fixed(item);
        flat = quote!(&__tf::flatten::<{ __tf::flat_len(#ident::__TF_FIELDS) }>(#flat, #is_fixed));
    }
    quote! {
        const __TF_FIELDS: &'static [__tf::Field] = &[#(#fields),*];
        const __TF_SCHEMA: &'static __tf::Schema = &__tf::schema(#flat, __tf::Parts { #(#parts,)* ..__tf::Parts::NONE });
    }
}

fn parts(item: &Item) -> Vec<TokenStream> {
    let description = &item.description;
    let mut parts = vec![quote!(description: #description)];
    parts.extend(deprecation(&item.words.deprecated));
    parts.extend(is_plain(&item.words.docs).map(|plain| quote!(is_plain: #plain)));
    parts.extend(item.words.summary.value().map(|text| quote!(summary: __tf::Some(#text))));
    parts.extend(item.words.version.value().map(|version| quote!(version: #version)));
    let mut groups = rules(item, item.words.groups(), &quote!(__tf::Group));
    if let Body::Alternatives(_) = item.body {
        let names = item.fields.iter().map(|field| &field.name);
        groups.push(quote!((__tf::Group::ExactlyOne, &[#(#names),*])));
    }
    parts.extend(list("groups", &groups));
    let validators = item.words.validate.values().flatten();
    let checks: Vec<_> =
        validators.map(|v| check(v, &[], &quote!(visit_config::<Self, _>))).collect();
    parts.extend(list("checks", &checks));
    let defaults = item.words.timeout_entries().iter().filter_map(|(operation, default)| {
        let operation = operation.to_string();
        let default = default.as_ref()?;
        Some(quote!((#operation, #default)))
    });
    parts.extend(list("default_timeouts", &defaults.collect::<Vec<_>>()));
    parts
}

/// Whether `docs` calls the description plain text, if it is given.
fn is_plain(docs: &Word<LitStr>) -> Option<bool> {
    Some(docs.value()?.value() == "plain")
}

/// `name: &[items]`, unless there are none.
fn list(name: &str, items: &[impl ToTokens]) -> Option<TokenStream> {
    let name = Ident::new(name, Span::call_site());
    (!items.is_empty()).then(|| quote!(#name: &[#(#items),*]))
}

fn deprecation(deprecated: &Word<Option<LitStr>>) -> Option<TokenStream> {
    let advice = deprecated.value()?.as_ref().map(LitStr::value);
    let advice = advice.unwrap_or_else(|| "A later version of the provider may remove it.".into());
    Some(quote!(deprecated: __tf::Some(#advice)))
}

/// The Terraform names of these fields. One of a flattened struct is written by that name already.
fn names(item: &Item, fields: &[Ident]) -> Vec<String> {
    let name = |ident: &Ident| {
        let written = ident.unraw().to_string();
        match item.position(&written) {
            Some(index) => Some(item.fields[index].name.clone()),
            None => item.has_flattened().then_some(written),
        }
    };
    fields.iter().filter_map(name).collect()
}

/// `depends_on`, where a flattened struct stands for all its fields.
fn dependencies(item: &Item, causes: &[Ident]) -> Option<TokenStream> {
    if !item.has_flattened() {
        return list("depends_on", &names(item, causes));
    }
    let fields = causes.iter().zip(names(item, causes)).map(|(cause, name)| {
        match item.fields.iter().find(|field| field.ident == *cause) {
            Some(Field { ty, words, .. }) if words.flatten.is_given() => {
                quote!(__tf::named(#name, __tf::Some(<#ty as __tf::Model>::SHAPE)))
            }
            _ => quote!(__tf::named(#name, __tf::None)),
        }
    });
    let fields = quote!(&[#(#fields),*]);
    Some(quote!(depends_on: &__tf::flat_names::<{ __tf::flat_len(#fields) }>(#fields)))
}

/// Each use of `words`, as a variant of the enum `kind` with the fields that it names.
fn rules<'a>(
    item: &Item,
    words: impl IntoIterator<Item = (&'a Word<Vec<Ident>>, &'static str)>,
    kind: &TokenStream,
) -> Vec<TokenStream> {
    let rule = |(given, variant): (&Use<Vec<Ident>>, &str)| {
        let variant = format_ident!("{variant}");
        let names = names(item, &given.value);
        quote!((#kind::#variant, &[#(#names),*]))
    };
    in_written_order(words).into_iter().map(rule).collect()
}

fn entry(item: &Item, field: &Field) -> TokenStream {
    let Field { name, description, ty, .. } = field;
    let mut shape = quote!(<#ty as __tf::Model>::SHAPE);
    if let Body::Alternatives(_) = item.body {
        shape = quote!(&__tf::variant_shape(#shape));
    } else if is_at_most_one(field) {
        shape = quote!(&__tf::at_most_one(#shape));
    }
    if field.words.unordered.is_given() {
        shape = quote!(&__tf::unordered(#shape));
    }
    let flags = flags(item, field);
    let extras = match &*extras(item, field) {
        extras @ [_, ..] if !field.is_faulty => {
            quote!(&__tf::Extras { #(#extras,)* ..__tf::Extras::NONE })
        }
        _ => quote!(__tf::NO_EXTRAS),
    };
    quote!(__tf::field(#name, #description, #shape, 0 #(| __tf::Words::#flags)*, #extras))
}

/// The runtime's constants for the words that the field has or implies.
fn flags(item: &Item, field: &Field) -> Vec<Ident> {
    let w = &field.words;
    let mut given = vec![&w.computed, &w.identity, &w.replace];
    // A faulty field must not make the type's users fail as well.
    if !field.is_faulty {
        given.extend([&w.optional, &w.sensitive, &w.stable, &w.key, &w.block, &w.object_type]);
        given.extend([&w.flatten, &w.variadic, &w.keep_flags]);
        given.extend([&w.unreturned, &w.create_only, &w.extendable]);
    }
    given.retain(|word| word.is_given());
    if w.identity.is_given() && !w.flatten.is_given() && identity_is_fixed(item) {
        given.push(if w.is_computed_only() { &w.stable } else { &w.replace });
    }
    let mut flags: Vec<_> =
        given.iter().map(|word| format_ident!("{}", word.name.to_uppercase())).collect();
    if is_plain(&w.docs).or(is_plain(&item.words.docs)) == Some(true) {
        flags.push(format_ident!("PLAIN"));
    }
    flags
}

pub(super) fn text_default(field: &Field) -> Option<&LitStr> {
    match field.words.default.value()? {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text),
        _ => None,
    }
}

fn extras(item: &Item, field: &Field) -> Vec<TokenStream> {
    let Field { ty, words, .. } = field;
    let input = input_items(field);
    let present = match item.body {
        Body::Struct if item.role != Role::Function => quote!(#input::Present),
        _ => quote!(<#ty as __tf::Model>::Present),
    };
    let mut extras = Vec::from_iter(deprecation(&words.deprecated));
    extras.extend(words.env.value().map(|variable| quote!(env: __tf::Some(#variable))));
    extras.extend(words.min_items.value().map(|count| quote!(min_items: #count)));
    extras.extend(words.max_items.value().map(|count| quote!(max_items: #count)));
    extras.extend(default(field, &present));
    extras.extend(super::mapping::of_field(item, field));
    extras.extend(words.replace_if.value().map(|condition| {
        let mut values = [quote!(__prior), quote!(__desired)];
        if words.is_null_when_empty() {
            values =
                values.map(|value| quote!(&__tf::or_zero(#value, <#ty as __tf::Model>::SHAPE)));
        }
        quote_spanned!(at(condition.span())=> replace_if: __tf::Some(
            |__prior, __desired| __tf::replace_if(#(#values),*, #input::READ, #condition)
        ))
    }));
    if let Some(causes) = words.depends_on.value() {
        extras.extend(dependencies(item, causes));
    }
    extras.extend(list("relations", &rules(item, words.relations(), &quote!(__tf::Relation))));

    let mut checks = Vec::new();
    let levels =
        [(&words.validate, Level::Whole), (&words.each, Level::Each), (&words.keys, Level::Keys)];
    for (given, level) in in_written_order(levels) {
        for validator in &given.value {
            add_checks(&mut checks, (level, given.span), validator, &present, &[]);
        }
    }
    extras.extend(list("checks", &checks));

    let hook = |hook: &Expr| {
        let attr = paths::constant_name(field);
        quote_spanned!(at(hook.span())=> |__scope| __tf::field_hook(__scope, Self::#attr, #hook))
    };
    extras.extend(list("hooks", &words.plan.values().map(hook).collect::<Vec<_>>()));
    extras
}

/// The field's default, whose type is `present`.
fn default(field: &Field, present: &TokenStream) -> Option<TokenStream> {
    let words = &field.words;
    let fallback = if let Some(text) = text_default(field) {
        quote!(__tf::Fallback::Text(#text))
    } else if let Some(value) = words.default.value() {
        let input = input_items(field);
        quote_spanned!(at(value.span())=> __tf::Fallback::Expression(|| {
            let __default: #present = #value;
            #input::WRITE(&__default)
        }))
    } else if let Some(function) = words.default_with.value() {
        quote_spanned!(at(function.span())=> __tf::Fallback::Derived(
            |__config| __tf::default_with::<Self, #present>(__config, #function)
        ))
    } else {
        let function = words.default_from.value()?;
        quote_spanned!(at(function.span())=> __tf::Fallback::FromClient(
            &|| __tf::default_from::<Self, #present, _>(#function)
        ))
    };
    Some(quote!(default: __tf::Some(#fallback)))
}

/// What a validator sees of a value.
#[derive(Clone, Copy)]
enum Level {
    Whole,
    Each,
    Keys,
}

/// Adds the check of `validator`, which sees this `level` of a `ty`.
fn add_checks(
    checks: &mut Vec<TokenStream>,
    (level, span): (Level, Span),
    validator: &Expr,
    ty: &TokenStream,
    descent: &[TokenStream],
) {
    let (ty, step) = match level {
        Level::Each => (quote_spanned!(at(span)=> __tf::ElementOf<#ty>), Some(quote!(Each))),
        Level::Keys => (quote_spanned!(at(span)=> __tf::KeyOf<#ty>), Some(quote!(Keys))),
        Level::Whole => (ty.clone(), None),
    };
    let descent: Vec<_> = descent.iter().cloned().chain(step).collect();
    if let Expr::Call(call) = validator
        && let Expr::Path(function) = &*call.func
        && let Some((_, inner)) = [("each", Level::Each), ("keys", Level::Keys)]
            .into_iter()
            .find(|(name, _)| function.path.is_ident(name))
    {
        return call
            .args
            .iter()
            .for_each(|v| add_checks(checks, (inner, function.span()), v, &ty, &descent));
    }
    checks.push(check(validator, &descent, &quote!(visit_value::<#ty, _>)));
}

fn check(validator: &Expr, descent: &[TokenStream], visit: &TokenStream) -> TokenStream {
    // A bare name is the author's function, even if a built-in validator has that name too.
    let built_in = matches!(validator, Expr::Call(_) | Expr::MethodCall(_)).then(|| {
        quote!(
            use __tf::validators::*;
        )
    });
    quote! {
        __tf::Check {
            descent: &[#(__tf::Descent::#descent),*],
            visit: &|__visit| { #built_in __tf::#visit(__visit, #validator) },
        }
    }
}

fn timeouts(item: &Item) -> Option<TokenStream> {
    item.words.timeouts.value()?;
    let (options, operations): (Vec<_>, Vec<_>) = (item.words.timeout_entries().iter())
        .partition(|(name, _)| name == "attribute" || name == "undescribed");
    let has = |option: &str| options.iter().any(|(name, _)| name == option);
    let describe = |text: &str| if has("undescribed") { String::new() } else { text.to_owned() };
    let fields = operations.iter().map(|(operation, default)| {
        let default =
            default.as_ref().map(|default| format!(" Defaults to `{}`.", default.value()));
        let description = format!(
            "How long `{operation}` may take, such as `30s` or `2h45m`.{}",
            default.unwrap_or_default()
        );
        let name = operation.to_string();
        let description = describe(&description);
        quote!(__tf::timeout_field(#name, #description))
    });
    let block = (!has("attribute")).then(|| quote!(| __tf::Words::BLOCK));
    let description = describe("Limits on how long each operation may take.");
    Some(quote!(__tf::field(
        "timeouts",
        #description,
        &__tf::object_shape(&__tf::schema(&[#(#fields),*], __tf::Parts::NONE)).or_null(),
        __tf::Words::TIMEOUTS #block,
        __tf::NO_EXTRAS,
    )))
}
