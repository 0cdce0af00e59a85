//! CallFunction.

use std::sync::Arc;

use bytes::Bytes;

use super::call::Call;
use super::encoded::Encoded;
use super::instance::Instance;
use crate::schema::Schema;
use crate::schema::tables::Words;
use crate::validate::Validation;
use crate::value::{Budget, Diagnostic, Error, Path, Result, Step, Value};

/// The one error that a function can report.
pub(crate) struct FunctionError {
    pub(crate) text: String,
    /// The position among the arguments of the call.
    pub(crate) argument: Option<usize>,
}

impl Instance {
    pub(crate) async fn call_function(
        self: Arc<Self>,
        name: String,
        arguments: Vec<Encoded>,
    ) -> Result<Bytes, FunctionError> {
        let parameters = self.registry.functions.get(&name).ok().map(|entry| entry.schema);
        let work = move |call: &Call, name: &str| {
            // A summary keeps the path out of the text; Terraform names the argument itself.
            run(call, name, &arguments).map_err(|error| error.with_summary("The call failed"))
        };
        let outcome = self.run("call", name, work).await;
        let error = outcome.diagnostics.errors().next().map(|error| locate(parameters, error));
        error.map_or(Ok(outcome.value), Err)
    }
}

fn run(call: &Call, name: &str, arguments: &[Encoded]) -> Result<Bytes> {
    let entry = call.instance.registry.functions.get(name)?;
    let mut rest = arguments.iter();
    let mut budget = Budget::default();
    let mut object = crate::value::Map::new();
    for field in entry.schema.fields {
        let value = match field.shape.element().filter(|_| field.is(Words::VARIADIC)) {
            Some(element) => {
                let ty = element.value_type();
                rest.by_ref()
                    .map(|argument| argument.decode(&ty, &mut budget))
                    .collect::<Result<_>>()
                    .map(Value::List)
            }
            None => (rest.next().ok_or_else(|| Error::new("the argument is missing")))
                .and_then(|argument| argument.decode(&field.shape.value_type(), &mut budget)),
        };
        object.insert(field.name, value.map_err(|error| error.at(field.name))?);
    }
    if rest.next().is_some() {
        return Err(Error::new(format!(
            "The function takes {} arguments.",
            entry.schema.fields.len()
        )));
    }
    let object = Value::Object(object);
    entry.hide_secrets(&object, &call.context);
    call.report(Validation::run(entry.schema, &object, false));
    if call.has_errors() {
        return Ok(Bytes::new());
    }
    let arguments = crate::plan::with_defaults(entry.schema, &object)?.into_owned();
    let result = call.wait((entry.handler.call)(arguments))?;
    Ok(result.to_msgpack(&entry.signature().result.value_type())?.into())
}

fn locate(parameters: Option<&Schema>, error: &Diagnostic) -> FunctionError {
    let found =
        parameters.zip(error.path.steps().split_first()).and_then(|(schema, (first, rest))| {
            let position = schema.fields.iter().position(|field| field.name == first.as_key())?;
            Some(match rest {
                [Step::Index(index), rest @ ..] if schema.fields[position].is(Words::VARIADIC) => {
                    (position + index, rest)
                }
                _ if schema.fields[position].is(Words::VARIADIC) => return None,
                _ => (position, rest),
            })
        });
    let inside: Path = found.map_or(error.path.steps(), |(_, rest)| rest).iter().cloned().collect();
    let detail = if error.detail.is_empty() { &error.summary } else { &error.detail };
    // Terraform ends the sentence.
    let detail = detail.trim_end_matches('.');
    let text = if inside.is_root() { detail.to_owned() } else { format!("{inside}: {detail}") };
    FunctionError { text, argument: found.map(|(position, _)| position) }
}
