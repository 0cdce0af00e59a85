//! A field's words against each other.
//!
//! The runtime checks the same for schemas that are built by hand, in `schema/rules/by_hand.rs`.
//! `tests/ui/tests/ui/same_rules.rs` holds the two together.

use proc_macro2::Span;
use syn::Expr;

use crate::parse::{AnyWord, FieldWords, TypeWords};

const ONE_SOURCE: &str = "a field has one source for an omitted value, so keep one of them";

/// A word, those that cannot stand beside it, and what to do about that.
type Exclusion<'a> = (&'a dyn AnyWord, Vec<&'a dyn AnyWord>, &'static str);

fn exclusions<'a>(w: &'a FieldWords, on_type: &TypeWords) -> Vec<Exclusion<'a>> {
    // The word `identity` implies `replace`, unless the identity may change.
    let mut replacing: Vec<&dyn AnyWord> = vec![&w.replace];
    if !on_type.mutable_identity.is_given() {
        replacing.push(&w.identity);
    }
    vec![
        (&w.default, vec![&w.computed, &w.default_with, &w.default_from], ONE_SOURCE),
        (&w.default_with, vec![&w.computed, &w.default_from], ONE_SOURCE),
        (&w.default_from, vec![&w.computed, &w.env], ONE_SOURCE),
        (
            &w.optional,
            vec![&w.default, &w.default_with, &w.default_from],
            "a default makes the field optional already, so remove `optional`",
        ),
        (&w.replace_if, replacing, "every change replaces the object already, so keep one of them"),
        (
            &w.stable,
            vec![&w.depends_on],
            "the value either never changes or follows those fields, so keep one of them",
        ),
        (&w.exact_name, vec![&w.rename], "a field has one name, so keep one of them"),
        (&w.sensitive, vec![&w.identity], "an identity is shown in plans, so remove `sensitive`"),
        (
            &w.key,
            vec![&w.computed],
            "elements are paired before the server computes anything, so choose a field that the user sets",
        ),
        (
            &w.key,
            vec![&w.default_from],
            "elements are paired even while the provider has no client, so use `default`, or choose another field",
        ),
        (&w.env, vec![&w.computed], "a provider computes nothing, so remove `computed`"),
        (
            &w.default_with,
            vec![&w.identity],
            "an import has no configuration to derive it from, so use `default` or an `Option`",
        ),
        (
            &w.block,
            vec![
                &w.computed,
                &w.optional,
                &w.default,
                &w.default_with,
                &w.default_from,
                &w.object_type,
                &w.identity,
                &w.env,
            ],
            "a block is exactly what the user wrote, so remove one of them; `Option` or a collection makes a block optional",
        ),
        (
            &w.create_only,
            vec![&w.replace, &w.replace_if],
            "a later edit is either only stored or replaces the object, so keep one of them",
        ),
        (&w.create_only, vec![&w.identity, &w.key], NAMES_THE_OBJECT),
        (&w.unreturned, vec![&w.identity, &w.key], NAMES_THE_OBJECT),
        (&w.extendable, vec![&w.identity, &w.key], NAMES_THE_OBJECT),
    ]
}

const NAMES_THE_OBJECT: &str =
    "the field that names an object must be exactly what the API has, so remove one of them";

/// A word, and the one that it needs.
fn requirements(w: &FieldWords) -> [(&dyn AnyWord, &dyn AnyWord); 5] {
    [
        (&w.stable, &w.computed),
        (&w.keep_flags, &w.computed),
        (&w.depends_on, &w.computed),
        (&w.min_items, &w.block),
        (&w.max_items, &w.block),
    ]
}

fn is_about_configuration(word: &dyn AnyWord, w: &FieldWords) -> bool {
    let is_relation = w.relations().iter().any(|(relation, _)| relation.name == word.name());
    is_relation
        || word.is_among(&[&w.replace, &w.replace_if, &w.create_only, &w.extendable])
        || word.is_among(&[&w.validate, &w.each, &w.keys])
}

/// What is wrong with a field's words, at most once for each word.
///
/// `may_lack_words` says that one of them could not be read, so that none is missed.
pub(super) fn problems(
    words: &FieldWords,
    on_type: &TypeWords,
    may_lack_words: bool,
) -> Vec<(Span, String)> {
    let problem = |word: &dyn AnyWord| {
        let message = conflict(word, words, on_type)
            .or_else(|| lack(word, words).filter(|_| !may_lack_words))
            .or_else(|| bad_argument(word, words).map(str::to_owned));
        word.span().zip(message)
    };
    words.given().filter_map(problem).collect()
}

fn conflict(word: &dyn AnyWord, words: &FieldWords, on_type: &TypeWords) -> Option<String> {
    let name = word.name();
    let suits_flatten =
        word.is_among(&[&words.flatten, &words.identity, &words.computed, &words.api, &words.attr]);
    if words.flatten.is_given() && !suits_flatten {
        return Some(format!(
            "a flattened struct is no attribute, so `{name}` has no meaning on it: move it to the fields inside"
        ));
    }
    let mut own = exclusions(words, on_type).into_iter().filter(|(first, ..)| first.name() == name);
    own.find_map(|(_, others, advice)| {
        let other = others.iter().find(|other| other.is_given())?.name();
        Some(format!("`{name}` and `{other}` exclude each other: {advice}"))
    })
}

fn lack(word: &dyn AnyWord, words: &FieldWords) -> Option<String> {
    let name = word.name();
    for (first, needed) in requirements(words) {
        if first.name() == name && !needed.is_given() {
            return Some(format!(
                "`{name}` needs `{}`: add that, or remove `{name}`",
                needed.name()
            ));
        }
    }
    (words.is_computed_only() && is_about_configuration(word, words)).then(|| {
        format!(
            "`{name}` is about what the user sets, but this field is only `computed`: add `optional`, or remove `{name}`"
        )
    })
}

fn bad_argument(word: &dyn AnyWord, words: &FieldWords) -> Option<&'static str> {
    if word.is_among(&[&words.max_items]) {
        let least = words.min_items.value().map_or(1, |min| *min.max(&1));
        return (*words.max_items.value()? < least)
            .then_some("`max_items` must be at least 1, and at least `min_items`");
    }
    if word.is_among(&[&words.env]) {
        let variable = words.env.value()?.value();
        return (variable.is_empty() || variable.contains(['=', '\0']))
            .then_some("`env` needs the name of a variable, such as \"API_TOKEN\"");
    }
    if word.is_among(&[&words.default_from])
        && let Expr::Closure(closure) = words.default_from.value()?
    {
        let is_typed = |input: &syn::Pat| matches!(input, syn::Pat::Type(_));
        return (closure.inputs.is_empty() || !closure.inputs.iter().all(is_typed)).then_some(
            "a struct does not know its provider's client: write the type of each parameter, as in `|api: &Api| api.region.clone()`",
        );
    }
    None
}
