//! Rust source. Text from the schema enters it only through `names`, `comment` and `{:?}`.

use super::comment::{WIDTH, comment};
use super::layout::{File, Module};
use super::model::{Body, Concept, Item, Provider, Type, Wrapper};
use super::names::{self, Scope};

const INDENT: &str = "    ";

/// The longest list of words that rustfmt keeps on one line.
const WORDS_WIDTH: usize = 70;

/// The module of one item.
pub fn file(provider: &Provider, file: &File<'_>, shared: &Module) -> String {
    let item = file.item;
    let mut source = definitions(provider, file, shared);
    source.code += &operations(file);
    let imports: &[&str] = match item.concept {
        Concept::Provider => &["Client"],
        Concept::Function => &["unwritten"],
        _ => &["Client", "unwritten"],
    };
    source.finish(&title(item), "provider_sdk", imports)
}

/// The module of an item that shares no struct, and whose `routes` follow its types.
pub fn rest_file(provider: &Provider, file: &File<'_>, routes: &str) -> String {
    let nothing_shared = Module::default();
    let mut source = definitions(provider, file, &nothing_shared);
    source.code += routes;
    source.finish(&title(file.item), "provider_sdk_rest", &[])
}

fn title(item: &Item) -> String {
    format!("The `{}` {}.", item.name, item.concept.noun())
}

/// An item's own struct or function, and all its nested types.
fn definitions<'a>(provider: &'a Provider, file: &'a File<'_>, shared: &'a Module) -> Source<'a> {
    let File { item, name, filter_name, .. } = file;
    let mut source = Source::new(provider, &file.nested, shared);
    let mut words = Vec::from_iter(naming(provider, item, name));
    words.extend(item.identity.as_ref().map(|_| format!("identity = {name}Identity")));
    match &item.result {
        Some(result) => source.function(name, words, &item.body, result),
        None => source.structure(&format!("{:?}", item.concept), name, words, &item.body),
    }
    if let Some(identity) = &item.identity {
        source.structure("Identity", &format!("{name}Identity"), Vec::new(), &identity.body);
    }
    if let Some(filter) = &item.filter {
        source.structure("Object", filter_name, Vec::new(), filter);
    }
    source.nested_structs();
    source
}

/// The module of the structs that several items use.
pub fn shared(provider: &Provider, shared: &Module) -> String {
    let mut source = Source::new(provider, shared, shared);
    source.nested_structs();
    source.finish("The nested objects that several types have in common.", "provider_sdk", &[])
}

/// The word that gives an item its Terraform name, unless its Rust name does.
fn naming(provider: &Provider, item: &Item, rust_name: &str) -> Option<String> {
    let name = item.name.as_str();
    let own = match item.concept {
        Concept::Provider => return Some(format!("name = {name:?}")),
        Concept::Function if name == rust_name => return None,
        Concept::Function => Some(name).filter(|name| names::is_usual(name)),
        _ if name == provider.name => Some(""),
        _ => (name.strip_prefix(&format!("{}_", provider.name)))
            .filter(|own| !own.is_empty() && names::is_usual(&format!("_{own}"))),
    };
    match own {
        Some(own) if names::survives_pascal(own) && names::pascal(own) == rust_name => None,
        Some(own) => Some(format!("name = {own:?}")),
        None => Some(format!("exact_name = {name:?}")),
    }
}

fn operations(File { item, name, filter_name, .. }: &File<'_>) -> String {
    let stub = |method: &str, request: &str, output: &str| {
        let signature = format!("async fn {method}(_client: &Client, _req: {request}<Self>)");
        format!("{signature} -> Result<{output}> {{\n        Err(unwritten({method:?}))\n    }}")
    };
    let block = |trait_name: &str, members: &[String]| {
        format!("\nimpl {trait_name} for {name} {{\n    {}\n}}\n", members.join("\n\n    "))
    };
    let client = "type Client = Client;".to_owned();
    match item.concept {
        Concept::Function => String::new(),
        Concept::Provider => {
            let configure = "async fn configure(_req: Setup<Self>) -> Result<Client> {\n        Ok(Client {})\n    }";
            block("Configure", &[client, configure.into()])
        }
        Concept::DataSource => block("Lookup", &[client, stub("read", "Fetch", "Self")]),
        Concept::Ephemeral => block("Lease", &[client, stub("open", "Open", "Self")]),
        Concept::Action => block("Perform", &[client, stub("invoke", "Invoke", "()")]),
        Concept::Resource => {
            let mut members = vec![
                client,
                stub("create", "Create", "Self"),
                stub("read", "Read", "Option<Self>"),
                stub("update", "Update", "Self"),
                stub("delete", "Delete", "()"),
            ];
            let identity = "fn identity(_client: &Client, _object: &Self) -> Result<Self::Identity> \
                {\n        Err(unwritten(\"identity\"))\n    }";
            members.extend(item.identity.as_ref().map(|_| identity.into()));
            let search = item.filter.as_ref().map(|_| {
                block(
                    "Search",
                    &[format!("type Filter = {filter_name};"), stub("list", "List", "()")],
                )
            });
            block("Lifecycle", &members) + &search.unwrap_or_default()
        }
    }
}

