//! The validators of single values.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::ops::{Bound, RangeBounds};

use super::Validator;
use super::validator::require;
use crate::model::{Model, Set};
use crate::plan::{Scope, duplicates};
use crate::schema::{Shape, listing};
use crate::value::{Diagnostic, Diagnostics, Error, Path, Value};

/// The value must lie in `bounds`, as in `range(1..=65535)`.
#[doc(alias("Between", "AtLeast", "AtMost"))]
pub fn range<R>(bounds: R) -> InRange<R> {
    InRange(bounds)
}

/// See [`range`].
#[derive(Clone, Debug)]
pub struct InRange<R>(R);

#[diagnostic::do_not_recommend]
impl<T: Model + PartialOrd, R: RangeBounds<T>> Validator<T> for InRange<R> {
    fn validate(&self, value: &T) -> Diagnostics {
        require::<T, ()>(self.0.contains(value), self)
    }

    fn describe(&self) -> Option<String> {
        Some(format!("be {}", bounds(&self.0)))
    }
}

fn bounds<T: Model>(range: &impl RangeBounds<T>) -> String {
    use Bound::{Excluded, Included, Unbounded};
    let (start, end) = (range.start_bound().map(T::to_tree), range.end_bound().map(T::to_tree));
    let limit = |bound: &Bound<Value>, included: &str, excluded: &str| match bound {
        Included(value) => Some(format!("{included} {value}")),
        Excluded(value) => Some(format!("{excluded} {value}")),
        Unbounded => None,
    };
    match (&start, &end) {
        (Included(start), Included(end)) if start == end => format!("exactly {start}"),
        (Included(start), Included(end)) => format!("from {start} to {end}"),
        _ => {
            let limits =
                [limit(&start, "at least", "more than"), limit(&end, "at most", "less than")];
            limits.into_iter().flatten().collect::<Vec<_>>().join(" and ")
        }
    }
}

fn have(range: &impl RangeBounds<usize>, noun: &str) -> String {
    let count = bounds(range);
    format!("have {count} {noun}{}", if count.ends_with(" 1") { "" } else { "s" })
}

/// A string's characters, or a collection's elements, must number within `bounds`.
#[doc(alias("UTF8LengthBetween", "SizeBetween", "SizeAtLeast"))]
pub fn length<R: RangeBounds<usize>>(bounds: R) -> Length<R, false> {
    Length(bounds)
}

/// A string's UTF-8 bytes must number within `bounds`.
#[doc(alias("LengthBetween", "LengthAtLeast", "LengthAtMost"))]
pub fn byte_length<R: RangeBounds<usize>>(bounds: R) -> Length<R, true> {
    Length(bounds)
}

/// See [`length`] and [`byte_length`].
#[derive(Clone, Debug)]
pub struct Length<R, const BYTES: bool>(R);

#[diagnostic::do_not_recommend]
impl<R: RangeBounds<usize>, const BYTES: bool> Validator<String> for Length<R, BYTES> {
    fn validate(&self, text: &String) -> Diagnostics {
        let length = if BYTES { text.len() } else { text.chars().count() };
        require::<String, ()>(self.0.contains(&length), self)
    }

    fn describe(&self) -> Option<String> {
        Some(have(&self.0, if BYTES { "byte" } else { "character" }))
    }
}

macro_rules! collection_lengths {
    ($($name:ident<$($parameter:ident),+>),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<R: RangeBounds<usize>, $($parameter),+> Validator<$name<$($parameter),+>> for Length<R, false> {
            fn validate(&self, collection: &$name<$($parameter),+>) -> Diagnostics {
                require::<$name<$($parameter),+>, ()>(self.0.contains(&collection.len()), self)
            }

            fn describe(&self) -> Option<String> {
                Some(have(&self.0, "element"))
            }
        }
    )+};
}

collection_lengths!(
    Vec<T>, VecDeque<T>, LinkedList<T>, Set<T>, BTreeSet<T>, HashSet<T, S>, BTreeMap<K, T>, HashMap<K, T, S>
);

/// The value must equal one of `choices`.
#[doc(alias("OneOf", "StringInSlice"))]
pub fn one_of<C>(choices: impl IntoIterator<Item = C>) -> Choices<C> {
    Choices { choices: choices.into_iter().collect(), are_allowed: true }
}

/// The value must equal none of `choices`.
pub fn none_of<C>(choices: impl IntoIterator<Item = C>) -> Choices<C> {
    Choices { are_allowed: false, ..one_of(choices) }
}

/// See [`one_of`] and [`none_of`].
#[derive(Clone, Debug)]
pub struct Choices<C> {
    pub(super) choices: Vec<C>,
    pub(super) are_allowed: bool,
}

/// What [`one_of`] and [`none_of`] can list.
pub trait Choice {
    /// The value as a configuration has it.
    fn spell(&self) -> String;
}

#[diagnostic::do_not_recommend]
impl<T: Model> Choice for T {
    fn spell(&self) -> String {
        self.to_tree().to_string()
    }
}

