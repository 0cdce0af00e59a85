//! The RPCs that need no client: schemas and validation.

use std::sync::Arc;

use super::concept::Concept;
use super::encoded::Encoded;
use super::instance::Instance;
use super::registry::Registry;
use super::supervise::Outcome;
use crate::validate::Validation;

impl Instance {
    /// Runs `describe` on a provider that has passed its check. Descriptions and defaults run the
    /// author's code, so this is a call like any other.
    pub(crate) async fn describe<T: Default + Send + 'static>(
        self: Arc<Self>,
        describe: fn(&Registry) -> T,
    ) -> Outcome<T> {
        self.run("describe", "the provider".into(), move |call, _| {
            call.report(call.instance.registry.check());
            Ok(describe(&call.instance.registry))
        })
        .await
    }

    pub(crate) async fn validate<H: 'static>(
        self: Arc<Self>,
        concept: fn(&Registry) -> &Concept<H>,
        name: String,
        config: Encoded,
        allows_write_only: bool,
    ) -> Outcome<()> {
        self.run("validate", name, move |call, name| {
            let entry = concept(&call.instance.registry).get(name)?;
            let config = entry.decode_config(&config, call)?;
            call.report(Validation::run(entry.schema, &config, allows_write_only));
            Ok(())
        })
        .await
    }
}