struct Source<'a> {
    provider: &'a Provider,
    local: &'a Module,
    shared: &'a Module,
    code: String,
    uses_map: bool,
    uses_shared: bool,
}

impl<'a> Source<'a> {
    fn new(provider: &'a Provider, local: &'a Module, shared: &'a Module) -> Self {
        Self { provider, local, shared, code: String::new(), uses_map: false, uses_shared: false }
    }

    fn finish(self, title: &str, sdk: &str, from_crate: &[&str]) -> String {
        let mut from_crate = from_crate.to_vec();
        from_crate.extend(self.uses_shared.then_some("shared"));
        from_crate.sort_unstable();
        let own = match from_crate[..] {
            [] => String::new(),
            [only] => format!("\nuse crate::{only};\n"),
            _ => format!("\nuse crate::{{{}}};\n", from_crate.join(", ")),
        };
        let map = if self.uses_map { "use std::collections::BTreeMap;\n\n" } else { "" };
        format!("//! {title}\n\n{map}use {sdk}::prelude::*;\n{own}{}", self.code)
    }

    fn nested_structs(&mut self) {
        for id in &self.local.order {
            let (nested, name) = (self.provider.structs.get(*id), &self.local.names[id]);
            if nested.is_enum {
                self.enumeration(name, &nested.body);
            } else {
                self.structure("Object", name, Vec::new(), &nested.body);
            }
        }
    }

    fn enumeration(&mut self, name: &str, body: &Body) {
        let mut scope = Scope::default();
        let mut variants = String::new();
        for variant in &body.fields {
            let rust_name = scope.variant(&variant.name);
            let mut words = variant.words.clone();
            let is_implied = names::is_usual(&variant.name)
                && names::survives_pascal(&variant.name)
                && names::pascal(&variant.name) == rust_name;
            if !is_implied {
                words.insert(0, format!("rename = {:?}", variant.name));
            }
            let data = match &variant.ty {
                Type::Unit => String::new(),
                ty => format!("({})", self.ty(ty)),
            };
            variants += &format!("{}{INDENT}{rust_name}{data},\n", attribute("tf", &words, INDENT));
        }
        let words = attribute("tf", &body.words, "");
        let definition = format!("#[derive(Object)]\n{words}pub enum {name} {{\n{variants}}}\n");
        self.code += &format!("\n{}", unless_too_wide(definition));
    }

    fn structure(&mut self, derive: &str, name: &str, mut words: Vec<String>, body: &Body) {
        let descriptions = body.fields.iter().map(|field| &field.description);
        let mut descriptions = [&body.description].into_iter().chain(descriptions);
        let is_plain = descriptions.find(|d| !d.text.is_empty()).is_some_and(|d| d.is_plain);
        words.extend(is_plain.then(|| "docs = \"plain\"".into()));
        let (comment, words) = heading(body, words);
        let (words, fields) = (attribute("tf", &words, ""), self.fields(body, "pub ", is_plain));
        self.code +=
            &format!("\n{comment}#[derive({derive})]\n{words}pub struct {name} {{{fields}}}\n");
    }

    fn function(&mut self, name: &str, words: Vec<String>, body: &Body, result: &Type) {
        let (comment, words) = heading(body, words);
        let marker = match attribute("function", &words, "") {
            marker if marker.is_empty() => "#[function]\n".into(),
            marker => marker,
        };
        let (parameters, result) = (self.fields(body, "", false), self.ty(result));
        let signature =
            |parameters: &str| format!("pub fn {name}({parameters}) -> Result<{result}> {{");
        let lines: Vec<_> = parameters.trim().lines().map(str::trim).collect();
        let mut signature_line = signature(lines.join(" ").trim_end_matches(','));
        if signature_line.len() > WIDTH || lines.len() > body.fields.len() {
            signature_line = signature(&parameters);
        }
        let unused = match &field_names(body)[..] {
            [] => String::new(),
            [only] => format!("    let _ = {only};\n"),
            all => format!("    let _ = ({});\n", all.join(", ")),
        };
        self.code += &format!(
            "\n{comment}{marker}{signature_line}\n{unused}    Err(unwritten({name:?}))\n}}\n"
        );
    }

