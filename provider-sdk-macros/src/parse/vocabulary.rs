//! Every `#[tf]` word: its argument, and where it may stand.

use super::Role::{self, *};

/// What follows a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Flag,
    Text,
    FlagOrText,
    Count,
    Expression,
    Type,
    Names,
    Validators,
    Timeouts,
}

impl Form {
    pub(super) fn example(self, word: &str) -> String {
        let argument = match self {
            Self::Flag => "",
            Self::Text | Self::FlagOrText => " = \"...\"",
            Self::Count => " = 1",
            Self::Expression if word == "default" => " = value",
            Self::Expression => " = function",
            Self::Type => " = Type",
            Self::Names => "(field, ...)",
            Self::Validators => "(validator, ...)",
            Self::Timeouts => "(create = \"20m\", ...)",
        };
        format!("`{word}{argument}`")
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Type,
    Field,
    Variant,
}

pub(super) struct Entry {
    pub(super) word: &'static str,
    pub(super) place: Place,
    pub(super) form: Form,
    pub(super) roles: &'static [Role],
}

impl Entry {
    pub(super) fn may_repeat(&self) -> bool {
        matches!(self.form, Form::Names | Form::Validators) && self.word != "depends_on"
            || matches!(self.word, "import_id" | "plan")
    }
}

const ALL: &[Role] =
    &[Provider, Resource, DataSource, Ephemeral, Action, Identity, Object, CustomType, Function];
const NAMED: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Function];
const CONFIGURED: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Object];
const DEPRECABLE: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Object, Function];
const DEFAULTED: &[Role] = &[Provider, Resource, DataSource, Ephemeral, Action, Object, Identity];
const COMPUTING: &[Role] = &[Resource, DataSource, Ephemeral, Object];
const PLANNED: &[Role] = &[Resource, Object];

macro_rules! vocabulary {
    ($($place:ident { $($($word:literal)|+ => $form:ident, $roles:expr;)+ })+) => {
        pub(super) const VOCABULARY: &[Entry] = &[
            $($($(Entry { word: $word, place: Place::$place, form: Form::$form, roles: $roles },)+)+)+
        ];
    };
}

vocabulary! {
    Type {
        "crate" => Type, ALL;
        "name" => Text, NAMED;
        "deprecated" => FlagOrText, DEPRECABLE;
        "exact_name" => Text, &[Resource, DataSource, Ephemeral, Action, Function];
        "docs" => Text, CONFIGURED;
        "verbatim" => Flag, ALL;
        "summary" => Text, &[Function];
        "version" => Count, &[Resource, DataSource];
        "identity_version" => Count, &[Resource];
        "import_id" => Text, &[Resource];
        "identity" => Type, &[Resource];
        "mutable_identity" => Flag, &[Resource];
        "timeouts" => Timeouts, &[Resource, DataSource, Ephemeral, Action, Object];
        "exactly_one_of" | "at_least_one_of" | "at_most_one_of" | "all_or_none_of" => Names, CONFIGURED;
        "validate" => Validators, CONFIGURED;
        "sensitive" => Flag, &[Object, CustomType];
        "rename_all" => Text, &[Object];
        "via" => Type, &[CustomType];
    }
    Field {
        "rename" | "exact_name" => Text, ALL;
        "docs" => Text, CONFIGURED;
        "verbatim" => Flag, ALL;
        "keep_flags" => Flag, COMPUTING;
        "validate" | "each" | "keys" => Validators, ALL;
        "sensitive" => Flag, DEPRECABLE;
        "deprecated" => FlagOrText, CONFIGURED;
        "optional" | "block" | "object_type" => Flag, CONFIGURED;
        "flatten" => Flag, DEFAULTED;
        "min_items" | "max_items" => Count, CONFIGURED;
        "default" => Expression, DEFAULTED;
        "default_with" => Expression, CONFIGURED;
        "computed" => Flag, COMPUTING;
        "env" => Text, &[Provider, Object];
        "identity" => Flag, &[Resource];
        "replace" | "stable" => Flag, PLANNED;
        "replace_if" | "plan" => Expression, PLANNED;
        "depends_on" | "prefer_write_only" => Names, PLANNED;
        "key" => Flag, &[Object];
        "conflicts_with" | "requires" | "at_least_sum_of" | "at_most_sum_of" | "equals_sum_of"
            | "equals_product_of" => Names, CONFIGURED;
        "variadic" => Flag, &[Function];
    }
    Variant {
        "rename" => Text, &[Object];
        "deprecated" => FlagOrText, &[Object];
        "sensitive" | "block" | "object_type" | "replace" => Flag, &[Object];
        "validate" | "each" | "keys" => Validators, &[Object];
    }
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
