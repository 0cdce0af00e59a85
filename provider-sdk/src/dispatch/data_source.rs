//! ReadDataSource.

use std::sync::Arc;

use bytes::Bytes;

use super::call::Deferral;
use super::encoded::Encoded;
use super::instance::Instance;
use super::supervise::Outcome;
use crate::plan::Keep;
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
            call.receive_meta(&meta)?;
            call.start_timeout(entry.schema, "read", &config);
            let outcome = entry.input_of(&config, call).and_then(|input| {
                let answer =
                    call.wait(entry.handler.read(call, &call.instance.client()?, &input))?;
                Ok(entry.state_of(answer, &input, Keep::UsersValues, call))
            });
            match outcome {
                Ok(state) => Ok((entry.encode(&state)?, None)),
                Err(error) => {
                    Ok((entry.encode(&Value::UNKNOWN)?, Some(call.defer(error, allows_deferral)?)))
                }
            }
        })
        .await
    }
}
