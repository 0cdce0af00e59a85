//! Operations, with their parameters, bodies and answers.

use std::collections::HashSet;
use std::fmt;

use anyhow::{Result, anyhow};

use super::{Node, Schema, Source, path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Get,
    Post,
    Put,
    Patch,
    Delete,
    Head,
    Options,
    Trace,
}

impl Verb {
    const ALL: [Self; 8] = [
        Self::Get,
        Self::Post,
        Self::Put,
        Self::Patch,
        Self::Delete,
        Self::Head,
        Self::Options,
        Self::Trace,
    ];

    pub fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.to_string().eq_ignore_ascii_case(text))
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_uppercase())
    }
}

pub struct Operation {
    pub verb: Verb,
    pub path: String,
    pub summary: String,
    /// Its ID and its summary in lower case, which hint at what it does.
    pub hints: String,
    pub is_deprecated: bool,
    pub parameters: Vec<Parameter>,
    pub body: Option<Schema>,
    pub content_type: String,
    /// The JSON of the first answer of success that describes any.
    pub answer: Option<Schema>,
    /// Its statuses of success.
    pub statuses: Vec<String>,
    /// The headers of those answers, in lower case.
    pub headers: Vec<String>,
    /// Its base URL, if that is not the description's.
    pub other_server: Option<String>,
    /// Why it cannot be used.
    pub fault: Option<&'static str>,
    /// A reference in it that cannot be followed, with its place.
    pub broken: Option<String>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// `path`, `query`, `header` or `cookie`.
    pub location: String,
    pub is_required: bool,
    /// Whether an array is sent by repeating the parameter.
    pub repeats: bool,
    pub schema: Schema,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.path)
    }
}

pub(super) fn all(root: &Node) -> Result<Vec<Operation>> {
    let mut operations = Vec::new();
    let mut ids = HashSet::new();
    let paths = root.get("paths").unwrap_or_else(|| root.clone());
    for (path, item) in paths.resolved().map_err(|error| anyhow!(error))?.entries() {
        if path.starts_with("x-") {
            continue;
        }
        let item = item.resolved().map_err(|error| anyhow!(error))?;
        if !item.value.is_object() {
            item.warn("a path's operations must be an object");
        }
        let mut found = Vec::new();
        for (key, node) in item.entries() {
            let is_known = ["parameters", "servers", "summary", "description"].contains(&key);
            let Some(verb) = Verb::parse(key) else {
                if !is_known && !key.starts_with("x-") {
                    node.warn("this is no HTTP method, so it is ignored");
                }
                continue;
            };
            let node = node.resolved().map_err(|error| anyhow!(error))?;
            let id = node.text("operationId");
            if !id.is_empty() && !ids.insert(id) {
                node.warn("duplicate `operationId`; names come from the paths, so it does no harm");
            }
            found.push(Operation::read(verb, path, root, &item, &node));
        }
        found.sort_by_key(|operation| operation.verb);
        operations.extend(found);
    }
    Ok(operations)
}

impl Operation {
    fn read(verb: Verb, path: &str, root: &Node, item: &Node, node: &Node) -> Self {
        let summary = node.text("summary");
        let mut operation = Self {
            verb,
            path: path.to_owned(),
            hints: format!("{} {summary}", node.text("operationId")).to_lowercase(),
            summary,
            is_deprecated: node.is_true("deprecated"),
            parameters: Vec::new(),
            body: None,
            content_type: String::new(),
            answer: None,
            statuses: Vec::new(),
            headers: Vec::new(),
            other_server: super::server(node).or_else(|| super::server(item)),
            fault: path::fault(path),
            broken: None,
        };
        if verb > Verb::Delete {
            operation.fault = Some("no resource needs this method");
        }
        for parameter in item.list("parameters").iter().chain(&node.list("parameters")) {
            if let Some(parameter) = operation.resolve(parameter) {
                operation.read_parameter(&parameter);
            }
        }
        if operation.body.is_some() {
            let consumes = if node.get("consumes").is_some() { node } else { root };
            let types: Vec<_> = consumes.list("consumes").iter().map(Node::as_text).collect();
            operation.content_type =
                json_type(types.iter().map(String::as_str)).unwrap_or_default().into();
        }
        if let Some(body) = node.get("requestBody").and_then(|body| operation.resolve(&body)) {
            operation.read_body(&body);
        }
        operation.read_answers(node);
        operation
    }