impl Choice for &str {
    fn spell(&self) -> String {
        Value::from(*self).to_string()
    }
}

impl<C: Choice> Choices<C> {
    fn rule(&self) -> String {
        let choices: Vec<String> = self.choices.iter().map(C::spell).collect();
        format!("{} {}", if self.are_allowed { "be" } else { "not be" }, listing(&choices, "or"))
    }
}

impl<C: AsRef<str>> Choices<C> {
    /// Compares strings without regard to case.
    pub fn ignore_case(self) -> ChoicesIgnoringCase<C> {
        ChoicesIgnoringCase(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: PartialEq<C>, C: Choice> Validator<T> for Choices<C> {
    fn validate(&self, value: &T) -> Diagnostics {
        require::<T, ()>(
            self.choices.iter().any(|choice| value == choice) == self.are_allowed,
            self,
        )
    }

    fn describe(&self) -> Option<String> {
        Some(self.rule())
    }
}

/// See [`Choices::ignore_case`].
#[derive(Clone, Debug)]
pub struct ChoicesIgnoringCase<C>(Choices<C>);

#[diagnostic::do_not_recommend]
impl<T: AsRef<str>, C: AsRef<str> + Choice> Validator<T> for ChoicesIgnoringCase<C> {
    fn validate(&self, value: &T) -> Diagnostics {
        let value = value.as_ref().to_lowercase();
        let is_listed = self.0.choices.iter().any(|choice| choice.as_ref().to_lowercase() == value);
        require::<T, ()>(is_listed == self.0.are_allowed, self)
    }

    fn describe(&self) -> Option<String> {
        Some(format!("{}, in any case", self.0.rule()))
    }
}

/// A string must contain a match of `pattern`. Anchor it with `^` and `$` to match the whole.
#[cfg(feature = "regex")]
#[doc(alias("RegexMatches"))]
pub fn regex(pattern: &'static str) -> Regex {
    Regex(pattern)
}

/// See [`regex()`].
#[cfg(feature = "regex")]
#[derive(Clone, Debug)]
pub struct Regex(&'static str);

#[cfg(feature = "regex")]
#[diagnostic::do_not_recommend]
impl<T: AsRef<str>> Validator<T> for Regex {
    fn validate(&self, value: &T) -> Diagnostics {
        use std::sync::{Arc, Mutex, PoisonError};
        type Compiled = Arc<Result<::regex::Regex, ::regex::Error>>;
        static COMPILED: Mutex<BTreeMap<&str, Compiled>> = Mutex::new(BTreeMap::new());

        let mut all = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        let compiled =
            all.entry(self.0).or_insert_with(|| ::regex::Regex::new(self.0).into()).clone();
        drop(all);
        match &*compiled {
            Ok(regex) => require::<T, ()>(regex.is_match(value.as_ref()), self),
            Err(error) => Error::new(format!("the provider's pattern is invalid: {error}")).into(),
        }
    }

    fn describe(&self) -> Option<String> {
        Some(format!("match `{}`", self.0))
    }

    fn faults(&self) -> Vec<String> {
        ::regex::Regex::new(self.0).err().iter().map(ToString::to_string).collect()
    }
}

/// No two elements of a list may mean the same.
#[doc(alias("UniqueValues"))]
pub fn unique() -> Unique {
    Unique(())
}

/// See [`unique`].
#[derive(Clone, Debug)]
pub struct Unique(());

fn repeats(element: &'static Shape, list: &Value) -> Diagnostics {
    let error = |index| Error::new("repeats an earlier element").at(Path::root().index(index));
    let repeats = duplicates(element, list.items(), Scope::Whole).into_iter();
    repeats.map(error).map(Diagnostic::from).collect()
}

macro_rules! unique_lists {
    ($($name:ident),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Model> Validator<$name<T>> for Unique {
            fn validate(&self, list: &$name<T>) -> Diagnostics {
                repeats(T::SHAPE, &list.to_tree())
            }

            fn describe(&self) -> Option<String> {
                Some("have no repeated element".into())
            }
        }
    )+};
}

unique_lists!(Vec, VecDeque, LinkedList);

/// No element may be null. Only a collection of `Option`s allows that in the first place.
#[doc(alias("NoNullValues"))]
pub fn no_nulls() -> NoNulls {
    NoNulls(())
}

/// See [`no_nulls`].
#[derive(Clone, Debug)]
pub struct NoNulls(());

#[diagnostic::do_not_recommend]
impl<T: Model + crate::model::support::Elements> Validator<T> for NoNulls {
    fn validate(&self, collection: &T) -> Diagnostics {
        let value = collection.to_tree();
        let nulls = value.children().enumerate().filter(|(_, element)| element.is_null());
        let error = |(at, _)| Error::new("must not be null").at(Path::from(value.step(at)));
        nulls.map(error).map(Diagnostic::from).collect()
    }

    fn describe(&self) -> Option<String> {
        Some("have no null element".into())
    }
}
