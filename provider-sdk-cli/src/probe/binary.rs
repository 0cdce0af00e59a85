//! The process under probe. These are all the calls that it ever gets.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result, anyhow, bail, ensure};
use provider_sdk::value::{Type, Value};
use provider_sdk_proto::client::{Error, Launcher, Plugin};
use provider_sdk_proto::tfplugin6::attribute_path::step::Selector;
use provider_sdk_proto::tfplugin6::{
    self as pb, get_resource_identity_schemas, plan_resource_change, validate_resource_config,
};
use provider_sdk_testing::json::ProviderSchema;
use tokio::runtime::{self, Runtime};

use super::findings::{FieldPath, Seen, abridge};
use super::isolation::Isolation;
use super::schema;

/// A call that takes longer is most likely waiting for a network that it cannot reach.
const PATIENCE: Duration = Duration::from_secs(20);
const SCHEMA_PATIENCE: Duration = Duration::from_secs(300);

const CAPABILITIES: pb::ClientCapabilities =
    pb::ClientCapabilities { deferral_allowed: false, write_only_attributes_allowed: true };

/// A provider's binary, which is launched when it is needed and again after each crash.
pub struct Binary {
    path: PathBuf,
    running: Option<Running>,
    /// Whether a new process must be asked for its schema before anything else.
    needs_schema_call: bool,
    /// Why it does not start. Once that is known, no more launches are tried.
    launch_failure: Option<String>,
    crashes: usize,
    runtime: Runtime,
}

struct Running {
    plugin: Plugin,
    _isolation: Isolation,
}

/// An error diagnostic.
pub struct Refusal {
    pub path: FieldPath,
    pub text: String,
}

pub struct Plan {
    pub state: Value,
    pub replaces: Vec<FieldPath>,
    /// Whether SDKv2 made it.
    pub is_legacy: bool,
}

impl Binary {
    /// A provider that was written with anything, and its schema: all of it, or just the types
    /// that `wanted` has too.
    pub fn open(path: &Path, wanted: Option<&ProviderSchema>) -> Result<(Self, ProviderSchema)> {
        check_is_binary(path)?;
        let open = || -> Result<_> {
            let mut binary = Self::unstarted(path)?;
            let schema = binary.schema(wanted)?;
            Ok((binary, schema))
        };
        open().with_context(|| format!("cannot probe `{}`", path.display()))
    }

    /// A provider that needs no call for its schema, as one that is built with the SDK.
    pub fn unstarted(path: &Path) -> Result<Self> {
        Ok(Self {
            path: std::path::absolute(path)?,
            running: None,
            needs_schema_call: false,
            launch_failure: None,
            crashes: 0,
            runtime: runtime::Builder::new_current_thread().enable_all().build()?,
        })
    }

    pub fn crashes(&self) -> usize {
        self.crashes
    }

    /// Ends the process. The next call starts another.
    pub fn stop(&mut self) {
        if let Some(running) = self.running.take() {
            self.runtime.block_on(running.plugin.shutdown());
        }
    }

    pub fn validate(&mut self, resource: &str, ty: &Type, config: &Value) -> Seen<Vec<Refusal>> {
        let request = validate_resource_config::Request {
            type_name: resource.into(),
            config: encode(config, ty)?,
            client_capabilities: Some(CAPABILITIES),
        };
        let answer: validate_resource_config::Response = self.call(PATIENCE, async |plugin| {
            plugin.request("ValidateResourceConfig", &request).await
        })?;
        Ok(refusals(&answer.diagnostics))
    }

    /// The inner error, which is never empty, is the provider's answer. The outer one is its lack.
    pub fn plan(
        &mut self,
        resource: &str,
        ty: &Type,
        prior: &Value,
        proposed: &Value,
        config: &Value,
    ) -> Seen<Result<Plan, Vec<Refusal>>> {
        let request = plan_resource_change::Request {
            type_name: resource.into(),
            prior_state: encode(prior, ty)?,
            proposed_new_state: encode(proposed, ty)?,
            config: encode(config, ty)?,
            client_capabilities: Some(CAPABILITIES),
            ..Default::default()
        };
        let answer: plan_resource_change::Response = self
            .call(PATIENCE, async |plugin| plugin.request("PlanResourceChange", &request).await)?;
        let refusals = refusals(&answer.diagnostics);
        if !refusals.is_empty() {
            return Ok(Err(refusals));
        }
        let planned = answer.planned_state.unwrap_or_default();
        let state = if planned.msgpack.is_empty() {
            Value::from_json(&planned.json, ty)
        } else {
            Value::from_msgpack(&planned.msgpack, ty)
        };
        Ok(Ok(Plan {
            state: state.map_err(|error| format!("its plan does not fit its schema: {error}"))?,
            replaces: answer.requires_replace.iter().map(names).collect(),
            is_legacy: answer.legacy_type_system,
        }))
    }