    /// `is_plain` is the kind of description that a field has unless it says otherwise.
    fn fields(&mut self, body: &Body, visibility: &str, is_plain: bool) -> String {
        let mut code = String::from(if body.fields.is_empty() { "" } else { "\n" });
        for (field, rust_name) in body.fields.iter().zip(field_names(body)) {
            let (name, description) = (&field.name, &field.description);
            let comment = comment(&description.text, INDENT);
            let mut words = field.words.clone();
            if field.is_exact {
                words.push(format!("exact_name = {name:?}"));
            } else if rust_name.trim_start_matches("r#") != name {
                words.push(format!("rename = {name:?}"));
            }
            if !description.text.is_empty() && description.is_plain != is_plain {
                words.push(format!("docs = {:?}", if is_plain { "markdown" } else { "plain" }));
            }
            words.extend(comment.is_verbatim.then(|| "verbatim".into()));
            let (head, ty) = (format!("{INDENT}{visibility}{rust_name}:"), self.ty(&field.ty));
            let gap = if head.len() + ty.len() + 2 > WIDTH { "\n        " } else { " " };
            code +=
                &format!("{}{}{head}{gap}{ty},\n", comment.code, attribute("tf", &words, INDENT));
        }
        code
    }

    fn ty(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::Number => "Number".into(),
            Type::String => "String".into(),
            Type::Dynamic => "Dynamic".into(),
            Type::Named(name) => name.clone(),
            Type::Unit => "()".into(),
            Type::Wrapped(wrapper, inner) => {
                self.uses_map |= *wrapper == Wrapper::Map;
                let opening = match wrapper {
                    Wrapper::Option => "Option<",
                    Wrapper::Box => "Box<",
                    Wrapper::WriteOnly => "WriteOnly<",
                    Wrapper::Vec => "Vec<",
                    Wrapper::Set => "Set<",
                    Wrapper::Map => "BTreeMap<String, ",
                };
                format!("{opening}{}>", self.ty(inner))
            }
            Type::Tuple(elements) => {
                let elements: Vec<_> = elements.iter().map(|element| self.ty(element)).collect();
                format!("({}{})", elements.join(", "), if elements.len() == 1 { "," } else { "" })
            }
            Type::Struct(id) => self.local.names.get(id).cloned().unwrap_or_else(|| {
                self.uses_shared = true;
                format!("shared::{}", self.shared.names[id])
            }),
        }
    }
}

/// The doc comment of a struct or a function, and all of its words.
fn heading(body: &Body, mut words: Vec<String>) -> (String, Vec<String>) {
    let comment = comment(&body.description.text, "");
    words.extend(comment.is_verbatim.then(|| "verbatim".into()));
    words.extend(body.words.iter().cloned());
    (comment.code, words)
}

fn field_names(body: &Body) -> Vec<String> {
    let mut scope = Scope::default();
    body.fields.iter().map(|field| scope.field(&field.name)).collect()
}

/// `code`, which rustfmt is told to leave alone if a line is too long for it.
pub fn unless_too_wide(code: String) -> String {
    let is_too_wide = code.lines().any(|line| line.len() > WIDTH);
    if is_too_wide { format!("#[rustfmt::skip]\n{code}") } else { code }
}

/// `#[name(words)]`, or nothing without words.
fn attribute(name: &str, words: &[String], indent: &str) -> String {
    let list = words.join(", ");
    let line = format!("{indent}#[{name}({list})]\n");
    let code = match words.len() {
        0 => String::new(),
        count if line.len() <= WIDTH && (count == 1 || list.len() <= WORDS_WIDTH) => line,
        _ => {
            let lines = words.join(&format!(",\n{indent}{INDENT}"));
            format!("{indent}#[{name}(\n{indent}{INDENT}{lines}\n{indent})]\n")
        }
    };
    // rustfmt would break such a word up, by rules that depend on what is in its brackets.
    let is_unwieldy = |word: &String| word.len() > WORDS_WIDTH && word.ends_with(')');
    if words.iter().any(is_unwieldy) { format!("{indent}#[rustfmt::skip]\n{code}") } else { code }
}
