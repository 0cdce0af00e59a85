//! The constant tables of a schema.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Ident, Lit, LitStr};

use super::convert::{gated, is_at_most_one};
use super::{at, paths};
use crate::parse::{Body, Field, Item, Role, Word, Words};

const FLAGS: [&str; 12] = [
    "optional",
    "computed",
    "sensitive",
    "identity",
    "replace",
    "stable",
    "key",
    "block",
    "object_type",
    "flatten",
    "variadic",
    "keep_flags",
];

const RELATIONS: [(&str, &str); 7] = [
    ("conflicts_with", "ConflictsWith"),
    ("requires", "Requires"),
    ("prefer_write_only", "PreferWriteOnly"),
    ("at_least_sum_of", "AtLeastSumOf"),
    ("at_most_sum_of", "AtMostSumOf"),
    ("equals_sum_of", "EqualsSumOf"),
    ("equals_product_of", "EqualsProductOf"),
];

const GROUPS: [(&str, &str); 4] = [
    ("exactly_one_of", "ExactlyOne"),
    ("at_least_one_of", "AtLeastOne"),
    ("at_most_one_of", "AtMostOne"),
    ("all_or_none_of", "AllOrNone"),
];

/// `__TF_FIELDS`, the fields as declared, and `__TF_SCHEMA`. They are associated constants, so that
/// an author's expressions can say `Self`.
pub(super) fn constants(item: &Item) -> TokenStream {
    let ident = &item.ident;
    let fields = item.fields.iter().map(|field| entry(item, field)).chain(timeouts(item));
    let mut parts = parts(item);
    let mut flat = quote!(Self::__TF_FIELDS);
    if item.fields.iter().any(|field| field.words.has("flatten")) {
        parts.push(quote!(unflattened: #flat));
        flat = quote!(&__tf::flatten::<{ __tf::flat_len(#ident::__TF_FIELDS) }>(#flat));
    }
    quote! {
        const __TF_FIELDS: &'static [__tf::Field] = &[#(#fields),*];
        const __TF_SCHEMA: &'static __tf::Schema = &__tf::schema(#flat, __tf::Parts { #(#parts,)* ..__tf::Parts::NONE });
    }
}

fn parts(item: &Item) -> Vec<TokenStream> {
    let description = &item.description;
    let mut parts = vec![quote!(description: #description)];
    parts.extend(deprecation(&item.words));
    parts.extend(is_plain(&item.words).map(|plain| quote!(is_plain: #plain)));
    parts.extend(item.words.text("summary").map(|text| quote!(summary: __tf::Some(#text))));
    parts.extend(item.words.count("version").map(|version| quote!(version: #version)));
    let mut groups = rules(item, &item.words, &GROUPS, &quote!(__tf::Group));
    if let Body::Alternatives(_) = item.body {
        let names = item.fields.iter().map(|field| &field.name);
        groups.push(quote!((__tf::Group::ExactlyOne, &[#(#names),*])));
    }
    parts.extend(list("groups", &groups));
    let validators = item.words.all("validate").flat_map(Word::validators);
    let checks: Vec<_> =
        validators.map(|v| check(v, &[], &quote!(visit_config::<Self, _>))).collect();
    parts.extend(list("checks", &checks));
    let defaults = item.words.timeouts().iter().filter_map(|(operation, default)| {
        let (operation, default) = (operation.to_string(), default.as_ref()?);
        Some(quote!((#operation, #default)))
    });
    parts.extend(list("default_timeouts", &defaults.collect::<Vec<_>>()));
    parts
}

/// Whether `docs` calls the description plain text, if it is given.
fn is_plain(words: &Words) -> Option<bool> {
    Some(words.text("docs")?.value() == "plain")
}

/// `name: &[items]`, unless there are none.
fn list(name: &str, items: &[impl ToTokens]) -> Option<TokenStream> {
    let name = Ident::new(name, Span::call_site());
    (!items.is_empty()).then(|| quote!(#name: &[#(#items),*]))
}

fn deprecation(words: &Words) -> Option<TokenStream> {
    let advice = words.get("deprecated")?.text().map(LitStr::value);
    let advice = advice.unwrap_or_else(|| "A later version of the provider may remove it.".into());
    Some(quote!(deprecated: __tf::Some(#advice)))
}

/// The Terraform names of the fields that `word` names.
fn names<'a>(item: &'a Item, word: &Word) -> Vec<&'a String> {
    let positions = word.names().iter().filter_map(|name| item.position(&name.unraw().to_string()));
    positions.map(|index| &item.fields[index].name).collect()
}

fn rules(
    item: &Item,
    words: &Words,
    variants: &[(&str, &str)],
    kind: &TokenStream,
) -> Vec<TokenStream> {
    let rule = |word: &Word| {
        let variant = format_ident!("{}", variants.iter().find(|(name, _)| *name == word.name)?.1);
        let names = names(item, word);
        Some(quote!((#kind::#variant, &[#(#names),*])))
    };
    words.iter().filter_map(rule).collect()
}

fn entry(item: &Item, field: &Field) -> TokenStream {
    let Field { name, description, ty, words, .. } = field;
    let mut shape = quote!(<#ty as __tf::Model>::SHAPE);
    if let Body::Alternatives(_) = item.body {
        shape = quote!(&__tf::variant_shape(#shape));
    } else if is_at_most_one(field) {
        shape = quote!(&__tf::at_most_one(#shape));
    }
    let implied = match words.has("identity") && !item.words.has("mutable_identity") {
        true if field.is_computed_only() => "stable",
        true => "replace",
        false => "",
    };
    // A faulty field must not make the type's users fail as well.
    let is_kept =
        |flag: &str| !field.is_faulty || matches!(flag, "computed" | "identity" | "replace");
    let flags = FLAGS.iter().filter(|flag| (words.has(flag) || **flag == implied) && is_kept(flag));
    let plain = is_plain(words).or(is_plain(&item.words)) == Some(true);
    let flags = flags.chain(plain.then_some(&"plain"));
    let flags = flags.map(|flag| format_ident!("{}", flag.to_uppercase()));
    let extras = match &*extras(item, field) {
        extras @ [_, ..] if !field.is_faulty => {
            quote!(&__tf::Extras { #(#extras,)* ..__tf::Extras::NONE })
        }
        _ => quote!(__tf::NO_EXTRAS),
    };
    quote!(__tf::field(#name, #description, #shape, 0 #(| __tf::Words::#flags)*, #extras))
}

pub(super) fn text_default(field: &Field) -> Option<&LitStr> {
    match field.words.get("default")?.expression()? {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text),
        _ => None,
    }
}

fn extras(item: &Item, field: &Field) -> Vec<TokenStream> {
    let Field { ty, words, .. } = field;
    let gated = gated(field);
    let present = match item.body {
        Body::Struct if item.role != Role::Function => quote!(#gated::Present),
        _ => quote!(<#ty as __tf::Model>::Present),
    };
    let mut extras = Vec::from_iter(deprecation(words));
    let (mut checks, mut hooks) = (Vec::new(), Vec::new());
    for word in words.iter() {
        let (value, text) = (word.expression(), word.text());
        let span = at(value.map_or(word.span, Spanned::span));
        match word.name {
            "env" => extras.push(quote!(env: __tf::Some(#text))),
            "min_items" | "max_items" => {
                let (name, count) = (format_ident!("{}", word.name), words.count(word.name));
                extras.push(quote!(#name: #count));
            }
            "default" => extras.push(match text_default(field) {
                Some(text) => quote!(default: __tf::Some(__tf::Fallback::Text(#text))),
                None => quote_spanned!(span=> default: __tf::Some(__tf::Fallback::Expression(|| {
                    let __default: #present = #value;
                    #gated::WRITE(&__default)
                }))),
            }),
            "default_with" => extras.push(quote_spanned!(span=> default: __tf::Some(
                __tf::Fallback::Derived(|__config| __tf::default_from::<Self, #present>(__config, #value))
            ))),
            "replace_if" => extras.push(quote_spanned!(span=> replace_if: __tf::Some(
                |__prior, __desired| __tf::replace_if(__prior, __desired, #gated::READ, #value)
            ))),
            "plan" => {
                let attr = paths::constant_name(field);
                hooks.push(quote_spanned!(span=> |__scope| __tf::field_hook(__scope, Self::#attr, #value)));
            }
            "depends_on" => extras.extend(list("depends_on", &names(item, word))),
            "validate" | "each" | "keys" => {
                for validator in word.validators() {
                    add_checks(&mut checks, (word.name, word.span), validator, &present, &[]);
                }
            }
            _ => {}
        }
    }
    extras.extend(list("relations", &rules(item, words, &RELATIONS, &quote!(__tf::Relation))));
    extras.extend(list("checks", &checks));
    extras.extend(list("hooks", &hooks));
    extras
}

/// Adds the check of `validator`, which stands in `word` and so perhaps one level below `ty`.
fn add_checks(
    checks: &mut Vec<TokenStream>,
    (word, span): (&str, Span),
    validator: &Expr,
    ty: &TokenStream,
    descent: &[TokenStream],
) {
    let (ty, step) = match word {
        "each" => (quote_spanned!(at(span)=> __tf::ElementOf<#ty>), Some(quote!(Each))),
        "keys" => (quote_spanned!(at(span)=> __tf::KeyOf<#ty>), Some(quote!(Keys))),
        _ => (ty.clone(), None),
    };
    let descent: Vec<_> = descent.iter().cloned().chain(step).collect();
    if let Expr::Call(call) = validator
        && let Expr::Path(function) = &*call.func
        && let Some(inner) = ["each", "keys"].into_iter().find(|word| function.path.is_ident(word))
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
    item.words.get("timeouts")?;
    let (options, operations): (Vec<_>, Vec<_>) = (item.words.timeouts().iter())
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
        let (name, description) = (operation.to_string(), describe(&description));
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
