//! Rust types to and from values.

mod collections;
mod custom;
mod custom_text;
mod defaults;
mod duration;
mod ecosystem;
mod identity;
mod input;
mod json;
mod mac_address;
mod maybe;
mod object;
mod partial;
mod scalars;
mod set;
mod strings;
mod traits;
mod typed_path;
mod untyped;
mod wrappers;

pub use json::Json;
pub use mac_address::MacAddress;
pub use partial::{Config, Maybe, Partial};
pub use set::Set;
pub use strings::{CaseInsensitive, Trimmed};
pub use traits::{Model, Object};
pub use typed_path::Attr;
pub use untyped::Untyped;
pub use wrappers::WriteOnly;

/// What only generated code names.
pub(crate) mod support {
    pub use super::collections::{ElementOf, Elements, KeyOf};
    pub use super::custom::{
        convert_from, convert_into, custom_meaning, display_text, enum_meaning, parse_text,
        read_enum, via_meaning,
    };
    pub use super::custom_text::{CustomText, Has, Lacks, Probe};
    pub use super::defaults::{default_from, default_with};
    pub use super::identity::{Choose, Identified, IdentityValue, PartOf};
    pub use super::input::{InputOf, Inputs, OmittableOf, TypeCheck, TypeChecked};
    pub use super::object::{
        Either, Pick, attribute, attribute_of_one, attribute_or_zero, chosen_variant, debug_fields,
        expect_object, list_of_one, merge_objects, object_value, or_zero, timeout_field, trimmed,
        variant_value,
    };
    pub use super::traits::FromInput;
    pub use super::typed_path::{attr, attr_of_one, flattened_attr};
}
