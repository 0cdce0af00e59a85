//! Compiles the Rust examples of the manual.

#[doc = include_str!("../../docs/resources.md")]
mod resources {}

#[doc = include_str!("../../docs/provider.md")]
mod provider {}

#[doc = include_str!("../../docs/troubleshooting.md")]
mod troubleshooting {}

#[doc = include_str!("../../docs/rest.md")]
mod rest {}

#[doc = include_str!("../../docs/rest-client.md")]
mod rest_client {}

#[doc = include_str!("../../docs/json.md")]
mod json {}

#[doc = include_str!("../../docs/process.md")]
mod process {}

#[doc = include_str!("../../docs/handlers.md")]
mod handlers {}

#[doc = include_str!("../../docs/planning.md")]
mod planning {}

#[doc = include_str!("../../docs/api-words.md")]
mod api_words {}

#[doc = include_str!("../../docs/provider-defaults.md")]
mod provider_defaults {}

#[doc = include_str!("../../docs/import.md")]
mod import {}

#[doc = include_str!("../../docs/schema-changes.md")]
mod schema_changes {}

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/coming-from-go.md")]
mod coming_from_go {}

#[doc = include_str!("../../docs/actions.md")]
mod actions {}

#[doc = include_str!("../../docs/compatibility.md")]
mod compatibility {}

#[doc = include_str!("../../docs/debugging.md")]
mod debugging {}

#[doc = include_str!("../../docs/ephemeral-resources.md")]
mod ephemeral_resources {}

#[doc = include_str!("../../docs/functions.md")]
mod functions {}

#[doc = include_str!("../../docs/queries.md")]
mod queries {}

#[doc = include_str!("../../docs/types.md")]
mod types {}

#[doc = include_str!("../../docs/words.md")]
mod words {}

#[doc = include_str!("../../docs/validation.md")]
mod validation {}

#[doc = include_str!("../../docs/data-sources.md")]
mod data_sources {}

#[doc = include_str!("../../docs/runtime-schemas.md")]
mod runtime_schemas {}

#[doc = include_str!("../../docs/porting.md")]
mod porting {}

#[doc = include_str!("../../docs/exerciser.md")]
mod exerciser {}

#[doc = include_str!("../../docs/probing.md")]
mod probing {}

#[doc = include_str!("../../docs/fallback.md")]
mod fallback {}
