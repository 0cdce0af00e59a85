//! Opening, renewing and closing ephemeral resources.

use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;

use super::call::{Call, Deferral};
use super::encoded::Encoded;
use super::instance::Instance;
use super::supervise::Outcome;
use crate::plan::{Proposal, check_result, with_defaults};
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
        let private = self.context.private_data().0.clone();
        Leased { private, renew_at: renewal.time(), ..Leased::default() }
    }
}

impl Instance {
    pub(crate) async fn open(
        self: Arc<Self>,
        name: String,
        config: Encoded,
        allows_deferral: bool,
    ) -> Outcome<Leased> {
        self.run("open", name, move |call, name| {
            let entry = call.instance.registry.ephemerals.get(name)?;
            let schema = entry.schema;
            let context = &call.context;
            let renewal = Renewal::never();
            let config = entry.decode_config(&config, call)?;
            let input = with_defaults(schema, &config)?;
            // Terraform holds the result to the rules of a plan.
            let promised = Proposal::new(schema, &input, &Value::Null).1.planned;
            call.start_timeout(schema, "open", &config);
            let client = call.instance.client();
            let outcome = (client.clone()).and_then(|client| {
                call.wait(entry.handler.open(&client, &input, renewal.clone(), context.clone()))
            });
            let result = match outcome {
                Ok(answer) => entry.state_of(answer, &promised, call),
                Err(error) => {
                    let deferral = Some(call.defer(error, allows_deferral)?);
                    return Ok(Leased {
                        result: entry.encode(&promised)?,
                        deferral,
                        ..Leased::default()
                    });
                }
            };
            call.report(check_result(schema, &promised, &result));
            if call.has_errors() {
                // Terraform does not close what failed to open.
                call.wait(entry.handler.close(&client?, context.clone()))?;
            }
            // `renew` and `close` handle the same secrets, but Terraform does not send them again.
            let secrets = entry.lasting_secrets(&result);
            lock(&call.instance.configured).secrets.merge(secrets);
            Ok(Leased { result: entry.encode(&result)?, ..call.leased(&renewal) })
        })
        .await
    }

    pub(crate) async fn renew(self: Arc<Self>, name: String, private: Bytes) -> Outcome<Leased> {
        let before = private.clone();
        let renewing = self.run("renew", name, move |call, name| {
            let entry = call.instance.registry.ephemerals.get(name)?;
            let renewal = Renewal::never();
            *call.context.private_data() = Private(private);
            call.wait(entry.handler.renew(
                &call.instance.client()?,
                renewal.clone(),
                call.context.clone(),
            ))?;
            Ok(call.leased(&renewal))
        });
        let mut outcome = renewing.await;
        if outcome.diagnostics.has_errors() {
            // OpenTofu closes with the private data of even a failed renewal.
            outcome.value = Leased { private: before, ..Leased::default() };
        }
        outcome
    }

    pub(crate) async fn close(self: Arc<Self>, name: String, private: Bytes) -> Outcome<()> {
        self.run("close", name, move |call, name| {
            let entry = call.instance.registry.ephemerals.get(name)?;
            if call.instance.is_config_unknown() {
                return Ok(());
            }
            *call.context.private_data() = Private(private);
            call.wait(entry.handler.close(&call.instance.client()?, call.context.clone()))
        })
        .await
    }
}
