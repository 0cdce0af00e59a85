//! The provider block: the endpoint and the credentials, and the client that they make.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use url::Url;

use super::description;
use crate::openapi::corrections::{ProviderTable, quote};
use crate::openapi::naming::{self, snake};
use crate::openapi::read::{Api, Scheme};
use crate::port::model::{Body, Concept, Field, Item, Type, Wrapper};

pub struct Configuration {
    pub item: Item,
    /// The body of `configure`.
    pub configure: String,
    /// The environment's variables, the endpoint's first.
    pub variables: Vec<String>,
    pub guesses: Vec<String>,
    /// The security schemes that it does not offer, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

/// One way to authenticate.
struct Credentials {
    /// The arguments, each with its description.
    arguments: Vec<(&'static str, String)>,
    /// Statements with the arguments in scope, and then an expression that `auth` takes.
    lines: Vec<String>,
}

struct Block {
    prefix: String,
    fields: Vec<Field>,
    variables: Vec<String>,
}

impl Block {
    fn add(&mut self, name: &str, text: &str, ty: Type, more: Option<String>) {
        let variable = format!("{}_{}", self.prefix, name.to_ascii_uppercase());
        let words = [format!("env = {variable:?}")].into_iter().chain(more).collect();
        self.variables.push(variable);
        let description = description(text);
        self.fields.push(Field { name: name.to_owned(), is_exact: false, description, words, ty });
    }
}

pub fn configuration(api: &Api, name: &str, table: &ProviderTable) -> Result<Configuration> {
    let prefix = name.replace('-', "_").to_ascii_uppercase();
    let mut block = Block { prefix, fields: Vec::new(), variables: Vec::new() };
    let guessed = api.endpoint().map(|url| url.as_str().trim_end_matches('/').to_owned());
    let endpoint = table.endpoint.clone().or(guessed).unwrap_or_default();
    ensure!(
        endpoint.is_empty() || Url::parse(&endpoint).is_ok_and(|url| url.has_host()),
        "in openapi.toml, the provider's `endpoint` must be a URL, or \"\" for none"
    );
    let mut text = "The API's base URL.".to_owned();
    if endpoint.is_empty() && api.server.starts_with('/') && !api.server.contains('`') {
        text = format!("The API's base URL, which ends in `{}`.", api.server);
    }
    let default = (!endpoint.is_empty()).then(|| format!("default = {endpoint:?}"));
    block.add("endpoint", &text, Type::Named("Url".into()), default);
    let mut guesses = vec![format!("endpoint = {}", quote(&endpoint))];

    let security = &api.security;
    let mut schemes: Vec<_> = security.schemes.iter().collect();
    schemes.sort_by_key(|(_, scheme)| rank(scheme));
    let mut ways: Vec<Credentials> = Vec::new();
    let mut headers = constant_headers(api);
    let mut left_out = Vec::new();
    let mut taken = HashSet::new();
    for (scheme_name, scheme) in schemes {
        let is_needed_too = !ways.is_empty() && security.always.contains(scheme_name);
        if let (Scheme::Header { name: header, .. }, true) = (scheme, is_needed_too) {
            let argument = naming::numbered(snake(header).trim_start_matches("x_"), &mut taken);
            let argument = format!("{argument}_header");
            block.add(
                &argument,
                &format!("The value of the header `{header}`."),
                Type::String,
                Some("sensitive".into()),
            );
            headers.insert(header.clone(), format!("input.{argument}"));
            continue;
        }
        match credentials(scheme, table, api) {
            None => {
                left_out.push((scheme_name.clone(), "the tool cannot write this kind of scheme"))
            }
            Some(way) if ways.iter().any(|it| it.arguments[0].0 == way.arguments[0].0) => {
                left_out.push((scheme_name.clone(), "another scheme takes the same credential"));
            }
            Some(way) => {
                if let (Scheme::Header { prefix, .. }, "token") = (scheme, way.arguments[0].0) {
                    guesses.push(format!("token_prefix = {}", quote(prefix)));
                }
                ways.push(way);
            }
        }
    }
    let is_required = security.is_required && ways.len() == 1;
    for (argument, text) in ways.iter().flat_map(|way| &way.arguments) {
        let ty = if is_required { Type::String } else { Type::String.inside(Wrapper::Option) };
        block.add(argument, text, ty, naming::is_secret(argument).then(|| "sensitive".into()));
    }
    if let Some(url) = security.schemes.iter().find_map(|(_, scheme)| token_url(scheme, api)) {
        let text = "Where tokens come from: a URL, or a path at the endpoint's host.";
        block.add("token_url", text, Type::String, Some(format!("default = {url:?}")));
    }

    let connection = Type::Named("Connection".into());
    let words = vec!["flatten".into()];
    let mut fields = block.fields;
    fields.push(Field {
        name: "connection".into(),
        is_exact: false,
        description: description(""),
        words,
        ty: connection,
    });
    let body = Body { description: description(&api.title), words: Vec::new(), fields };
    let mut item = super::item(Concept::Provider, name, &snake(name), body);
    item.name = name.to_owned();
    let configure = configure(&ways, is_required, &headers);
    Ok(Configuration { item, configure, variables: block.variables, guesses, left_out })
}

/// The lower, the more likely it is the way that the API's makers mean.
fn rank(scheme: &Scheme) -> u8 {
    match scheme {
        Scheme::Bearer => 0,
        Scheme::Header { name, .. } if name.eq_ignore_ascii_case("authorization") => 1,
        Scheme::Header { name, .. } if is_key(name) => 2,
        Scheme::Query { name } if is_key(name) => 3,
        Scheme::ClientCredentials { .. } | Scheme::Basic => 4,
        _ => 5,
    }
}

fn is_key(name: &str) -> bool {
    ["key", "token", "secret"].iter().any(|word| name.to_lowercase().contains(word))
}

fn credentials(scheme: &Scheme, table: &ProviderTable, api: &Api) -> Option<Credentials> {
    // Beside a real credential, a key such as `Sudo` or a one-time password is something else.
    let is_odd = rank(scheme) == 5 && api.security.schemes.iter().any(|(_, other)| rank(other) < 4);
    let argument = |name: &str| {
        let name = name.to_lowercase();
        if name.contains("token") || name == "authorization" { "token" } else { "api_key" }
    };
    let (arguments, lines) = match scheme {
        _ if is_odd => return None,
        Scheme::Bearer => {
            (vec![("token", "The API's bearer token.".into())], vec!["Auth::bearer(token)".into()])
        }
        Scheme::Header { name, prefix } => {
            let argument = argument(name);
            let prefix =
                table.token_prefix.as_ref().filter(|_| argument == "token").unwrap_or(prefix);
            let mut lines = vec![format!("Auth::header({name:?}, {argument})")];
            if !prefix.is_empty() {
                let prefixed =
                    format!("[{prefix:?}, token.trim_start_matches({prefix:?})].concat()");
                lines.insert(0, format!("let token = {prefixed};"));
            }
            (
                vec![(argument, format!("What authenticates a request, in the header `{name}`."))],
                lines,
            )
        }
        Scheme::Query { name } => {
            let text = format!("What authenticates a request, in the parameter `{name}`.");
            (
                vec![(argument(name), text)],
                vec![format!("Auth::query({name:?}, {})", argument(name))],
            )
        }
        Scheme::Basic => (
            vec![
                ("username", "The name for basic authentication.".into()),
                ("password", "Its password.".into()),
            ],
            vec!["Auth::basic(username, password)".into()],
        ),
        Scheme::ClientCredentials { scopes, .. } => {
            let mut lines = vec!["let grant = provider_sdk_rest::OAuth2::new(input.token_url, client_id, client_secret);".into()];
            let scope = format!(".parameter(\"scope\", {:?})", scopes.join(" "));
            lines.push(format!("Auth::from(grant{})", if scopes.is_empty() { "" } else { &scope }));
            (
                vec![
                    ("client_id", "The ID of an OAuth 2 client.".into()),
                    ("client_secret", "Its secret.".into()),
                ],
                lines,
            )
        }
        Scheme::Unsupported => return None,
    };
    Some(Credentials { arguments, lines })
}

/// At the API's own host it is a path, so that it follows the endpoint.
fn token_url(scheme: &Scheme, api: &Api) -> Option<String> {
    let Scheme::ClientCredentials { token_url, .. } = scheme else { return None };
    let urls = Url::parse(token_url).ok().zip(api.endpoint());
    let own = urls.filter(|(url, endpoint)| url.origin() == endpoint.origin());
    Some(own.map_or(token_url.clone(), |(url, _)| url[url::Position::BeforePath..].to_owned()))
}

/// The headers that operations require with one value, such as an API's version, as Rust's literals.
fn constant_headers(api: &Api) -> BTreeMap<String, String> {
    let is_plain =
        |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let is_own = |name: &str| {
        matches!(&*name.to_lowercase(), "accept" | "content-type" | "authorization" | "host")
    };
    let headers = api.operations.iter().flat_map(|operation| operation.parameters_in("header"));
    let constants = headers.filter_map(|header| Some((header.name.clone(), header.constant()?)));
    let usable =
        constants.filter(|(name, value)| is_plain(name) && is_plain(value) && !is_own(name));
    usable.map(|(name, value)| (name, format!("{value:?}"))).collect()
}

fn configure(
    ways: &[Credentials],
    is_required: bool,
    headers: &BTreeMap<String, String>,
) -> String {
    let mut lines =
        vec!["let agent = user_agent!(req);".to_owned(), "let input = req.input;".to_owned()];
    let indented =
        |lines: &[String]| Vec::from_iter(lines.iter().map(|line| format!("    {line}")));
    if let (Some(only), true) = (ways.first(), is_required) {
        lines.extend(only.arguments.iter().map(|(name, _)| format!("let {name} = input.{name};")));
        let (last, others) = only.lines.split_last().unzip();
        lines.extend(others.into_iter().flatten().cloned());
        lines.extend(last.map(|auth| format!("let auth = {auth};")));
    } else if !ways.is_empty() {
        for (position, way) in ways.iter().enumerate() {
            let start = if position == 0 { "let auth = if" } else { "} else if" };
            let tests: Vec<_> = way
                .arguments
                .iter()
                .map(|(it, _)| format!("let Some({it}) = input.{it}"))
                .collect();
            match &tests[..] {
                [first, second] => lines.extend([
                    format!("{start} {first}"),
                    format!("    && {second}"),
                    "{".into(),
                ]),
                _ => lines.push(format!("{start} {} {{", tests.concat())),
            }
            lines.extend(indented(&way.lines));
        }
        lines.extend(["} else {", "    Auth::none()", "};"].map(String::from));
    }
    let mut calls = vec![".user_agent(agent)".to_owned()];
    calls.extend((!ways.is_empty()).then(|| ".auth(auth)".into()));
    calls.extend(headers.iter().map(|(name, value)| format!(".header({name:?}, {value})")));
    calls.extend([".settings(input.connection)", ".build()"].map(String::from));
    lines.push("Client::builder(&input.endpoint)".into());
    lines.extend(indented(&calls));
    lines.iter().map(|line| format!("        {line}\n")).collect()
}
