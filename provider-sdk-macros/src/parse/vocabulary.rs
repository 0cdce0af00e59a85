//! Every `#[tf]` word: its argument, and where it may stand.
//!
//! The table at the end defines [`TypeWords`] and [`FieldWords`], which have a field for each word.

use syn::Type;

use super::Role::{self, *};
use super::arguments::{
    Attributes, Count, Derives, Expression, Flag, FlagOrText, Names, Text, Timeouts, Validators,
};
use super::mapping::Mapping;
use super::word::{AnyWord, Word};

/// A word that may stand in some place, whose words are a `W`.
pub(super) struct Entry<W> {
    pub(super) name: &'static str,
    pub(super) roles: &'static [Role],
    pub(super) may_repeat: bool,
    pub(super) word: fn(&mut W) -> &mut dyn AnyWord,
}

const ALL: &[Role] =
    &[Provider, Resource, DataSource, Ephemeral, Action, Identity, Object, CustomType, Function];
const NAMED: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Function];
const CONFIGURED: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Object];
const DEPRECABLE: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Object, Function];
const DEFAULTED: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Object, Identity];
const CONNECTED: &[Role] = &[Resource, DataSource, Ephemeral, Action, Object];
const COMPUTING: &[Role] = &[Resource, DataSource, Ephemeral, Object];
const PLANNED: &[Role] = &[Resource, Object];

/// A word is spelt like its field, unless Rust reserves that name.
macro_rules! spelling {
    (crate_) => {
        "crate"
    };
    ($word:ident) => {
        stringify!($word)
    };
}

macro_rules! may_repeat {
    () => {
        false
    };
    (repeats) => {
        true
    };
}

/// The entries of one place.
macro_rules! entries {
    ($($($word:ident)|+ => $form:ident, $roles:expr $(, $repeats:ident)?;)+) => {
        entries!(@rows $([$($word)+] $form, $roles, may_repeat!($($repeats)?);)+)
    };
    (@rows $([$($word:ident)+] $form:ident, $roles:expr, $may_repeat:expr;)+) => {
        &[$($(Entry {
            name: spelling!($word),
            roles: $roles,
            may_repeat: $may_repeat,
            word: |words| &mut words.$word as &mut Word<$form>,
        },)+)+]
    };
}

/// The struct that holds the words of one place.
macro_rules! words {
    ($name:ident: $($($word:ident)|+ => $form:ident, $roles:expr $(, $repeats:ident)?;)+) => {
        #[derive(Clone)]
        pub(crate) struct $name {
            $($(pub(crate) $word: Word<$form>,)+)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($($word: Word::new(spelling!($word)),)+)+ }
            }
        }

        impl $name {
            /// The words that are given.
            pub(crate) fn given(&self) -> impl Iterator<Item = &dyn AnyWord> {
                [$($(&self.$word as &dyn AnyWord,)+)+].into_iter().filter(|word| word.is_given())
            }
        }
    };
}

macro_rules! vocabulary {
    (Type { $($on_type:tt)+ } Field { $($on_field:tt)+ } Variant { $($on_variant:tt)+ }) => {
        words!(TypeWords: $($on_type)+);
        words!(FieldWords: $($on_field)+);
        pub(super) const ON_TYPE: &[Entry<TypeWords>] = entries!($($on_type)+);
        pub(super) const ON_FIELD: &[Entry<FieldWords>] = entries!($($on_field)+);
        pub(super) const ON_VARIANT: &[Entry<FieldWords>] = entries!($($on_variant)+);
    };
}

