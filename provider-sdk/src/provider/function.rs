//! Provider-defined functions.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use crate::model::Model;
use crate::schema::{Schema, Shape};
use crate::value::{Error, Result, Value};

/// A function that configurations can call. Implemented by [`#[function]`](macro@crate::function),
/// which has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a provider function",
    note = "put `#[provider_sdk::function]` on the function"
)]
pub trait Function: 'static {
    #[doc(hidden)]
    const SIGNATURE: &'static Signature;

    /// Takes the arguments as an object.
    #[doc(hidden)]
    async fn call(arguments: Value) -> Result<Value>;
}

pub struct Signature {
    pub name: &'static str,
    /// Holds the function's description and deprecation too.
    pub parameters: &'static Schema,
    pub result: &'static Shape,
}

#[diagnostic::on_unimplemented(
    message = "a function cannot return `{Self}` to Terraform",
    note = "return a type that a field could have, or a `Result` of one"
)]
pub trait FunctionResult {
    const SHAPE: &'static Shape;
    fn into_value(self) -> Result<Value>;
}

#[diagnostic::do_not_recommend]
impl<T: Model> FunctionResult for T {
    const SHAPE: &'static Shape = T::SHAPE;

    fn into_value(self) -> Result<Value> {
        // The path would be mistaken for a parameter's.
        self.to_value().map_err(|error| Error::new(format!("the result: {error}")))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Model, E: Into<Error>> FunctionResult for Result<T, E> {
    const SHAPE: &'static Shape = T::SHAPE;

    fn into_value(self) -> Result<Value> {
        self.map_err(Into::into)?.into_value()
    }
}
