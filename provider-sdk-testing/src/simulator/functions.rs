//! Calling a provider's functions.

use provider_sdk::value::{Error, Value};
use serde::Serialize;

use super::run::failure;
use super::terraform::Function;
use super::terraform::values::coalesced;
use super::{Result, Simulator, value_of, view};
use crate::failure::{OrPanic, expect_error};
use crate::json::{Diagnostic, Observed};

/// Functions.
impl Simulator {
    /// Calls the provider's function `name`. `arguments` is a JSON array, or a tuple.
    #[track_caller]
    pub fn call(&mut self, name: &str, arguments: impl Serialize) -> Observed {
        self.try_call(name, arguments).or_panic()
    }

    /// [`call`](Self::call), which may fail.
    #[track_caller]
    pub fn try_call(&mut self, name: &str, arguments: impl Serialize) -> Result<Observed> {
        let arguments = value_of(arguments);
        self.step("call", |run, _| {
            let refusal = |detail: String| {
                let summary = format!("Error in the call of `{name}`");
                failure(vec![Diagnostic { summary, detail, ..Diagnostic::default() }])
            };
            let functions = &run.release.schemas.functions;
            let function = functions.get(name).ok_or_else(|| {
                let names = Vec::from_iter(functions.keys());
                refusal(format!("the provider has no such function; it has {names:?}"))
            })?;
            let arguments = converted(function, &arguments).map_err(refusal)?;
            let result = run.start().session().call_function(name, function, &arguments);
            result.map(view::unmarked).map_err(refusal)
        })
    }

    /// Expects [`call`](Self::call) to fail, and returns the error, which must contain `text`.
    #[track_caller]
    pub fn call_error(&mut self, name: &str, arguments: impl Serialize, text: &str) -> Diagnostic {
        expect_error("the call", self.try_call(name, arguments), text)
    }
}

/// Does what Terraform does to arguments before it calls a function.
fn converted(function: &Function, arguments: &Value) -> std::result::Result<Vec<Value>, String> {
    let arguments = match arguments {
        // That is what `()` is in JSON.
        Value::Null => &[],
        _ => arguments.as_slice().ok_or("give the arguments as a JSON array, or as a tuple")?,
    };
    let fixed = function.parameters.len();
    let miscount = || format!("it has {fixed} parameters, and got {} arguments", arguments.len());
    if arguments.len() < fixed {
        return Err(miscount());
    }
    let convert = |(index, argument): (usize, &Value)| {
        let parameter = function.parameter(index).ok_or_else(miscount)?;
        let value = if argument.is_null() && !parameter.allows_null {
            Err(Error::new("the argument must not be null"))
        } else {
            argument.clone().convert(&parameter.ty)
        };
        value.map(coalesced).map_err(|error| parameter.refusal(&error.to_string()))
    };
    arguments.iter().enumerate().map(convert).collect()
}
