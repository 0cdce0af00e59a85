//! PlanAction and InvokeAction.

use std::sync::Arc;

use tokio::sync::mpsc;

use super::call::Deferral;
use super::encoded::Encoded;
use super::instance::Instance;
use super::supervise::Outcome;
use crate::provider::Progress;
use crate::validate::Validation;

impl Instance {
    pub(crate) async fn plan_action(
        self: Arc<Self>,
        name: String,
        config: Encoded,
        allows_deferral: bool,
    ) -> Outcome<Option<Deferral>> {
        self.run("plan", name, move |call, name| {
            let entry = call.instance.registry.actions.get(name)?;
            if allows_deferral && call.instance.is_config_unknown() {
                return Ok(Some(Deferral::ProviderConfigUnknown));
            }
            let config = entry.decode_config(&config, call)?;
            // Variables were unknown when Terraform validated it, and it does not validate again.
            call.report(Validation::run(entry.schema, &config, true).errors().cloned());
            if !call.has_errors() {
                let client = call.instance.client().ok();
                call.wait(entry.handler.plan(client.as_ref(), config, call.context.clone()))?;
            }
            Ok(None)
        })
        .await
    }

    pub(crate) async fn invoke(
        self: Arc<Self>,
        name: String,
        config: Encoded,
        messages: mpsc::Sender<String>,
    ) -> Outcome<()> {
        self.run("invoke", name, move |call, name| {
            let entry = call.instance.registry.actions.get(name)?;
            let config = entry.decode_config(&config, call)?;
            call.report(Validation::run(entry.schema, &config, true).errors().cloned());
            if call.has_errors() {
                return Ok(());
            }
            let input = entry.input_of(&config, call)?;
            call.start_timeout(entry.schema, "invoke", &config);
            let progress = Progress { messages, context: call.context.clone() };
            call.wait(entry.handler.invoke(&call.instance.client()?, &input, progress))
        })
        .await
    }
}