    fn schema(&mut self, wanted: Option<&ProviderSchema>) -> Result<ProviderSchema> {
        self.running = Some(self.launch()?);
        let answers = self.call(SCHEMA_PATIENCE, async |plugin| {
            let all = plugin.schema().await?;
            let request = get_resource_identity_schemas::Request {};
            let identities = match plugin.request("GetResourceIdentitySchemas", &request).await {
                Err(Error::Unimplemented) => get_resource_identity_schemas::Response::default(),
                answer => answer?,
            };
            Ok((all, identities))
        });
        let (mut all, identities) = answers.map_err(|reason| anyhow!(reason))?;
        if let Some(refusal) = refusals(&all.diagnostics).first() {
            bail!("it has no schema to give: {}", refusal.text);
        }
        self.needs_schema_call =
            !all.server_capabilities.is_some_and(|server| server.get_provider_schema_optional);
        if let Some(wanted) = wanted {
            schema::keep_types_of(wanted, &mut all);
        }
        schema::convert(&all, &identities.identity_schemas).context("its schema is damaged")
    }

    fn launch(&self) -> Result<Running> {
        let isolation = Isolation::new().context("cannot prepare a directory and a port for it")?;
        let launcher = Launcher::new(isolation.command(&self.path)?);
        let launch = async {
            let plugin = launcher.launch().await?;
            if self.needs_schema_call {
                within(SCHEMA_PATIENCE, plugin.schema()).await?;
            }
            Ok(plugin)
        };
        let plugin = self.runtime.block_on(launch).map_err(|error: Error| anyhow!("it {error}"))?;
        Ok(Running { plugin, _isolation: isolation })
    }

    fn call<T>(
        &mut self,
        patience: Duration,
        call: impl AsyncFnOnce(&Plugin) -> Result<T, Error>,
    ) -> Seen<T> {
        if let Some(failure) = &self.launch_failure {
            return Err(failure.clone());
        }
        let running = match self.running.take().map_or_else(|| self.launch(), Ok) {
            Ok(running) => running,
            Err(error) => {
                let failure =
                    format!("the provider did not start: {}", abridge(&error.to_string(), 200));
                return Err(self.launch_failure.insert(failure).clone());
            }
        };
        let answer = self.runtime.block_on(within(patience, call(&running.plugin)));
        if let Err(Error::Ended { reason, last_words }) = &answer {
            self.crashes += 1;
            self.runtime.block_on(running.plugin.shutdown());
            let panic = last_words.lines().find(|line| line.starts_with("panic: "));
            let words = panic.or(last_words.lines().next_back());
            let words = words.map(|words| format!(": {}", abridge(words, 200)));
            return Err(format!("the provider {reason}{}", words.unwrap_or_default()));
        }
        self.running = Some(running);
        answer.map_err(|error| format!("the provider {}", abridge(&error.to_string(), 200)))
    }
}

impl Drop for Binary {
    fn drop(&mut self) {
        self.stop();
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.file_name().unwrap_or_default().display().fmt(f)
    }
}

/// Catches the usual mistakes in naming a provider's binary.
pub fn check_is_binary(path: &Path) -> Result<()> {
    let shown = path.display();
    ensure!(
        fs::metadata(path).with_context(|| format!("cannot read `{shown}`"))?.is_file(),
        "`{shown}` is no file: name the provider's binary, which `terraform init` puts below \
         .terraform/providers"
    );
    let extension = path.extension().unwrap_or_default();
    ensure!(extension != "zip", "`{shown}` is a zip: name the binary in it");
    ensure!(extension != "json", "`{shown}` is a schema: name the provider's binary");
    Ok(())
}

/// A process that does not answer in time counts as one that has crashed.
async fn within<T>(
    patience: Duration,
    call: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    tokio::time::timeout(patience, call).await.unwrap_or_else(|_| {
        let reason = format!("gave no answer in {patience:?}");
        Err(Error::Ended { reason, last_words: String::new() })
    })
}

fn encode(value: &Value, ty: &Type) -> Seen<Option<pb::DynamicValue>> {
    let msgpack = value.to_msgpack(ty).map_err(|error| format!("no sample fits: {error}"))?;
    Ok(Some(pb::DynamicValue { msgpack: msgpack.into(), ..Default::default() }))
}

fn refusals(diagnostics: &[pb::Diagnostic]) -> Vec<Refusal> {
    let errors =
        diagnostics.iter().filter(|each| each.severity() == pb::diagnostic::Severity::Error);
    let refusal = |error: &pb::Diagnostic| Refusal {
        path: error.attribute.as_ref().map(names).unwrap_or_default(),
        text: format!("{}\n{}", error.summary, error.detail).trim().to_owned(),
    };
    errors.map(refusal).collect()
}

/// A path without its indexes and keys.
fn names(path: &pb::AttributePath) -> FieldPath {
    let names = path.steps.iter().filter_map(|step| match &step.selector {
        Some(Selector::AttributeName(name)) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}
