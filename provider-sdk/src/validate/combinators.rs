//! Validators made of others.

use super::Validator;
use crate::value::{Diagnostics, Error};

/// Every validator of a tuple must pass. Useful inside [`any`].
pub fn all<V>(validators: V) -> All<V> {
    All(validators)
}

/// See [`all`].
#[derive(Clone, Debug)]
pub struct All<V>(V);

/// One validator of a tuple must pass. The warnings are those of the first that does.
pub fn any<V>(validators: V) -> Any<V> {
    Any { validators, keeps_all_warnings: false }
}

/// See [`any`].
#[derive(Clone, Debug)]
pub struct Any<V> {
    validators: V,
    keeps_all_warnings: bool,
}

impl<V> Any<V> {
    /// Reports the warnings of every validator, whether it passes or not.
    #[must_use]
    pub fn with_all_warnings(self) -> Self {
        Self { keeps_all_warnings: true, ..self }
    }
}

fn choose(results: &[Diagnostics], keeps_all_warnings: bool) -> Diagnostics {
    let mut chosen: Diagnostics = results.iter().flat_map(Diagnostics::warnings).cloned().collect();
    match results.iter().find(|result| !result.has_errors()) {
        Some(passed) if !keeps_all_warnings => return passed.clone(),
        Some(_) => {}
        None => {
            let errors = results.iter().map(|result| {
                result.errors().map(ToString::to_string).collect::<Vec<_>>().join(" and ")
            });
            chosen.push(Error::new(errors.collect::<Vec<_>>().join(", or ")));
        }
    }
    chosen
}

macro_rules! tuples {
    ($(($($name:ident $via:ident $index:tt),+))+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, $($via, $name: Validator<T, $via>),+> Validator<T, ($($via,)+)> for All<($($name,)+)> {
            fn validate(&self, value: &T) -> Diagnostics {
                [$(self.0.$index.validate(value)),+].into_iter().flatten().collect()
            }

            fn describe(&self) -> Option<String> {
                Some([$(self.0.$index.describe()?),+].join(" and "))
            }

            fn faults(&self) -> Vec<String> {
                [$(self.0.$index.faults()),+].concat()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, $($via, $name: Validator<T, $via>),+> Validator<T, ($($via,)+)> for Any<($($name,)+)> {
            fn validate(&self, value: &T) -> Diagnostics {
                choose(&[$(self.validators.$index.validate(value)),+], self.keeps_all_warnings)
            }

            fn describe(&self) -> Option<String> {
                Some([$(self.validators.$index.describe()?),+].join(", or "))
            }

            fn faults(&self) -> Vec<String> {
                [$(self.validators.$index.faults()),+].concat()
            }
        }
    )+};
}

tuples! {
    (A ViaA 0, B ViaB 1)
    (A ViaA 0, B ViaB 1, C ViaC 2)
    (A ViaA 0, B ViaB 1, C ViaC 2, D ViaD 3)
    (A ViaA 0, B ViaB 1, C ViaC 2, D ViaD 3, E ViaE 4)
}
