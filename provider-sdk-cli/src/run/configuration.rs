//! What `run` and `exercise` must know of a configuration: its files, and what they call the provider.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hcl_edit::expr::{Expression, ObjectKey};
use serde_json::Value as Json;

use crate::{status, text};

pub fn files(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory)
        .with_context(|| format!("cannot read `{}`", directory.display()))?;
    let is_configuration = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let endings = [".tf", ".tofu", ".tf.json", ".tofu.json"];
        !name.starts_with('.') && endings.iter().any(|end| name.ends_with(end)) && path.is_file()
    };
    Ok(entries.flatten().map(|entry| entry.path()).filter(is_configuration).collect())
}

/// The addresses that the configuration's `required_providers` give the provider `name`.
pub fn required_addresses(name: &str, directory: &Path) -> Result<Vec<String>> {
    let mut sources = Vec::new();
    for file in files(directory)? {
        match required_sources(&file) {
            Ok(required) => sources.extend(required.into_iter().filter(|s| is_address_of(name, s))),
            // Terraform has the last word on its own language.
            Err(error) => status::warning(format_args!(
                "any `required_providers` in `{}` are left out: {error:#}",
                status::relative(&file)
            )),
        }
    }
    Ok(sources)
}

/// Without a host, a driver serves both Terraform's registry and OpenTofu's.
pub fn without_usual_host(source: &str) -> &str {
    source.trim_start_matches("registry.terraform.io/")
}

/// Whether `source` is `NAMESPACE/name` or `HOST/NAMESPACE/name`.
fn is_address_of(name: &str, source: &str) -> bool {
    let is_plain = |part: &&str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:".contains(c))
    };
    let parts: Vec<&str> = source.split('/').collect();
    parts.iter().all(is_plain)
        && matches!(parts[..], [_, last] | [_, _, last] if last.eq_ignore_ascii_case(name))
}

/// Each `source` in `terraform { required_providers { ... } }`.
fn required_sources(file: &Path) -> Result<Vec<String>> {
    let text = text::read(file)?;
    if file.extension().is_some_and(|extension| extension == "json") {
        sources_in_json(&text)
    } else {
        sources_in_hcl(&text)
    }
}

fn sources_in_hcl(text: &str) -> Result<Vec<String>> {
    let is_source = |key: &ObjectKey| match key {
        ObjectKey::Ident(name) => name.as_str() == "source",
        ObjectKey::Expression(name) => name.as_str() == Some("source"),
    };
    let source = |requirement: &Expression| {
        let (_, value) = requirement.as_object()?.iter().find(|(key, _)| is_source(key))?;
        value.expr().as_str().map(str::to_owned)
    };
    let body = hcl_edit::parser::parse_body(text)?;
    let sources = body
        .get_blocks("terraform")
        .flat_map(|terraform| terraform.body.get_blocks("required_providers"))
        .flat_map(|providers| providers.body.attributes())
        .filter_map(|provider| source(&provider.value));
    Ok(sources.collect())
}

fn sources_in_json(text: &str) -> Result<Vec<String>> {
    /// A block is an object, or an array of them if it repeats.
    fn blocks(json: &Json) -> &[Json] {
        json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
    }
    let json: Json = serde_json::from_str(text)?;
    let sources = blocks(&json)
        .iter()
        .flat_map(|file| blocks(&file["terraform"]))
        .flat_map(|terraform| blocks(&terraform["required_providers"]))
        .filter_map(Json::as_object)
        .flat_map(|providers| providers.values())
        .filter_map(|provider| provider["source"].as_str());
    Ok(sources.map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_required_providers_name_a_source() {
        let hcl = r#"
            terraform {
              required_providers {
                # old = { source = "commented/files" }
                a = { source /* ours */ = "acme/files", configuration_aliases = [a.west] }
                b = { "source" : "example.com/acme/files" }
                legacy = "~> 1.0"
              }
            }
            module "m" { source = "modules/files" }
            output "o" { value = provider::a::upper("source = \"text/files\"") }"#;
        assert_eq!(sources_in_hcl(hcl).unwrap(), ["acme/files", "example.com/acme/files"]);

        let json = r#"{
            "module": {"m": {"source": "modules/files"}},
            "terraform": [{"required_providers": {"a": {"source": "acme\/files"}, "b": "1.0"}}]
        }"#;
        assert_eq!(sources_in_json(json).unwrap(), ["acme/files"]);
    }

    #[test]
    fn an_address_ends_in_the_providers_name() {
        for source in ["acme/files", "example.com:8443/acme/Files"] {
            assert!(is_address_of("files", source), "{source}");
        }
        for source in ["acme/profiles", "files", "../files", "a/b/c/files"] {
            assert!(!is_address_of("files", source), "{source}");
        }
    }
}
