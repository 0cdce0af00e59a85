//! Opening, renewing and closing ephemeral resources.

use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;

use super::call::{Answer, Call, Deferral};
use super::instance::Instance;
use super::registry::Encoded;
use crate::plan::{Proposal, check_result, reconcile, with_defaults};
use crate::provider::{Private, Renewal, lock};
use crate::value::Value;

#[derive(Default)]
pub(crate) struct Leased {
    pub(crate) result: Bytes,
    pub(crate) private: Bytes,
    pub(crate) renew_at: Option<SystemTime>,
    pub(crate) deferral: Option<Deferral>,
}

impl Call {
    fn leased(&self, renewal: &Renewal) -> Leased {
        let private = self.context.data().private.0.clone();
        Leased { private, renew_at: renewal.time(), ..Leased::default() }
    }
}

impl Instance {
    pub(crate) async fn open(
        self: Arc<Self>,
        name: String,
        config: Encoded,
        allows_deferral: bool,
    ) -> Answer<Leased> {
        self.answer("open", name, move |call, name| {
            let entry = call.instance.registry.ephemerals.get(name)?;
            let (schema, context, renewal) = (entry.schema, &call.context, Renewal::never());
            let config = entry.decode_config(&config, context)?;
            let input = with_defaults(schema, &config)?;
            // Terraform holds the result to the rules of a plan.
            let promised = Proposal::new(schema, &input, &Value::Null).1.planned;
            call.start_timeout(schema, "open", &config);
            let client = call.instance.client();
            let outcome = (client.clone()).and_then(|client| {
                call.wait(entry.handler.open(&client, &input, renewal.clone(), context.clone()))
            });
            let mut result = match outcome {
                Ok(result) => entry.accept(result, context),
                Err(error) => {
                    let deferral = Some(call.defer(error, allows_deferral)?);
                    return Ok(Leased {
                        result: entry.encode(&promised)?,
                        deferral,
                        ..Leased::default()
                    });
                }
            };
            reconcile(schema, &mut result, &promised);
            schema.copy_timeouts(&config, &mut result);
            call.report(check_result(schema, &promised, &result));
            if call.has_errors() {
                // Terraform does not close what failed to open.
                call.wait(entry.handler.close(&client?, context.clone()))?;
            }
            // `renew` and `close` handle the same secrets, but Terraform does not send them again.
            let mut secrets = Vec::new();
            schema.secrets(&result, &mut secrets);
            lock(&call.instance.session).secrets.add(&secrets);
            Ok(Leased { result: entry.encode(&result)?, ..call.leased(&renewal) })
        })
        .await
    }

    pub(crate) async fn renew(self: Arc<Self>, name: String, private: Bytes) -> Answer<Leased> {
        let before = private.clone();
        let answer = self.answer("renew", name, move |call, name| {
            let entry = call.instance.registry.ephemerals.get(name)?;
            let renewal = Renewal::never();
            call.context.data().private = Private(private);
            call.wait(entry.handler.renew(
                &call.instance.client()?,
                renewal.clone(),
                call.context.clone(),
            ))?;
            Ok(call.leased(&renewal))
        });
        let mut answer = answer.await;
        if answer.diagnostics.has_errors() {
            // OpenTofu closes with the private data of even a failed renewal.
            answer.value = Leased { private: before, ..Leased::default() };
        }
        answer
    }

    pub(crate) async fn close(self: Arc<Self>, name: String, private: Bytes) -> Answer<()> {
        self.answer("close", name, move |call, name| {
            let entry = call.instance.registry.ephemerals.get(name)?;
            if call.instance.is_config_unknown() {
                return Ok(());
            }
            call.context.data().private = Private(private);
            call.wait(entry.handler.close(&call.instance.client()?, call.context.clone()))
        })
        .await
    }
}