vocabulary! {
    Type {
        crate_ => Type, ALL;
        name => Text, NAMED;
        deprecated => FlagOrText, DEPRECABLE;
        exact_name => Text, &[Resource, DataSource, Ephemeral, Action, Function];
        docs => Text, CONFIGURED;
        verbatim => Flag, ALL;
        summary => Text, &[Function];
        version => Count, &[Resource, DataSource];
        identity_version => Count, &[Resource];
        import_id => Text, &[Resource], repeats;
        identity => Type, &[Resource];
        mutable_identity => Flag, &[Resource];
        timeouts => Timeouts, &[Resource, DataSource, Ephemeral, Action, Object];
        exactly_one_of | at_least_one_of | at_most_one_of | all_or_none_of => Names, CONFIGURED, repeats;
        validate => Validators, CONFIGURED, repeats;
        sensitive => Flag, &[Object, CustomType];
        rename_all => Text, &[Object];
        via => Type, &[CustomType];
        api => Mapping, CONNECTED, repeats;
        derive => Derives, CONFIGURED, repeats;
        attr => Attributes, CONFIGURED, repeats;
        fields => Names, CONFIGURED, repeats;
    }
    Field {
        rename | exact_name => Text, ALL;
        docs => Text, CONFIGURED;
        verbatim => Flag, ALL;
        keep_flags => Flag, COMPUTING;
        validate | each | keys => Validators, ALL, repeats;
        sensitive => Flag, DEPRECABLE;
        deprecated => FlagOrText, CONFIGURED;
        optional | block | object_type => Flag, CONFIGURED;
        flatten => Flag, DEFAULTED;
        min_items | max_items => Count, CONFIGURED;
        default => Expression, DEFAULTED;
        default_with => Expression, CONFIGURED;
        default_from => Expression, CONNECTED;
        computed => Flag, COMPUTING;
        env => Text, &[Provider, Object];
        identity => Flag, &[Resource, Object];
        replace | stable => Flag, PLANNED;
        replace_if => Expression, PLANNED;
        plan => Expression, PLANNED, repeats;
        depends_on => Names, PLANNED;
        prefer_write_only => Names, PLANNED, repeats;
        key => Flag, &[Object];
        unreturned | unordered | extendable => Flag, COMPUTING;
        create_only => Flag, PLANNED;
        conflicts_with | requires | at_least_sum_of | at_most_sum_of | equals_sum_of
            | equals_product_of => Names, CONFIGURED, repeats;
        variadic => Flag, &[Function];
        api => Mapping, CONNECTED, repeats;
        attr => Attributes, CONFIGURED, repeats;
        except => Names, CONFIGURED, repeats;
    }
    Variant {
        rename => Text, &[Object];
        api => Mapping, &[Object], repeats;
        deprecated => FlagOrText, &[Object];
        sensitive | block | object_type | replace => Flag, &[Object];
        validate | each | keys => Validators, &[Object], repeats;
    }
}

/// Whether a field of an item with this role can have the word.
pub(crate) fn is_field_word(word: &dyn AnyWord, role: Role) -> bool {
    ON_FIELD.iter().any(|entry| entry.name == word.name() && entry.roles.contains(&role))
}

/// Words that users of other SDKs try, with what to do instead.
pub(super) const HINTS: &[(&str, &str)] = &[
    ("required", "a field is required unless it is an `Option` or has a default: remove this word"),
    ("write_only", "give the field the type `WriteOnly<T>` instead"),
    ("description", "write a `///` doc comment instead"),
    ("force_new", "write `replace`"),
    ("requires_replace", "write `replace`"),
    ("use_state_for_unknown", "write `stable`"),
];

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// The files that lib.rs includes in the rustdoc of the macro with this attribute.
    fn rustdoc(attribute: &str) -> String {
        let mut items = include_str!("../lib.rs").split("\n\n");
        let item = items.find(|item| item.contains(attribute)).unwrap();
        let files = item.lines().filter_map(|line| line.strip_prefix("#[doc = include_str!(\""));
        // Another package's tests compile this file too.
        let roots = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
        let this_file = roots.map(|root| root.join(file!())).find(|path| path.exists()).unwrap();
        let source = this_file.ancestors().nth(2).unwrap();
        let read = |file: &str| std::fs::read_to_string(source.join(file.trim_end_matches("\")]")));
        files.filter(|file| file.contains("/words/")).map(|file| read(file).unwrap()).collect()
    }

    #[test]
    fn each_macro_lists_all_its_words() {
        for role in ALL {
            let text = match role {
                Function => rustdoc("#[proc_macro_attribute]"),
                _ => rustdoc(&format!("#[proc_macro_derive({role:?},")),
            };
            let code = text.split('`').skip(1).step_by(2);
            let listed: Vec<_> = code
                .flat_map(|code| code.split(|c: char| !c.is_alphabetic() && c != '_'))
                .collect();
            // A custom type has neither fields nor a description.
            let is_custom = *role == CustomType;
            let on_type = ON_TYPE.iter().map(|entry| (entry.name, entry.roles));
            let on_type = on_type.filter(|(name, _)| !is_custom || *name != "verbatim");
            let on_field = ON_FIELD.iter().chain(ON_VARIANT).filter(|_| !is_custom);
            for (name, roles) in on_type.chain(on_field.map(|entry| (entry.name, entry.roles))) {
                assert!(!roles.contains(role) || listed.contains(&name), "{role:?} lacks `{name}`");
            }
        }
    }
}
