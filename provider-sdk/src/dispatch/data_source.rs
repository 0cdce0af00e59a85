//! ReadDataSource.

use std::sync::Arc;

use bytes::Bytes;

use super::call::Deferral;
use super::encoded::Encoded;
use super::instance::Instance;
use super::supervise::Outcome;
use crate::plan::with_defaults;
use crate::value::Value;

impl Instance {
    pub(crate) async fn read_data_source(
        self: Arc<Self>,
        name: String,
        config: Encoded,
        meta: Encoded,
        allows_deferral: bool,
    ) -> Outcome<(Bytes, Option<Deferral>)> {
        self.run("read", name, move |call, name| {
            let entry = call.instance.registry.data_sources.get(name)?;
            let config = entry.decode_config(&config, call)?;
            let input = with_defaults(entry.schema, &config)?;
            call.receive_meta(&meta)?;
            call.start_timeout(entry.schema, "read", &config);
            let outcome = (call.instance.client())
                .and_then(|client| call.wait(entry.handler.read(call, &client, &input)));
            match outcome {
                Ok(answer) => Ok((entry.encode(&entry.state_of(answer, &input, call))?, None)),
                Err(error) => {
                    Ok((entry.encode(&Value::UNKNOWN)?, Some(call.defer(error, allows_deferral)?)))
                }
            }
        })
        .await
    }
}
