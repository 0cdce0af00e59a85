//! Runs the functions that authors give to `default_with` and `default_from`.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use super::{Config, Maybe, Model, Object};
use crate::schema::tables::ClientDefault;
use crate::value::{Result, Value};

pub fn default_with<M: Object, T: Model>(
    config: &Value,
    derive: impl FnOnce(&Config<M>) -> Result<Maybe<T>>,
) -> Result<Value> {
    DefaultOf::<T>::into_value(derive(&Config::new(config.clone()))?)
}

pub fn default_from<M: Object, T: Model, Signature>(
    function: impl DefaultFrom<M, T, Signature>,
) -> ClientDefault {
    function.erase()
}

/// A function that `default_from` accepts. `Signature` keeps the two impls apart.
#[diagnostic::on_unimplemented(
    message = "this is no function for `default_from`",
    note = "write `fn(&Client) -> {T}`, or `fn(&Client, &Config<{M}>) -> Result<{T}>`; an `Option` or a `Maybe` of the value serves too"
)]
pub trait DefaultFrom<M, T, Signature> {
    fn erase(self) -> ClientDefault;
}

#[diagnostic::do_not_recommend]
impl<M, T, C: 'static, D: DefaultOf<T>, F> DefaultFrom<M, T, fn(C) -> D> for F
where
    F: Fn(&C) -> D + 'static,
{
    fn erase(self) -> ClientDefault {
        ClientDefault::new(move |client, _| self(client).into_value())
    }
}

#[diagnostic::do_not_recommend]
impl<M, T, C: 'static, D: DefaultOf<T>, F> DefaultFrom<M, T, fn(C, M) -> D> for F
where
    F: Fn(&C, &Config<M>) -> Result<D> + 'static,
{
    fn erase(self) -> ClientDefault {
        ClientDefault::new(move |client, config| {
            self(client, &Config::new(config.clone()))?.into_value()
        })
    }
}

/// What can be the default of a field that holds a `T`.
pub trait DefaultOf<T> {
    fn into_value(self) -> Result<Value>;
}

impl<T: Model> DefaultOf<T> for T {
    fn into_value(self) -> Result<Value> {
        self.to_value()
    }
}

impl<T: Model> DefaultOf<T> for Option<T> {
    fn into_value(self) -> Result<Value> {
        self.to_value()
    }
}

impl<T: Model> DefaultOf<T> for Maybe<T> {
    fn into_value(self) -> Result<Value> {
        match self {
            Self::Known(value) => value.to_value(),
            Self::Unknown => Ok(Value::UNKNOWN),
            Self::Null => Ok(Value::Null),
        }
    }
}
