//! The answer to `--describe-pair`, which is `--describe` with the child's types in it.

use std::sync::Arc;
use std::thread;

use prost::Message;
use provider_sdk_proto::tfplugin6::{
    self as pb, get_provider_schema, get_resource_identity_schemas,
};
use serde_json::{Map, Value as Json};

use super::Pair;
use crate::dispatch::server_runtime;
use crate::server::backend::{Protocol, Session};
use crate::server::rpc::schemas_as_json;
use crate::value::{Diagnostic, Diagnostics, Error, Result};

impl Pair {
    /// Starts the child, and asks it for nothing but its schemas.
    pub(super) fn describe_both(&self) -> Result<String, Diagnostics> {
        // `main` may be async, and a runtime cannot block inside another.
        let answers = thread::scope(|scope| scope.spawn(|| self.ask()).join());
        let (schemas, identities) =
            answers.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        for diagnostics in [&schemas.diagnostics, &identities.diagnostics] {
            let errors: Diagnostics = (diagnostics.iter())
                .filter(|each| each.severity() == pb::diagnostic::Severity::Error)
                .map(|each| Diagnostic::error(&each.summary, &each.detail))
                .collect();
            if !errors.is_empty() {
                return Err(errors);
            }
        }

        let mut description = self.rust.description_json();
        let both = schemas_as_json(&schemas, &identities.identity_schemas);
        description["fallback"] = self.fallback.to_json();
        description["fallback"]["forwarded"] = forwarded(&both, &description["schema"]);
        description["schema"] = both;
        Ok(format!("{description:#}\n"))
    }

    fn ask(
        &self,
    ) -> Result<(get_provider_schema::Response, get_resource_identity_schemas::Response)> {
        server_runtime()?.block_on(async {
            let session = Arc::new(self.new_session());
            let schemas = session.schemas(Protocol::V6).await.encode_to_vec();
            let identities = session.identity_schemas(Protocol::V6).await;
            session.end().await;
            Ok((Message::decode(&*schemas).map_err(Error::new)?, identities))
        })
    }
}

/// The names that only the child has, under keys such as `resource_schemas`.
fn forwarded(both: &Json, rust: &Json) -> Json {
    let mut all = Map::new();
    for (kind, types) in both.as_object().into_iter().flatten() {
        if kind != "provider" {
            let names = types.as_object().into_iter().flat_map(Map::keys);
            let childs = names.filter(|name| rust[kind][name].is_null());
            all.insert(kind.clone(), childs.map(String::as_str).collect());
        }
    }
    all.into()
}
