//! The schema file, and the part of it that the flags ask for.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use provider_sdk_testing::Schemas;
use provider_sdk_testing::json::ProviderSchema;

use crate::text;

const HOW: &str = "run `terraform init`, then `terraform providers schema -json > schema.json`";

/// The source address and the schema of the `wanted` provider, or of the only one.
pub fn read(path: &Path, wanted: Option<&str>) -> Result<(String, ProviderSchema)> {
    let text = text::read(path)?;
    let found = parse(&text).and_then(|schemas| choose(schemas.provider_schemas, wanted));
    found.with_context(|| format!("cannot port `{}`", path.display()))
}

fn parse(text: &str) -> Result<Schemas> {
    ensure!(!text.trim().is_empty(), "it is empty: {HOW}");
    ensure!(
        text.trim_start().starts_with('{'),
        "it does not start with a JSON object: remove any warning or log line before the `{{`, \
         or {HOW}"
    );
    let schemas: Schemas = serde_json::from_str(text).map_err(|error| {
        let cause = match error.to_string() {
            _ if error.is_eof() => "it was cut short",
            text if text.starts_with("trailing characters") => "other text follows the JSON",
            text if text.starts_with("recursion limit") => {
                return anyhow!("its blocks nest more than 40 deep, which is the limit");
            }
            _ if error.is_syntax() => "its JSON is damaged, perhaps by wrapped lines",
            _ => "its JSON is not a provider's schema",
        };
        anyhow!("{cause} ({error}): {HOW}")
    })?;
    ensure!(!schemas.provider_schemas.is_empty(), "it has no `provider_schemas`: {HOW}");
    let version = &schemas.format_version;
    ensure!(
        matches!(version.split('.').next(), Some("0" | "1")),
        "its `format_version` is {version:?}, and this tool reads only versions before 2"
    );
    Ok(schemas)
}

fn choose(
    mut all: BTreeMap<String, ProviderSchema>,
    wanted: Option<&str>,
) -> Result<(String, ProviderSchema)> {
    let choices = format!("{:?}", all.keys().collect::<Vec<_>>());
    if let Some(name) = wanted {
        all.retain(|address, _| address == name || address.ends_with(&format!("/{name}")));
    }
    match (all.pop_first(), all.is_empty()) {
        (Some(only), true) => Ok(only),
        (Some(_), false) => bail!("it has several providers: give `--provider` one of {choices}"),
        (None, _) => bail!("it has no such provider: give `--provider` one of {choices}"),
    }
}

/// Drops whatever fits none of the patterns, if there are any.
pub fn select(schema: &mut ProviderSchema, patterns: &[String]) -> Result<()> {
    if patterns.is_empty() {
        return Ok(());
    }
    let mut is_used = vec![false; patterns.len()];
    let mut keep = |name: &str| {
        let hits = patterns.iter().zip(&mut is_used).filter(|(pattern, _)| fits(pattern, name));
        hits.map(|(_, is_used)| *is_used = true).count() > 0
    };
    for types in [
        &mut schema.resource_schemas,
        &mut schema.data_source_schemas,
        &mut schema.ephemeral_resource_schemas,
        &mut schema.list_resource_schemas,
        &mut schema.action_schemas,
    ] {
        types.retain(|name, _| keep(name));
    }
    schema.resource_identity_schemas.retain(|name, _| keep(name));
    schema.functions.retain(|name, _| keep(name));
    match is_used.iter().position(|is_used| !is_used) {
        Some(at) => bail!(
            "the provider has nothing called {:?}: give `--only` whole type names, with their \
             prefix, or patterns with `*`",
            patterns[at]
        ),
        None => Ok(()),
    }
}

/// Whether `name` fits a pattern in which `*` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    let after =
        |name| middle.split('*').try_fold(name, |name: &str, p| Some(name.split_once(p)?.1));
    between.and_then(after).is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["aws_s3_bucket", "aws_s3_*", "*bucket", "*", "a*s3*t", "aws_s3_bucket*"] {
            assert!(fits(pattern, "aws_s3_bucket"), "{pattern}");
        }
        for pattern in ["", "aws_s3", "s3*", "*s3", "a*bucket*s3*", "aws_s3_b*bucket"] {
            assert!(!fits(pattern, "aws_s3_bucket"), "{pattern}");
        }
    }
}
