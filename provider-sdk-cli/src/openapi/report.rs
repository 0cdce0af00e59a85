//! What a run made, and what it left out and why.

use std::collections::{BTreeMap, HashSet};

use super::Generated;
use super::corrections::Corrections;
use super::find::Found;
use super::read::{Api, Operation, Verb, path};
use crate::port::model::Concept;
use crate::status;

/// A sloppy description repeats one slip hundreds of times.
const MOST_PLACES: usize = 5;

#[derive(Default)]
pub struct Report {
    warnings: Vec<String>,
    /// Each line with its label.
    lines: Vec<(&'static str, String)>,
}

impl Report {
    pub fn new(api: &Api, found: &Found<'_>, generated: &Generated, strays: Vec<String>) -> Self {
        let mut report = Self { warnings: strays, lines: Vec::new() };
        for (message, places) in api.files.take_warnings() {
            let mut shown: Vec<_> = places.iter().take(MOST_PLACES).cloned().collect();
            let more = places.len() - shown.len();
            shown.extend((more > 0).then(|| format!("and {}", status::count(more, "more place"))));
            let shown: Vec<_> = shown.iter().map(|place| printable(place)).collect();
            report.warnings.push(format!(
                "{}\n  --> {}",
                printable(&message),
                shown.join("\n  --> ")
            ));
        }
        let [resources, data_sources] = report.add_types(generated);
        let operations = report.add_operations(api, found);
        report.add_fields(generated);
        let summary = format!(
            "{} and {}, from {} of {}",
            status::count(resources, "resource"),
            status::count(data_sources, "data source"),
            api.operations.len() - operations,
            status::count(api.operations.len(), "operation"),
        );
        report.lines.push(("Generated", summary));
        report
    }

    /// Returns how many resources and data sources there are.
    fn add_types(&mut self, generated: &Generated) -> [usize; 2] {
        let mut resources = Vec::new();
        let mut data_sources = Vec::new();
        for made in &generated.types {
            let name = &made.item.name;
            let line = format!("{name}, at {}", made.path);
            if made.item.concept == Concept::DataSource || made.has_lookup {
                data_sources.push(line.clone());
            }
            if made.item.concept == Concept::Resource {
                resources.push(line + if made.plural.is_some() { ", with a query" } else { "" });
            }
            let plural = made.plural.iter().map(|plural| format!("{}_{plural}", generated.name));
            data_sources.extend(plural.map(|plural| format!("{plural}, the list of {name}")));

            let warnings = made.notes.warnings.iter();
            self.warnings.extend(warnings.map(|warning| printable(&format!("{name}: {warning}"))));
        }
        let counts = [resources.len(), data_sources.len()];
        self.lines.extend(resources.into_iter().map(|line| ("Resource", line)));
        self.lines.extend(data_sources.into_iter().map(|line| ("Data source", line)));
        counts
    }

    /// Returns how many are left out.
    fn add_operations(&mut self, api: &Api, found: &Found<'_>) -> usize {
        let routes = found.resources.iter().flat_map(|resource| resource.routes.all());
        let used =
            routes.map(|route| route.operation).chain(found.lookups.iter().map(|it| it.operation));
        let used: HashSet<_> = used.map(ToString::to_string).collect();
        let managed: HashSet<_> =
            found.resources.iter().map(|it| path::shape(&it.routes.path)).collect();
        let mut count = 0;
        for operation in api.operations.iter().filter(|it| !used.contains(&it.to_string())) {
            let stated = found.reasons.get(&operation.to_string()).map(String::as_str);
            let reason = operation.fault.or(stated).unwrap_or_else(|| reason(operation, &managed));
            self.lines.push(("Left out", format!("{operation}: {reason}")));
            count += 1;
        }
        count
    }

    fn add_fields(&mut self, generated: &Generated) {
        for (scheme, reason) in &generated.configuration.left_out {
            self.lines.push(("Left out", format!("the security scheme {scheme}: {reason}")));
        }
        let mut as_json = Vec::new();
        let mut recursive = 0;
        for made in &generated.types {
            let prefix = if made.item.concept == Concept::DataSource { "data." } else { "" };
            let lines = |notes: &mut dyn Iterator<Item = &(String, &'static str)>| {
                let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
                for (field, reason) in notes {
                    by_reason.entry(reason).or_default().push(field);
                }
                let line = |(reason, fields): (&str, Vec<&str>)| {
                    format!("{} of {prefix}{}: {reason}", fields.join(", "), made.item.name)
                };
                Vec::from_iter(by_reason.into_iter().map(line))
            };
            let left_out = lines(&mut made.notes.left_out.iter());
            self.lines.extend(left_out.into_iter().map(|line| ("Left out", line)));
            as_json.extend(lines(&mut made.notes.as_json.iter()));
            recursive +=
                made.notes.as_json.iter().filter(|(_, why)| why.contains("itself")).count();
        }
        self.lines.extend(as_json.into_iter().map(|line| ("As JSON", line)));
        if recursive > 0 {
            let fields = status::count(recursive, "field");
            self.warnings.push(format!(
                "a cycle of types is cut at {fields}, which the report lists as JSON"
            ));
        }
    }

    pub fn print(&self) {
        self.warnings.iter().for_each(status::warning);
        for (label, line) in &self.lines {
            status::progress(label, printable(line));
        }
    }
}

fn reason(operation: &Operation, managed: &HashSet<String>) -> &'static str {
    match operation.verb {
        _ if managed.contains(&path::shape(&operation.path)) => {
            "the resource at this path has no use for it"
        }
        Verb::Post => "it is an action, or creates something that has no path of its own",
        Verb::Delete => "nothing was found that both creates and reads what it deletes",
        _ => "nothing was found that both creates and reads what it changes",
    }
}

/// Warnings about the tables of `openapi.toml` that correct nothing.
pub fn strays(corrections: &Corrections, found: &Found<'_>) -> Vec<String> {
    let resources = found.resources.iter().map(|it| path::shape(&it.routes.path)).collect();
    let lookups = found.lookups.iter().map(|it| path::shape(&it.operation.path)).collect();
    let kinds: [(_, _, HashSet<_>); 2] = [
        ("resource", &corrections.resources, resources),
        ("data source", &corrections.data_sources, lookups),
    ];
    let mut warnings = Vec::new();
    for (kind, tables, shapes) in kinds {
        let strays =
            tables.iter().filter(|(key, it)| !it.leave_out && !shapes.contains(&path::shape(key)));
        warnings.extend(strays.map(|(key, _)| {
            format!("openapi.toml has a {kind} at {key:?}, but the description gives none there: mend or remove its table")
        }));
    }
    warnings
}

/// A description's text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}
