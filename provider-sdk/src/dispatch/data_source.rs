//! ReadDataSource.

use std::sync::Arc;

use bytes::Bytes;

use super::call::{Answer, Deferral};
use super::instance::Instance;
use super::registry::Encoded;
use crate::plan::{reconcile, with_defaults};
use crate::value::Value;

impl Instance {
    pub(crate) async fn read_data_source(
        self: Arc<Self>,
        name: String,
        config: Encoded,
        meta: Encoded,
        allows_deferral: bool,
    ) -> Answer<(Bytes, Option<Deferral>)> {
        self.answer("read", name, move |call, name| {
            let entry = call.instance.registry.data_sources.get(name)?;
            let config = entry.decode_config(&config, &call.context)?;
            let input = with_defaults(entry.schema, &config)?;
            call.receive_meta(&meta)?;
            call.start_timeout(entry.schema, "read", &config);
            let outcome = (call.instance.client()).and_then(|client| {
                call.wait(entry.handler.read(&client, &input, call.context.clone()))
            });
            match outcome {
                Ok(state) => {
                    let mut state = entry.accept(state, &call.context);
                    reconcile(entry.schema, &mut state, &input);
                    entry.schema.copy_timeouts(&config, &mut state);
                    Ok((entry.encode(&state)?, None))
                }
                Err(error) => {
                    Ok((entry.encode(&Value::UNKNOWN)?, Some(call.defer(error, allows_deferral)?)))
                }
            }
        })
        .await
    }
}
