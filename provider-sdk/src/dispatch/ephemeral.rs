//! Opening, renewing and closing ephemeral resources.

use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;

use super::call::{Call, Deferral};
use super::encoded::Encoded;
use super::instance::Instance;
use super::supervise::Outcome;
use crate::plan::{Keep, Proposal, check_result, with_defaults};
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
            // Terraform holds the result to the rules of a plan.
            let promise =
                |input: &Value| Proposal::new(schema, input, &Value::Null, &Value::Null).1.planned;
            call.start_timeout(schema, "open", &config);
            let outcome = entry.input_of(&config, call).and_then(|input| {
                let client = call.instance.client()?;
                let opening = entry.handler.open(&client, &input, renewal.clone(), context.clone());
                Ok((call.wait(opening)?, promise(&input)))
            });
            let (answer, promised) = match outcome {
                Ok(opened) => opened,
                Err(error) => {
                    let deferral = Some(call.defer(error, allows_deferral)?);
                    let result = entry.encode(&promise(&*with_defaults(schema, &config)?))?;
                    return Ok(Leased { result, deferral, ..Leased::default() });
                }
            };
            let result = entry.state_of(answer, &promised, Keep::UsersValues, call);
            call.report(check_result(schema, &promised, &result, &Value::Null));
            if call.has_errors() {
                // Terraform does not close what failed to open.
                call.wait(entry.handler.close(&call.instance.client()?, context.clone()))?;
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
