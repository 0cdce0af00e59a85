//! `openapi.toml`: what the author has corrected, beside the tool's guesses.

mod edit;
mod rewrite;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

pub use self::edit::{FieldEdit, WordsEdit, head, type_text};
pub use self::rewrite::{Flags, Guesses, key, list, quote};
use super::read::path;
use crate::text;

pub const FILE: &str = "openapi.toml";

/// The format that this release writes. Every later release must read it.
const VERSION: i64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Corrections {
    version: i64,
    /// The provider's name.
    pub name: Option<String>,
    pub namespace: Option<String>,
    only: Option<Spanned<Vec<String>>>,
    pub provider: ProviderTable,
    /// By the path of one object.
    pub resources: BTreeMap<String, Table>,
    pub data_sources: BTreeMap<String, Table>,
    /// The file as it is, which is empty if there is none.
    #[serde(skip)]
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProviderTable {
    pub endpoint: Option<String>,
    pub token_prefix: Option<String>,
}

/// The corrections of one resource or data source. An empty operation or envelope means "none".
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    pub name: Option<String>,
    pub leave_out: bool,
    pub create: Option<String>,
    pub read: Option<String>,
    pub update: Option<String>,
    pub delete: Option<String>,
    pub list: Option<String>,
    pub envelope: Option<String>,
    pub body_envelope: Option<String>,
    /// The property that holds each of the path's parameters.
    pub identity: BTreeMap<String, String>,
    #[serde(rename = "struct")]
    pub structure: WordsEdit,
    pub routes: WordsEdit,
    /// By names such as `rules.port`, in which `*` stands for any text.
    pub fields: BTreeMap<String, FieldEdit>,
}

/// Tables by the [`path::shape`] of their keys, so that a renamed parameter loses none.
pub type Tables<'a> = BTreeMap<String, (&'a str, &'a Table)>;

impl Corrections {
    /// None are there if `directory` has no such file.
    pub fn read(directory: &Path) -> Result<Self> {
        let path = directory.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = text::read(&path)?;
        Self::parse(text).with_context(|| format!("cannot use `{}`", path.display()))
    }

    fn parse(text: String) -> Result<Self> {
        match text.parse::<toml::Table>()?.get("version").and_then(toml::Value::as_integer) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => bail!(
                "it has version {newer}, and this tool knows only {VERSION}: install a newer one"
            ),
            _ => bail!("it must start with `version = {VERSION}`"),
        }
        let corrections: Self = toml::from_str(&text)?;
        for tables in [&corrections.resources, &corrections.data_sources] {
            let mut paths = BTreeMap::new();
            for (key, table) in tables {
                if let Some(other) = paths.insert(path::shape(key), key) {
                    bail!("{other:?} and {key:?} are one path: join their tables");
                }
                table.check().with_context(|| format!("in the table of {key:?}"))?;
            }
        }
        for (key, table) in &corrections.data_sources {
            let operations =
                [&table.create, &table.read, &table.update, &table.delete, &table.list];
            let has_operation = operations.iter().any(|operation| operation.is_some());
            ensure!(
                !has_operation && table.body_envelope.is_none() && table.identity.is_empty(),
                "the data source {key:?} is one GET: remove its operations, `body_envelope` and \
                 `identity`"
            );
        }
        Ok(Self { text, ..corrections })
    }

    pub fn exist(&self) -> bool {
        self.version > 0
    }

    /// The patterns that `--only` last gave.
    pub fn only(&self) -> &[String] {
        self.only.as_ref().map_or(&[], |only| only.get_ref())
    }
}

pub fn by_shape(tables: &BTreeMap<String, Table>) -> Tables<'_> {
    tables.iter().map(|(key, table)| (path::shape(key), (key.as_str(), table))).collect()
}

impl Table {
    fn check(&self) -> Result<()> {
        let fields = self.fields.values().filter_map(|field| field.name.as_ref());
        for name in self.name.iter().chain(fields) {
            ensure!(
                super::naming::snake(name) == *name,
                "{name:?} cannot be a name: use up to 60 lower-case letters, digits and single \
                 underscores, with a letter first"
            );
        }
        for (name, field) in &self.fields {
            field.check().with_context(|| format!("at the field {name:?}"))?;
        }
        self.structure.check().and(self.routes.check())
    }
}
