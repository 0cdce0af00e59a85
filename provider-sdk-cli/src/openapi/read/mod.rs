//! Reads a description. What comes out is the same for Swagger 2.0 and OpenAPI 3.

mod files;
mod operation;
pub mod path;
mod rules;
mod schema;
mod security;
mod syntax;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use url::Url;

pub use self::files::{Files, Node};
pub use self::operation::{Operation, Parameter, Verb};
pub use self::rules::Rules;
pub use self::schema::{Kind, Object, Schema, Source, Union};
pub use self::security::{Scheme, Security};

pub struct Api {
    pub files: &'static Files,
    pub title: String,
    /// The base URL as it is written, which may be relative or empty.
    pub server: String,
    pub security: Security,
    /// In the order of their paths.
    pub operations: Vec<Operation>,
    /// The positions in `operations`, by [`path::shape`].
    by_shape: BTreeMap<(String, Verb), usize>,
}

impl Api {
    pub fn read(file: &Path) -> Result<Self> {
        let root = Files::open(file)?;
        let version = version(&root).with_context(|| {
            format!("`{}` is no OpenAPI description that this tool can read", file.display())
        })?;
        if !version.starts_with(['2', '3']) || version.starts_with("3.2") {
            root.warn(&format!("version {version:?} is read as if it were 3.1"));
        }
        root.files().index_subtypes(&root);

        let server = server(&root).unwrap_or_default();
        let mut operations = operation::all(&root)?;
        let mut by_shape = BTreeMap::new();
        for (position, operation) in operations.iter_mut().enumerate() {
            operation.other_server.take_if(|other| *other == server);
            let key = (path::shape(&operation.path), operation.verb);
            if operation.fault.is_none() && *by_shape.entry(key).or_insert(position) != position {
                operation.fault = Some("an earlier path differs only in its parameters' names");
            }
        }
        let title = root.get("info").map(|info| info.text("title")).unwrap_or_default();
        let security = Security::read(&root);
        Ok(Self { files: root.files(), title, server, security, operations, by_shape })
    }

    /// The usable operation at `path`, whatever it calls its parameters.
    pub fn operation(&self, verb: Verb, path: &str) -> Option<&Operation> {
        self.by_shape.get(&(path::shape(path), verb)).map(|position| &self.operations[*position])
    }

    /// The base URL, if the description gives all of it.
    pub fn endpoint(&self) -> Option<Url> {
        let url = Url::parse(&self.server).ok()?;
        let is_plain = url.query().is_none() && !self.server.contains(['{', '#', '@']);
        (matches!(url.scheme(), "http" | "https") && is_plain).then_some(url)
    }
}

fn version(root: &Node) -> Result<String> {
    ensure!(!root.value.is_null(), "it is empty");
    ensure!(root.value.is_object(), "it is not a JSON or YAML object with `openapi` and `paths`");
    let version = match root.value.get("openapi").or(root.value.get("swagger")) {
        Some(Value::String(text)) => text.clone(),
        Some(number @ Value::Number(_)) => number.to_string(),
        _ if root.value.get("swaggerVersion").is_some() => {
            bail!("it is Swagger 1: convert it to Swagger 2.0 or OpenAPI 3")
        }
        _ => bail!(
            "it has no `openapi` or `swagger` version at its top; if it is one file of several, \
             give the one that has"
        ),
    };
    ensure!(root.value["paths"].is_object(), "it has no `paths`");
    Ok(version)
}

/// The first base URL that the description, a path or an operation names.
fn server(holder: &Node) -> Option<String> {
    if let Some(first) = holder.list("servers").first() {
        let mut url = first.text("url");
        for (name, variable) in first.members("variables") {
            if variable.get("default").is_some() {
                url = url.replace(&format!("{{{name}}}"), &variable.text("default"));
            }
        }
        return Some(url.trim_end_matches('/').to_owned());
    }
    holder.get("swagger")?;
    let base = format!("/{}", holder.text("basePath").trim_matches('/'));
    let schemes: Vec<_> = holder.list("schemes").iter().map(Node::as_text).collect();
    let scheme = if schemes == ["http"] { "http" } else { "https" };
    let url = match holder.text("host") {
        host if host.is_empty() => base,
        host if host.contains("://") => format!("{}{base}", host.trim_end_matches('/')),
        host => format!("{scheme}://{host}{base}"),
    };
    Some(url.trim_end_matches('/').to_owned())
}
