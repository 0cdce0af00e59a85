//! The validators of strings, on custom types. They see the text that the type writes.

use std::ops::RangeBounds;

use super::validator::require;
use super::values::Choice;
use super::{Choices, ChoicesIgnoringCase, Length, Validator};
use crate::model::support::{CustomText, Has};
use crate::value::{Diagnostics, Value};

/// Tells these impls from those for types that are or equal a `str`.
pub struct ViaText;

fn text(value: &impl CustomText) -> String {
    value.to_tree().as_str().unwrap_or_default().to_owned()
}

macro_rules! as_for_a_string {
    () => {
        fn validate(&self, value: &T) -> Diagnostics {
            Validator::<String>::validate(self, &text(value))
        }

        fn describe(&self) -> Option<String> {
            Validator::<String>::describe(self)
        }

        fn faults(&self) -> Vec<String> {
            Validator::<String>::faults(self)
        }
    };
}

#[diagnostic::do_not_recommend]
impl<T: CustomText, R: RangeBounds<usize>, const BYTES: bool> Validator<T> for Length<R, BYTES> {
    as_for_a_string!();
}

#[cfg(feature = "regex")]
#[diagnostic::do_not_recommend]
impl<T: CustomText<AsRefStr = Has<false>>> Validator<T, ViaText> for super::Regex {
    as_for_a_string!();
}

#[diagnostic::do_not_recommend]
impl<T, C> Validator<T, ViaText> for ChoicesIgnoringCase<C>
where
    T: CustomText<AsRefStr = Has<false>>,
    C: AsRef<str> + Choice,
{
    as_for_a_string!();
}

/// Each choice is parsed, so that any spelling of it counts.
#[diagnostic::do_not_recommend]
impl<T: CustomText<EqualsStr = Has<false>> + PartialEq> Validator<T, ViaText> for Choices<&str> {
    fn validate(&self, value: &T) -> Diagnostics {
        let mut parsed = self.choices.iter().flat_map(|text| T::from_value(&Value::from(*text)));
        require::<T, ViaText>(parsed.any(|choice| choice == *value) == self.are_allowed, self)
    }

    fn describe(&self) -> Option<String> {
        Validator::<String>::describe(self)
    }

    fn faults(&self) -> Vec<String> {
        let fault = |text: &&str| {
            let error = T::from_value(&Value::from(*text)).err()?;
            Some(format!("the choice {} is not valid: {error}", text.spell()))
        };
        self.choices.iter().filter_map(fault).collect()
    }
}
