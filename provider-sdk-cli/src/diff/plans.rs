//! Differences between what two binaries plan, as probing saw them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use provider_sdk::value::Value;
use provider_sdk_testing::json::{ProviderSchema, Schema};
use serde_json::Value as Json;

use super::provider;
use super::report::Report;
use crate::description::Description;
use crate::probe::{
    self, Allowed, Binary, Edits, Facts, Findings, InUpdate, Omitted, Resource, list_paths,
};

/// Compares the schemas of two binaries, and the plans of the resources that both have.
pub fn compare(original: &Path, current: &Path) -> Result<Report> {
    let (new, json) = Description::current(current)?;
    probe::check_is_binary(current)?;
    // A fallback still serves the provider block, and each type that Rust lacks.
    let has_fallback = !serde_json::from_str::<Json>(&json)?["fallback"].is_null();
    let (mut original, mut schema) = Binary::open(original, has_fallback.then_some(&new.schema))?;
    if has_fallback {
        schema.provider = new.schema.provider.clone();
    }
    let before = probe::resources(&mut original, &shared_resources(&schema, &new.schema));
    drop(original);
    let after =
        probe::resources(&mut Binary::unstarted(current)?, &shared_resources(&new.schema, &schema));

    close_implied_ids(&mut schema, &before);
    let old = Description {
        name: new.name.clone(),
        address: new.address.clone(),
        protocols: Vec::new(),
        schema,
        behavior: None,
        fallback: None,
    };
    let mut report = provider::compare(&old, &new);
    for ((name, before), after) in before.iter().zip(after.values()) {
        let owner = format!("resource `{name}`");
        match (before, after) {
            (Ok(before), Ok(after)) => resource(&mut report, &owner, before, after),
            (Err(reason), _) => {
                report.warn(&owner, format_args!("was not compared: in the original, {reason}"));
            }
            (_, Err(reason)) => report.warn(&owner, format_args!("was not compared: {reason}")),
        }
    }
    Ok(report)
}

fn shared_resources(of: &ProviderSchema, other: &ProviderSchema) -> BTreeMap<String, Schema> {
    let all = of.resource_schemas.iter();
    let shared = all.filter(|(name, _)| other.resource_schemas.contains_key(*name));
    shared.map(|(name, schema)| (name.clone(), schema.clone())).collect()
}

/// SDKv2 describes an `id` as optional though no user can set it, so `computed` alone loses nothing.
fn close_implied_ids(original: &mut ProviderSchema, findings: &Findings) {
    for (name, schema) in &mut original.resource_schemas {
        if let Some(Ok(resource)) = findings.get(name)
            && let Some(id) = schema.block.attributes.get_mut("id")
            && resource.get(&["id".to_owned()][..]).is_some_and(|facts| facts.edits.is_none())
        {
            id.optional = false;
        }
    }
}

fn resource(report: &mut Report, owner: &str, before: &Resource, after: &Resource) {
    let mut open = Vec::new();
    for (path, old) in before {
        // The comparison of the schemas reports a field that is gone.
        let Some(new) = after.get(path) else { continue };
        let path = path.join(".");
        let mut field = Field { report, subject: format!("`{path}` of {owner}") };
        if !stores_same_zero(old, new)
            && let (Some(Ok(old)), Some(Ok(new))) = (&old.omitted, &new.omitted)
        {
            field.omitted(old, new);
        }
        if let (Some(Ok(old)), Some(Ok(new))) = (&old.edits, &new.edits) {
            field.edits(old, new);
        }
        if let (Some(Ok(old)), Some(Ok(new))) = (&old.in_update, &new.in_update) {
            field.in_update(old, new);
        }
        if let (Some(Ok(old)), Some(Ok(new))) = (&old.allowed, &new.allowed) {
            field.allowed(old, new);
        }
        let mut questions: Vec<_> =
            old.gaps().into_iter().chain(new.gaps()).map(|gap| gap.0).collect();
        questions.sort_unstable();
        questions.dedup();
        if !questions.is_empty() {
            open.push(format!("\n  `{path}`: {}", questions.join(", ")));
        }
    }
    if !open.is_empty() {
        report.warn(owner, format_args!("has parts that probing cannot compare:{}", open.concat()));
    }
}

/// SDKv2 plans null for an omitted argument, and may then store `""`, `0`, `false` or an empty
/// collection. Only a default of that value keeps the plans for such a state empty.
fn stores_same_zero(old: &Facts, new: &Facts) -> bool {
    let is_zero =
        |value: &Value| matches!(&*value.to_string(), "\"\"" | "0" | "false" | "[]" | "{}");
    old.is_legacy
        && old.omitted == Some(Ok(Omitted::Null))
        && new.default_value().is_some_and(is_zero)
}

