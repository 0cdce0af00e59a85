//! Words that are checked or expanded alike.

use syn::Ident;

use super::arguments::{Flag, FlagOrText, Names};
use super::{FieldWords, TypeWords, Word};

impl FieldWords {
    pub(crate) fn is_computed_only(&self) -> bool {
        self.computed.is_given() && !self.optional.is_given()
    }

    pub(crate) fn is_null_when_empty(&self) -> bool {
        self.optional.is_given() && !self.computed.is_given()
    }

    /// The rules about siblings, each with its variant of the runtime's `Relation`.
    pub(crate) fn relations(&self) -> [(&Word<Names>, &'static str); 7] {
        [
            (&self.conflicts_with, "ConflictsWith"),
            (&self.requires, "Requires"),
            (&self.prefer_write_only, "PreferWriteOnly"),
            (&self.at_least_sum_of, "AtLeastSumOf"),
            (&self.at_most_sum_of, "AtMostSumOf"),
            (&self.equals_sum_of, "EqualsSumOf"),
            (&self.equals_product_of, "EqualsProductOf"),
        ]
    }

    /// The words that a struct's `fields(...)` can give. Those that others need come first.
    pub(crate) fn shareable(&mut self) -> [&mut Word<Flag>; 7] {
        [
            &mut self.optional,
            &mut self.computed,
            &mut self.sensitive,
            &mut self.replace,
            &mut self.stable,
            &mut self.unreturned,
            &mut self.create_only,
        ]
    }
}

impl TypeWords {
    /// The rules about groups of fields, each with its variant of the runtime's `Group`.
    pub(crate) fn groups(&self) -> [(&Word<Names>, &'static str); 4] {
        [
            (&self.exactly_one_of, "ExactlyOne"),
            (&self.at_least_one_of, "AtLeastOne"),
            (&self.at_most_one_of, "AtMostOne"),
            (&self.all_or_none_of, "AllOrNone"),
        ]
    }

    /// What `timeouts(...)` lists: operations with their defaults, and options.
    pub(crate) fn timeout_entries(&self) -> &[(Ident, FlagOrText)] {
        self.timeouts.value().map_or(&[], Vec::as_slice)
    }
}
