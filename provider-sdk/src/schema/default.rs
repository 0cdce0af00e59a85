//! Where the value of an omitted field comes from.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::any::{Any, TypeId, type_name};

use crate::value::{Error, Result, Value};

#[derive(Clone, Copy)]
pub enum Fallback {
    /// A string literal, kept as the author spelt it.
    Text(&'static str),
    Value(&'static Value),
    Expression(fn() -> Value),
    /// Takes the configuration of the object that holds the field.
    Derived(fn(&Value) -> Result<Value>),
    FromClient(&'static (dyn Fn() -> ClientDefault + Sync)),
}

impl Fallback {
    /// The default, if it is the same for every configuration.
    pub(crate) fn fixed(&self) -> Option<Value> {
        let mut value = match self {
            Self::Text(text) => Value::from(*text),
            Self::Value(value) => (*value).clone(),
            Self::Expression(evaluate) => evaluate(),
            Self::Derived(_) | Self::FromClient(_) => return None,
        };
        value.normalize();
        Some(value)
    }

    /// `config` is the configuration of the object that holds the field.
    pub(crate) fn evaluate(&self, config: &Value, client: Option<&dyn Any>) -> Result<Value> {
        let mut value = match (self, client) {
            (Self::Derived(derive), _) => derive(config)?,
            (Self::FromClient(function), Some(client)) => function().evaluate(client, config)?,
            (Self::FromClient(_), None) => Value::UNKNOWN,
            _ => return Ok(self.fixed().unwrap_or_default()),
        };
        value.normalize();
        Ok(value)
    }
}

/// The function of a `default_from`, without its types.
pub struct ClientDefault {
    pub(crate) client: TypeId,
    client_name: &'static str,
    function: Box<Function>,
}

type Function = dyn Fn(&dyn Any, &Value) -> Option<Result<Value>>;

impl ClientDefault {
    pub(crate) fn new<C: 'static>(
        function: impl Fn(&C, &Value) -> Result<Value> + 'static,
    ) -> Self {
        Self {
            client: TypeId::of::<C>(),
            client_name: type_name::<C>(),
            function: Box::new(move |client, config| {
                Some(function(client.downcast_ref()?, config))
            }),
        }
    }

    fn evaluate(&self, client: &dyn Any, config: &Value) -> Result<Value> {
        (self.function)(client, config).unwrap_or_else(|| Err(Error::new(self.wrong_client())))
    }

    pub(crate) fn wrong_client(&self) -> String {
        format!("`default_from` takes a `{}`, which is not the provider's client", self.client_name)
    }
}
