//! Lets the validators of strings check custom types that are strings to Terraform.
//!
//! `regex` checks any type with `AsRef<str>`, and `one_of` any with `PartialEq<&str>`. Their impls
//! for custom types must leave those out, or the compiler would find two and choose neither. Rust
//! has no bound for "lacks a trait", so each custom type states what it has.

#![allow(missing_docs, reason = "these items are public only for generated code")]

use std::marker::PhantomData;

use super::Model;

/// A type other than `String` whose values are strings. Each associated type is a [`Has`].
pub trait CustomText: Model {
    type AsRefStr;
    type EqualsStr;
}

pub struct Has<const ANSWER: bool>;

/// Asks whether a concrete `T` has a trait: `<Probe<T>>::AS_REF_STR` is the inherent constant if
/// that impl's bound holds, and otherwise the one of [`Lacks`].
pub struct Probe<T>(PhantomData<T>);

impl<T: AsRef<str>> Probe<T> {
    pub const AS_REF_STR: bool = true;
}

impl<T: PartialEq<&'static str>> Probe<T> {
    pub const EQUALS_STR: bool = true;
}

pub trait Lacks {
    const AS_REF_STR: bool = false;
    const EQUALS_STR: bool = false;
}

impl<T> Lacks for Probe<T> {}

/// Implements [`CustomText`], as `#[derive(CustomType)]` does.
macro_rules! custom_text {
    ($ty:ty) => {
        const _: () = {
            #[allow(unused_imports, reason = "a type may have both traits")]
            use $crate::model::custom_text::{CustomText, Has, Lacks, Probe};

            #[diagnostic::do_not_recommend]
            impl CustomText for $ty {
                type AsRefStr = Has<{ <Probe<$ty>>::AS_REF_STR }>;
                type EqualsStr = Has<{ <Probe<$ty>>::EQUALS_STR }>;
            }
        };
    };
}
pub(super) use custom_text;
