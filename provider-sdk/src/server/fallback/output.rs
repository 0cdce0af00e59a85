//! Passes on what the child logs and prints.

use std::io::{self, Write};
use std::process::Command;

use provider_sdk_proto::client::Output;
use serde_json::{Map, Value as Json};
use tracing::level_filters::LevelFilter;

use crate::server::{log, transport};

/// Outside `provider_sdk`, so that these records count as the provider's own.
const TARGET: &str = "fallback";

/// While Terraform keeps no log, a child in Rust would write nothing and one in Go everything. What
/// is needed is its errors, as last words, and more only where a test keeps a log of its own.
pub(super) fn ask_for_log(command: &mut Command) {
    if log::terraform_level() == LevelFilter::OFF {
        let is_logging = tracing::enabled!(target: TARGET, tracing::Level::DEBUG);
        let level = if is_logging { "DEBUG" } else { "ERROR" };
        command.env("TF_LOG_PROVIDER", level).env("TF_LOG_SDK", level);
    }
}

pub(super) fn listener() -> impl Fn(Output<'_>) + Send + Sync {
    let is_launched = transport::has_cookie();
    let is_kept = log::terraform_level() != LevelFilter::OFF;
    // A server in a test's process has a log of its own, and lines arrive on other threads.
    let log = tracing::dispatcher::get_default(Clone::clone);
    move |output| match output {
        // Terraform reads the line as if the child were its own. One write keeps it whole.
        Output::Log(line) if is_launched => {
            if is_kept {
                let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
            }
        }
        Output::Log(line) => tracing::dispatcher::with_default(&log, || log_again(line)),
        Output::Printed(line) => tracing::dispatcher::with_default(&log, || {
            tracing::warn!(target: TARGET, "The fallback provider printed: {line}");
        }),
    }
}

/// Reads a line by Terraform's rules: a JSON record, or text that may start with its level.
fn log_again(line: &str) {
    let mut record: Map<String, Json> = serde_json::from_str(line).unwrap_or_default();
    let mut take = |key| Some(record.remove(key)?.as_str()?.to_owned());
    let message = take("@message").unwrap_or_else(|| line.to_owned());
    let in_brackets = || Some(line.strip_prefix('[')?.split_once(']')?.0.to_lowercase());
    let level = take("@level").or_else(in_brackets);
    take("@timestamp");
    let fields = (!record.is_empty()).then(|| tracing::field::display(Json::Object(record)));
    match level.as_deref() {
        Some("trace") => tracing::trace!(target: TARGET, fields, "{message}"),
        Some("info") => tracing::info!(target: TARGET, fields, "{message}"),
        Some("warn") => tracing::warn!(target: TARGET, fields, "{message}"),
        Some("error") => tracing::error!(target: TARGET, fields, "{message}"),
        _ => tracing::debug!(target: TARGET, fields, "{message}"),
    }
}
