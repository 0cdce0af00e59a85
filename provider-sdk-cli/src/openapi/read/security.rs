//! The credentials that an API takes.

use super::Node;

#[derive(Clone, PartialEq)]
pub enum Scheme {
    Bearer,
    Basic,
    /// An API key. `prefix`, such as `Bearer `, is what its description says comes before it.
    Header {
        name: String,
        prefix: String,
    },
    Query {
        name: String,
    },
    ClientCredentials {
        token_url: String,
        scopes: Vec<String>,
    },
    Unsupported,
}

pub struct Security {
    /// The schemes that some requirement names, or else all, each with its name.
    pub schemes: Vec<(String, Scheme)>,
    /// The names of those that every requirement has.
    pub always: Vec<String>,
    pub is_required: bool,
}

impl Security {
    pub(super) fn read(root: &Node) -> Self {
        let mut requirements = root.list("security");
        if requirements.is_empty() {
            let items = root.members("paths").into_iter().filter_map(|(_, it)| it.resolved().ok());
            let operations = items.flat_map(|item| item.entries());
            let operations = operations.filter_map(|(_, operation)| operation.resolved().ok());
            requirements = operations.flat_map(|operation| operation.list("security")).collect();
        }
        let components = root.get("components").map(|it| it.members("securitySchemes"));
        let mut security = Self {
            schemes: Vec::new(),
            always: Vec::new(),
            is_required: !requirements.is_empty()
                && requirements.iter().all(|requirement| !requirement.entries().is_empty()),
        };
        for (name, node) in components.unwrap_or_else(|| root.members("securityDefinitions")) {
            let uses: Vec<_> = requirements.iter().filter(|it| it.get(name).is_some()).collect();
            if uses.is_empty() && !requirements.is_empty() {
                continue;
            }
            if !uses.is_empty() && uses.len() == requirements.len() {
                security.always.push(name.to_owned());
            }
            let mut scopes: Vec<_> =
                uses.iter().flat_map(|it| it.list(name)).map(|scope| scope.as_text()).collect();
            scopes.sort();
            scopes.dedup();
            let found = node.resolved().map_or(Vec::new(), |node| schemes(&node, scopes));
            security.schemes.extend(found.into_iter().map(|scheme| (name.to_owned(), scheme)));
        }
        security
    }
}

/// The ways to meet one definition.
fn schemes(node: &Node, scopes: Vec<String>) -> Vec<Scheme> {
    let name = node.text("name");
    let kind = node.text("type").to_lowercase();
    let scheme = match (kind.as_str(), node.text("scheme").to_lowercase().as_str()) {
        ("basic", _) | ("http", "basic") => Scheme::Basic,
        ("bearer" | "openidconnect", _) | ("http", "bearer") => Scheme::Bearer,
        ("apikey", _) if !is_header_name(&name) => Scheme::Unsupported,
        ("apikey", _) if node.text("in") == "query" => Scheme::Query { name },
        ("apikey", _) if node.text("in") == "header" => {
            let prefix = prefix(&name, &node.text("description")).to_owned();
            Scheme::Header { name, prefix }
        }
        ("oauth2", _) => {
            let flow = node.get("flows").and_then(|flows| flows.get("clientCredentials"));
            let flow = flow.or_else(|| (node.text("flow") == "application").then(|| node.clone()));
            let grant = flow
                .map(|flow| Scheme::ClientCredentials { token_url: flow.text("tokenUrl"), scopes });
            // Whichever flow gave it, a token can be passed in.
            return [Scheme::Bearer].into_iter().chain(grant).collect();
        }
        _ => Scheme::Unsupported,
    };
    vec![scheme]
}

fn is_header_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// Swagger 2.0 has no bearer scheme, so descriptions explain the header in words.
fn prefix(header: &str, description: &str) -> &'static str {
    let description = description.replace(['\'', '`'], "\"");
    if !header.eq_ignore_ascii_case("authorization") {
        ""
    } else if description.to_lowercase().contains("bearer") {
        "Bearer "
    } else if description.contains("\"token\"") || description.contains("\"token ") {
        "token "
    } else if description.contains("\"Token\"") || description.contains("\"Token ") {
        "Token "
    } else {
        ""
    }
}
