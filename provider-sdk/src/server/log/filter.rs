//! Which records are written, and under which module's name.

use tracing::level_filters::LevelFilter;

const PROTO: &str = "sdk.proto";
pub(super) const FRAMEWORK: &str = "sdk.framework";

/// Crates whose records may quote what they carry, in forms that masking cannot recognise.
const WIRE_CRATES: [&str; 7] =
    ["h2", "hyper", "hyper_util", "rustls", "tokio_rustls", "tokio_util", "tonic"];

/// A level for each of the three modules.
pub(super) struct Filter {
    provider_module: String,
    provider: LevelFilter,
    proto: LevelFilter,
    framework: LevelFilter,
}

impl Filter {
    pub(super) fn uniform(provider: &str, level: LevelFilter) -> Self {
        let provider_module = provider.replace('-', "_");
        Self { provider_module, provider: level, proto: level, framework: level }
    }

    /// Gives each module the level of the most specific `TF_LOG*` variable that is set.
    pub(super) fn from_variables(provider: &str, get: impl Fn(&str) -> Option<String>) -> Self {
        let all = Self::uniform(provider, terraform_level(&get));
        let own = format!("TF_LOG_PROVIDER_{}", all.provider_module.to_uppercase());
        Self {
            provider: first_level(&[&own], &get).unwrap_or(all.provider),
            proto: first_level(&["TF_LOG_SDK_PROTO", "TF_LOG_SDK"], &get).unwrap_or(all.proto),
            framework: first_level(&["TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK"], &get)
                .unwrap_or(all.framework),
            ..all
        }
    }

    pub(super) fn most_verbose(&self) -> LevelFilter {
        self.provider.max(self.proto).max(self.framework)
    }

    /// The module that a `tracing` target belongs to, and that module's level.
    pub(super) fn module(&self, target: &str) -> (&str, LevelFilter) {
        let mut path = target.split("::");
        match (path.next().unwrap_or_default(), path.next()) {
            ("provider_sdk", Some("proto")) => (PROTO, self.proto),
            _ if is_sdk(target) => (FRAMEWORK, self.framework),
            (name, _) if WIRE_CRATES.contains(&name) => (FRAMEWORK, LevelFilter::OFF),
            _ => (&self.provider_module, self.provider),
        }
    }
}

pub(super) fn is_sdk(target: &str) -> bool {
    target.split("::").next() == Some("provider_sdk")
}

/// The level from which Terraform shows a provider's records.
pub(super) fn terraform_level(get: impl Fn(&str) -> Option<String>) -> LevelFilter {
    first_level(&["TF_LOG_PROVIDER", "TF_LOG"], get).unwrap_or(LevelFilter::OFF)
}

fn first_level(names: &[&str], get: impl Fn(&str) -> Option<String>) -> Option<LevelFilter> {
    let value = names.iter().filter_map(|name| get(name)).find(|value| !value.is_empty())?;
    Some(match value.to_ascii_uppercase().as_str() {
        "OFF" => LevelFilter::OFF,
        "ERROR" => LevelFilter::ERROR,
        "WARN" => LevelFilter::WARN,
        "INFO" => LevelFilter::INFO,
        "DEBUG" => LevelFilter::DEBUG,
        // Terraform takes any other word, such as `JSON` or `1`, for `TRACE`.
        _ => LevelFilter::TRACE,
    })
}
