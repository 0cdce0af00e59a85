//! Validating and configuring the provider itself.

use std::sync::Arc;

use super::call::Call;
use super::encoded::Encoded;
use super::instance::{Client, Instance};
use super::supervise::Outcome;
use crate::plan::with_defaults;
use crate::provider::lock;
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::validate::{Validation, are_exclusive, is_set};
use crate::value::{Diagnostic, Value};

impl Instance {
    pub(crate) async fn validate_provider(self: Arc<Self>, config: Encoded) -> Outcome<()> {
        self.run("validate", "the provider".into(), move |call, _| {
            let provider = &call.instance.registry.provider;
            let mut config = provider.decode_config(&config, call)?;
            // The environment of a later plan may differ from this one.
            fill_omitted(provider.schema, &mut config, &mut |_, _| Value::UNKNOWN);
            call.report(Validation::run(provider.schema, &config, false));
            Ok(())
        })
        .await
    }

    pub(crate) async fn configure(
        self: Arc<Self>,
        config: Encoded,
        version: String,
    ) -> Outcome<()> {
        self.run("configure", "the provider".into(), move |call, _| {
            let registry = &call.instance.registry;
            let schema = registry.provider.schema;
            lock(&call.instance.configured).has_placeholder_blocks = version.starts_with("0.");
            let mut config = registry.provider.decode_config(&config, call)?;
            if let Some(field) =
                schema.fields.iter().find(|f| f.shape.needs_unknown_part(config.attr(f.name)))
            {
                lock(&call.instance.configured).client = Client::Unknown(field.name);
                return Ok(());
            }
            fill_omitted(schema, &mut config, &mut |field, variable| {
                call.read_variable(field, variable)
            });
            registry.provider.hide_secrets(&config, &call.context);
            lock(&call.instance.configured).secrets = call.context.secrets().clone();
            if !call.has_errors() {
                // Terraform has shown the warnings already.
                call.report(Validation::run(schema, &config, false).errors().cloned());
            }
            if !call.has_errors() {
                let input = with_defaults(schema, &config)?.into_owned();
                let client = call.wait(async {
                    (registry.connect)(input, version, call.context.clone()).await
                })?;
                let mut configured = lock(&call.instance.configured);
                configured.client = Client::Ready(client);
                // With those that `configure` has hidden itself.
                configured.secrets = call.context.secrets().clone();
            }
            Ok(())
        })
        .await
    }
}

impl Call {
    /// An empty variable counts as unset.
    fn read_variable(&self, field: &Field, variable: &str) -> Value {
        let name = field.name;
        let Some(text) = (self.instance.registry.environment)(variable).filter(|t| !t.is_empty())
        else {
            if !field.shape.nullable
                && field.extras.default.is_none()
                && !field.is_null_when_empty()
            {
                let detail = format!(
                    "Set `{name}` in the provider block, or {variable} in the environment."
                );
                self.context
                    .report(Diagnostic::error(format!("The provider needs `{name}`"), detail));
            }
            return Value::Null;
        };
        let text = match field.shape.kind {
            Kind::String => text,
            _ => text.trim().to_lowercase(),
        };
        let value = match (field.shape.kind, text.as_str()) {
            (Kind::Bool, "1") => Ok(Value::Bool(true)),
            (Kind::Bool, "0") => Ok(Value::Bool(false)),
            _ => Value::from(text).convert(&field.shape.value_type()),
        };
        let problems = match &value {
            Ok(value) => {
                Validation::of_field(field, value).errors().map(|e| e.detail.clone()).collect()
            }
            Err(error) => vec![error.message().to_owned()],
        };
        self.report(problems.into_iter().map(|problem| {
            let detail = format!("The environment's {variable} supplies `{name}`: {problem}");
            Diagnostic::error(format!("Invalid value in {variable}"), detail)
        }));
        value.unwrap_or_default()
    }
}

/// Gives each omitted `env` field a value, unless the user set one that excludes it.
fn fill_omitted(
    schema: &Schema,
    object: &mut Value,
    source: &mut dyn FnMut(&Field, &str) -> Value,
) {
    let written = object.clone();
    let is_excluded = |field| {
        let mut others = schema.fields.iter();
        others.any(|other| {
            is_set(other, &written) == Some(true) && are_exclusive(schema, field, other)
        })
    };
    for field in schema.fields {
        let Some(value) = object.attr_mut(field.name) else { continue };
        match field.extras.env {
            Some(variable) if value.is_null() && !is_excluded(field) => {
                *value = source(field, variable)
            }
            _ => fill_inside(field.shape, value, source),
        }
    }
}

fn fill_inside(shape: &Shape, value: &mut Value, source: &mut dyn FnMut(&Field, &str) -> Value) {
    match shape.kind {
        _ if !shape.has(Contents::ENV) => {}
        Kind::Object(schema) => fill_omitted(schema, value, source),
        _ => (shape.element_shapes().zip(value.children_mut()))
            .for_each(|(shape, item)| fill_inside(shape, item, source)),
    }
}