struct Field<'a> {
    report: &'a mut Report,
    subject: String,
}

impl Field<'_> {
    fn omitted(&mut self, old: &Omitted, new: &Omitted) {
        let shown = |omitted: &Omitted| match omitted {
            Omitted::Null => "null".into(),
            Omitted::Unknown => "unknown".into(),
            Omitted::Default(value) => value.to_string(),
            Omitted::Derived { usually, causes } if causes.is_empty() => {
                format!("{usually} or others")
            }
            Omitted::Derived { usually, causes } => {
                format!("{usually}, depending on {}", list_paths(causes))
            }
        };
        if old == new {
            return;
        }
        let change = format!("is planned as {} when omitted, and was {}", shown(new), shown(old));
        let fix = match (old, new) {
            (Omitted::Default(_), _) => "give it that `default`",
            (Omitted::Derived { .. }, _) => "derive its default with `default_with`",
            (_, Omitted::Default(_) | Omitted::Derived { .. }) => "remove its default",
            _ => return self.report.warn(&self.subject, change),
        };
        self.report.breaks(&self.subject, change, fix);
    }

    fn edits(&mut self, old: &Edits, new: &Edits) {
        let is_reversed = |(edit, replaces): (&String, &bool)| new.0.get(edit) == Some(&!replaces);
        let kind = |edits: &Edits| (edits.all_replace(), edits.none_replaces());
        if kind(old) == kind(new) && !old.0.iter().any(is_reversed) {
            return;
        }
        let (change, fix) = if old.all_replace() && new.none_replaces() {
            ("no longer replaces the resource when it changes".into(), "mark it `#[tf(replace)]`")
        } else if old.none_replaces() && new.all_replace() {
            ("now replaces the resource when it changes".into(), "make the change in `update`")
        } else {
            let quote = |edit: &str| format!("`{edit}`");
            let change = format!("{}; the original {}", new.describe(quote), old.describe(quote));
            // The two binaries may have accepted different samples.
            if !old.0.iter().any(is_reversed) {
                return self.report.warn(&self.subject, change);
            }
            (change, "give it the original's rule, with `replace`, `replace_if` or a plan hook")
        };
        self.report.breaks(&self.subject, change, fix);
    }

    fn in_update(&mut self, old: &InUpdate, new: &InUpdate) {
        let shown = |fate: &InUpdate| match fate {
            InUpdate::Kept => "kept".into(),
            InUpdate::Unknown => "unknown".into(),
            InUpdate::DependsOn(causes) => format!("unknown only for {}", list_paths(causes)),
        };
        let fix = match old {
            InUpdate::Kept => "mark it `#[tf(stable)]`",
            InUpdate::Unknown => "remove `stable` or `depends_on` from it",
            InUpdate::DependsOn(_) => "name those fields in `depends_on`",
        };
        let change = format!("is {} in an update, and was {}", shown(new), shown(old));
        match (old, new) {
            _ if old == new => {}
            // SDKv2 plans to keep a value even if the update then changes it, which Rust may not.
            (InUpdate::Kept, InUpdate::DependsOn(_)) => self.report.warn(&self.subject, change),
            _ => self.report.breaks(&self.subject, change, fix),
        }
    }

    fn allowed(&mut self, old: &Allowed, new: &Allowed) {
        use Allowed::{Only, Unlisted};
        let (report, subject) = (&mut *self.report, &self.subject);
        match (old, new) {
            (Unlisted, Unlisted) => {}
            (Only { .. }, Unlisted) => {
                report.warn(subject, "no longer has a list of allowed values")
            }
            (Unlisted, Only { values, .. }) => {
                let values: Vec<_> = values.iter().map(ToString::to_string).collect();
                report.warn(subject, format_args!("now allows only {}", values.join(", ")));
            }
            (
                Only { values: before, ignores_case: ignored },
                Only { values: after, ignores_case },
            ) => {
                for value in before.iter().filter(|value| !after.contains(value)) {
                    report.breaks(
                        subject,
                        format_args!("no longer allows {value}"),
                        "allow it again",
                    );
                }
                for value in after.iter().filter(|value| !before.contains(value)) {
                    report.warn(subject, format_args!("now also allows {value}"));
                }
                if *ignored && !ignores_case {
                    let fix = "validate it with `one_of([..]).ignore_case()`";
                    report.breaks(subject, "no longer allows its values in any case", fix);
                }
            }
        }
    }
}
