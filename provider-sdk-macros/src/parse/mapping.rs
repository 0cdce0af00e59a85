//! The argument of `api`: `api = "a.b"`, or settings such as `api(skip, read = "owner.login")`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, LitStr, Token};

use super::arguments::{Argument, FlagOrText, Text, Timeouts};
use super::{Body, Field, Item, Word};
use crate::names::{field_in_case, in_case};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// The text of `api = "..."`.
    Place,
    Read,
    Write,
    Skip,
    Flatten,
    AsString,
    Whole,
    Always,
    ChangesWith,
    RenameAll,
    RenameAllFields,
    Envelope,
    BodyEnvelope,
    Tag,
    Content,
    Untagged,
}

impl Setting {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Place => "api",
            Self::Read => "read",
            Self::Write => "write",
            Self::Skip => "skip",
            Self::Flatten => "flatten",
            Self::AsString => "string",
            Self::Whole => "whole",
            Self::Always => "always",
            Self::ChangesWith => "changes_with",
            Self::RenameAll => "rename_all",
            Self::RenameAllFields => "rename_all_fields",
            Self::Envelope => "envelope",
            Self::BodyEnvelope => "body_envelope",
            Self::Tag => "tag",
            Self::Content => "content",
            Self::Untagged => "untagged",
        }
    }

    pub(crate) fn is_flag(self) -> bool {
        matches!(
            self,
            Self::Skip
                | Self::Flatten
                | Self::AsString
                | Self::Whole
                | Self::Always
                | Self::Untagged
        )
    }
}

/// The settings as written, which `check` holds to [`Setting`].
#[derive(Clone)]
pub(crate) struct Mapping(pub(crate) Vec<(Ident, FlagOrText)>);

impl Argument for Mapping {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if !input.peek(Token![=]) {
            return <Timeouts as Argument>::parse(input).map(Self);
        }
        let place = <Text as Argument>::parse(input)?;
        Ok(Self(vec![(Ident::new(Setting::Place.name(), place.span()), Some(place))]))
    }

    fn example(_: &str) -> &'static str {
        " = \"a.b\"` or `api(setting, ...)"
    }
}

impl Word<Mapping> {
    pub(crate) fn settings(&self) -> impl Iterator<Item = &(Ident, FlagOrText)> {
        self.values().flat_map(|mapping| &mapping.0)
    }

    /// Where `setting` is given, if it is.
    pub(crate) fn span_of(&self, setting: Setting) -> Option<Span> {
        self.settings().find(|(name, _)| name == setting.name()).map(|(name, _)| name.span())
    }

    pub(crate) fn has(&self, setting: Setting) -> bool {
        self.span_of(setting).is_some()
    }

    pub(crate) fn text(&self, setting: Setting) -> Option<String> {
        let (_, text) = self.settings().find(|(name, _)| name == setting.name())?;
        text.as_ref().map(LitStr::value)
    }

    /// What an enum's word means for the struct that stands in for one of its variants.
    pub(super) fn for_variant_fields(&self) -> Self {
        let mut word = self.clone();
        for Mapping(settings) in word.uses.iter_mut().map(|given| &mut given.value) {
            settings.retain(|(name, _)| name == Setting::RenameAllFields.name());
            for (name, _) in settings {
                *name = Ident::new(Setting::RenameAll.name(), name.span());
            }
        }
        word
    }
}

impl Item {
    /// Where `field` lies in the API's JSON when it is read or written, as `direction` says; or
    /// what a variant is called there. The empty place is among its siblings.
    pub(crate) fn api_place(&self, field: &Field, direction: Setting) -> Option<String> {
        let api = &field.words.api;
        if let Some(place) = api.text(direction).or_else(|| api.text(Setting::Place)) {
            return Some(place);
        }
        if api.has(Setting::Skip) {
            return None;
        }
        if api.has(Setting::Flatten) || field.words.flatten.is_given() {
            return Some(String::new());
        }
        let Some(case) = self.words.api.text(Setting::RenameAll) else {
            return Some(field.name.clone());
        };
        Some(match self.body {
            Body::Struct => field_in_case(&field.name, &case),
            _ => in_case(&field.ident.unraw().to_string(), &case),
        })
    }
}