    fn resolve(&mut self, node: &Node) -> Option<Node> {
        node.resolved().map_err(|error| self.broken = Some(error)).ok()
    }

    fn read_parameter(&mut self, node: &Node) {
        let (name, location) = (node.text("name"), node.text("in").to_lowercase());
        // In Swagger 2.0, a parameter is its own schema.
        let own_schema = node.get("schema");
        let repeats = match own_schema {
            Some(_) => node.text("explode") != "false",
            None => node.text("collectionFormat") == "multi",
        };
        let mut schema = Source::of(own_schema.unwrap_or_else(|| node.clone())).read();
        match location.as_str() {
            "body" => self.body = Some(schema),
            "formdata" => self.fault = Some("its body is not JSON"),
            other if name.is_empty() || !["path", "query", "header", "cookie"].contains(&other) => {
                node.warn("a parameter without `name` or a known `in` is ignored");
            }
            _ => {
                if node.get("description").is_some() {
                    schema.description = node.text("description");
                }
                self.broken = self.broken.take().or(schema.broken.clone());
                self.parameters.retain(|other| other.name != name || other.location != location);
                let is_required = node.is_true("required");
                self.parameters.push(Parameter { name, location, is_required, repeats, schema });
            }
        }
    }

    fn read_body(&mut self, body: &Node) {
        match json_content(body) {
            Some((content_type, content)) => {
                self.content_type = content_type.to_owned();
                let schema = content.get("schema").map(|schema| Source::of(schema).read());
                self.body = Some(schema.unwrap_or_default());
            }
            None if body.members("content").is_empty() => {}
            None => self.fault = Some("its body is not JSON"),
        }
    }

    fn read_answers(&mut self, node: &Node) {
        let mut answers = node.members("responses");
        // Beside a status of success, `default` describes errors.
        let has_success = answers.iter().any(|(status, _)| status.starts_with('2'));
        answers.retain(|(status, _)| status.starts_with(if has_success { "2" } else { "default" }));
        let mut has_other_content = false;
        for (status, answer) in answers {
            self.statuses.push(status.to_owned());
            let Some(answer) = self.resolve(&answer) else { continue };
            let headers = answer.members("headers").into_iter();
            self.headers.extend(headers.map(|(name, _)| name.to_lowercase()));
            let content = json_content(&answer).map(|(_, content)| content);
            has_other_content |= content.is_none() && !answer.members("content").is_empty();
            if self.answer.is_none() {
                let schema = content.unwrap_or(answer).get("schema");
                self.answer = schema.map(|schema| Source::of(schema).read());
            }
        }
        if self.verb == Verb::Get && self.answer.is_none() && has_other_content {
            self.fault = Some("its answer is not JSON");
        }
        let mut schemas = self.body.iter().chain(&self.answer);
        self.broken = self.broken.take().or(schemas.find_map(|schema| schema.broken.clone()));
    }

    pub fn parameters_in(&self, location: &str) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(move |parameter| parameter.location == location)
    }

    /// The schema of the path's placeholder at `position`, which has no shape if none is given.
    pub fn placeholder_schema(&self, position: usize) -> Schema {
        let name = path::placeholders(&self.path).get(position).copied();
        let parameter = self.parameters_in("path").find(|it| Some(it.name.as_str()) == name);
        parameter.map(|parameter| parameter.schema.clone()).unwrap_or_default()
    }

    pub fn answers(&self, status: &str) -> bool {
        self.statuses.iter().any(|own| own == status)
    }
}

fn json_content(holder: &Node) -> Option<(&'static str, Node)> {
    let content = holder.members("content");
    let chosen = json_type(content.iter().map(|(name, _)| *name))?;
    content.into_iter().find(|(name, _)| *name == chosen)
}

/// The plainest media type that carries an object as JSON.
fn json_type<'a>(types: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let rank = |name: &str| match name.split(';').next().unwrap_or_default().trim() {
        "application/json" => Some(0),
        "application/json-patch+json" => None,
        name if name.ends_with("json") => Some(1),
        "*/*" | "application/*" => Some(2),
        _ => None,
    };
    types.filter_map(|name| Some((rank(name)?, name))).min().map(|(_, name)| name)
}
