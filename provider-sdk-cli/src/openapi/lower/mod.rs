//! From what was found to the derives' words and types, with the author's corrections applied.

mod checks;
pub mod example;
mod fields;
mod lookup;
mod provider;
mod resource;
mod routes;
mod types;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

pub use self::lookup::lookup;
pub use self::provider::{Configuration, configuration};
pub use self::resource::resource;
use super::corrections::{FieldEdit, Table, WordsEdit, list};
use super::read::Operation;
use crate::port::fits;
use crate::port::model::{Body, Concept, Description, Item, Structs};

/// A resource or a data source, with all that is written about it.
pub struct Made {
    pub item: Item,
    /// The key of its table in `openapi.toml`.
    pub path: String,
    /// The words of `routes!`.
    pub routes: Vec<String>,
    /// Whether a resource also is a data source.
    pub has_lookup: bool,
    /// The name of the data source that lists a resource's objects.
    pub plural: Option<String>,
    pub example: Option<example::Example>,
    pub notes: Notes,
}

#[derive(Default)]
pub struct Notes {
    /// Lines for `openapi.toml`.
    pub guesses: Vec<String>,
    /// Fields and parameters, each with the reason.
    pub left_out: BTreeSet<(String, &'static str)>,
    /// The fields that hold JSON, each with the reason.
    pub as_json: BTreeSet<(String, &'static str)>,
    pub warnings: BTreeSet<String>,
}

/// How deep structs may nest, in what users write and in what only the API does.
#[derive(Clone, Copy)]
struct Depths {
    arguments: usize,
    results: usize,
}

/// Types that refer to each other can unfold into millions of fields. Each of these depths is tried
/// until there are at most `MOST_FIELDS`.
const DEPTHS: [(usize, usize); 7] = [(16, 16), (16, 4), (16, 2), (16, 1), (6, 1), (2, 1), (0, 0)];
const MOST_FIELDS: usize = 1500;

/// The state of lowering one resource or data source.
struct Lowering<'a> {
    structs: &'a mut Structs,
    /// Its name, without the provider's.
    name: &'a str,
    table: &'a Table,
    depths: Depths,
    field_count: usize,
    /// The origins of the schemas that are being lowered, the outermost first.
    open: Vec<Vec<usize>>,
    used_patterns: HashSet<&'a str>,
    broken: Option<String>,
    notes: Notes,
}

/// Runs `lower` until its result is small enough.
fn within_limits<T>(
    structs: &mut Structs,
    name: &str,
    table: &Table,
    lower: impl Fn(&mut Lowering<'_>) -> Result<T>,
) -> Result<(T, Notes)> {
    let mut depths = DEPTHS.into_iter().peekable();
    loop {
        let (arguments, results) = depths.next().unwrap_or_default();
        let mut lowering = Lowering {
            structs,
            name,
            table,
            depths: Depths { arguments, results },
            field_count: 0,
            open: Vec::new(),
            used_patterns: HashSet::new(),
            broken: None,
            notes: Notes::default(),
        };
        let lowered = lower(&mut lowering)?;
        if lowering.field_count > MOST_FIELDS && depths.peek().is_some() {
            continue;
        }
        if let Some(reference) = lowering.broken {
            bail!(reference);
        }
        for pattern in
            table.fields.keys().filter(|it| !lowering.used_patterns.contains(it.as_str()))
        {
            lowering
                .notes
                .warnings
                .insert(format!("openapi.toml names {pattern:?}, which is no field"));
        }
        return Ok((lowered, lowering.notes));
    }
}

impl<'a> Lowering<'a> {
    /// The corrections of the field at `path`. One without a `*` comes last, and so wins.
    fn edits(&mut self, path: &str) -> Vec<&'a FieldEdit> {
        let mut fitting: Vec<_> =
            self.table.fields.iter().filter(|(it, _)| fits(it, path)).collect();
        fitting.sort_by_key(|(pattern, _)| !pattern.contains('*'));
        self.used_patterns.extend(fitting.iter().map(|(pattern, _)| pattern.as_str()));
        fitting.into_iter().map(|(_, edit)| edit).collect()
    }

    /// Shows `words` as the guess for `key`, and corrects them.
    fn corrected(&mut self, key: &str, mut words: Vec<String>, edit: &WordsEdit) -> Vec<String> {
        self.notes.guesses.push(format!("{key}.words = {}", list(&words)));
        edit.apply(&mut words);
        words
    }

    /// Notes what cannot be done for an operation that is used.
    fn check_operation(&mut self, operation: &Operation) {
        self.broken = self.broken.take().or(operation.broken.clone());
        if let Some(server) = &operation.other_server {
            let warning =
                format!("it is served at {server:?}, so users must set `endpoint` to that");
            self.notes.warnings.insert(warning);
        }
        let others =
            operation.parameters.iter().filter(|it| !matches!(&*it.location, "path" | "query"));
        for parameter in others.filter(|it| it.location != "header" || it.constant().is_none()) {
            let name = parameter.name.clone();
            if parameter.is_required {
                let warning = format!(
                    "it needs the {} {name:?}: add that in `adjust_request`",
                    parameter.location
                );
                self.notes.warnings.insert(warning);
            }
            self.notes.left_out.insert((name, "it is a header or a cookie"));
        }
    }
}

fn item(concept: Concept, provider: &str, name: &str, body: Body) -> Item {
    Item {
        concept,
        name: format!("{provider}_{name}"),
        short_name: name.to_owned(),
        body,
        version: 0,
        identity: None,
        filter: None,
        result: None,
    }
}

/// A text of the API's, in which a paragraph of prose is one line however it was wrapped.
fn description(text: &str) -> Description {
    let text = text.replace("\r\n", "\n").replace('\t', " ");
    let lines: Vec<_> = text.trim().lines().map(str::trim_end).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    let is_prose = |line: &&str| line.starts_with(char::is_alphabetic);
    let joined = |lines: &[&str]| lines.join(if lines.iter().all(is_prose) { " " } else { "\n" });
    Description { text: paragraphs.map(joined).collect::<Vec<_>>().join("\n\n"), is_plain: false }
}

/// The description of a resource or a data source, which says so if it is at another server.
fn summary(text: &str, operation: &Operation) -> Description {
    let elsewhere = operation.other_server.as_ref().map(|server| {
        let server = server.replace(['`', '\n'], "");
        format!("\n\nUse it with a provider block whose `endpoint` is `{server}`.")
    });
    description(&format!("{text}{}", elsewhere.unwrap_or_default()))
}
