//! GenerateResourceConfig: the least configuration that plans no change.

use std::sync::Arc;

use bytes::Bytes;

use super::encoded::Encoded;
use super::instance::Instance;
use super::supervise::Outcome;
use crate::validate::reduce_to_config;
use crate::value::Error;

impl Instance {
    pub(crate) async fn generate_config(
        self: Arc<Self>,
        name: String,
        state: Encoded,
    ) -> Outcome<Bytes> {
        self.run("generate the configuration of", name, move |call, name| {
            let entry = call.instance.registry.resources.get(name)?;
            let mut config = entry.decode(&state, call)?;
            if config.is_null() {
                return Err(Error::new(
                    "Terraform sent no state, as version 1.14.0 does. Use 1.14.1 or later.",
                ));
            }
            reduce_to_config(entry.schema, &mut config);
            entry.encode(&config)
        })
        .await
    }
}
