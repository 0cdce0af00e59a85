//! From a `resource` block to its arguments.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Body, Structure};
use hcl_edit::visit::{Visit, visit_expr};
use provider_sdk::value::{Map, Number, Value};

use super::{VERBATIM, source};
use crate::exercise::config::{FORMULA, REFERENCE, expression};
use crate::exercise::shape::{Collection, Kind, Shape};

pub(crate) struct ResourceBlock<'a> {
    pub(crate) type_name: &'a str,
    pub(crate) address: String,
    block: &'a Block,
}

pub(crate) fn resource_blocks(body: &Body) -> Vec<ResourceBlock<'_>> {
    let blocks = body.get_blocks("resource").filter_map(|block| {
        let [type_name, name] = &block.labels[..] else { return None };
        let address = format!("{}.{}", type_name.as_str(), name.as_str());
        Some(ResourceBlock { type_name: type_name.as_str(), address, block })
    });
    blocks.collect()
}

pub(crate) fn calls_module(body: &Body) -> bool {
    body.has_blocks("module")
}

impl ResourceBlock<'_> {
    pub(crate) fn span(&self) -> Range<usize> {
        self.block.span().unwrap_or_default()
    }

    /// `text` is that of the whole file.
    pub(crate) fn config(&self, text: &str, shape: &Shape) -> Value {
        read_body(text, &self.block.body, shape)
    }

    /// What `ignore_changes` lists, or `all`.
    pub(crate) fn ignored(&self, text: &str) -> Vec<String> {
        let lifecycles = self.block.body.get_blocks("lifecycle");
        let lists =
            lifecycles.filter_map(|lifecycle| lifecycle.body.get_attribute("ignore_changes"));
        let paths = lists.flat_map(|list| match list.value.as_array() {
            Some(paths) => paths.iter().collect(),
            None => vec![&list.value],
        });
        paths.map(|path| source(text, path).trim_matches('"').to_owned()).collect()
    }
}

fn read_body(text: &str, body: &Body, shape: &Shape) -> Value {
    let field = |name: &str| shape.fields().and_then(|fields| fields.get(name));
    let dynamic = body.get_blocks("dynamic").filter_map(|block| block.labels.first());
    let dynamic: Vec<&str> = dynamic.map(|label| label.as_str()).collect();
    let mut members = Map::new();
    let mut verbatim = Vec::new();
    for structure in body.iter() {
        match structure {
            Structure::Attribute(attribute) => match field(attribute.key.as_str()) {
                Some(field) if !field.is_block => {
                    members.insert(
                        attribute.key.as_str().to_owned(),
                        read_expression(text, &attribute.value),
                    );
                }
                _ => verbatim.push(source(text, attribute).into()),
            },
            Structure::Block(block) => match (block.ident.as_str(), field(block.ident.as_str())) {
                (name, Some(field)) if field.is_block && !dynamic.contains(&name) => {
                    add_block(
                        &mut members,
                        block,
                        &field.shape,
                        read_body(text, &block.body, &field.shape),
                    );
                }
                (name, field) => {
                    verbatim.push(source(text, block).into());
                    // Go's older SDK lets some attributes be written as blocks.
                    if field.is_some() {
                        members.insert(name.to_owned(), expression(REFERENCE, ""));
                    }
                }
            },
        }
    }
    for name in dynamic {
        members.insert(name.to_owned(), expression(REFERENCE, ""));
    }
    if !verbatim.is_empty() {
        members.insert(VERBATIM, Value::Tuple(verbatim));
    }
    Value::Object(members)
}

fn add_block(members: &mut Map, block: &Block, shape: &Shape, body: Value) {
    let name = block.ident.as_str();
    let label = block.labels.first().map_or("", |label| label.as_str()).to_owned();
    let value = match (&shape.kind, members.remove(name)) {
        (Kind::Collection(Collection::Map, _), earlier) => {
            let mut blocks = earlier.as_ref().and_then(Value::as_map).cloned().unwrap_or_default();
            blocks.insert(label, body);
            Value::Object(blocks)
        }
        (Kind::Collection(..), earlier) => {
            let earlier = earlier.as_ref().and_then(Value::as_slice).unwrap_or_default();
            Value::Tuple([earlier, &[body]].concat())
        }
        _ => body,
    };
    members.insert(name.to_owned(), value);
}

fn read_expression(text: &str, node: &Expression) -> Value {
    read_literal(text, node).unwrap_or_else(|| {
        let mut search = ReferenceSearch { has_found: false };
        search.visit_expr(node);
        expression(if search.has_found { REFERENCE } else { FORMULA }, source(text, node))
    })
}

/// The value of a literal, whose elements may be any expressions.
fn read_literal(text: &str, node: &Expression) -> Option<Value> {
    // A heredoc needs lines of its own, so what holds one is kept as it was written.
    let read_part =
        |part| (!source(text, part).starts_with("<<")).then(|| read_expression(text, part));
    let written = source(text, node);
    match node {
        Expression::Null(_) => Some(Value::Null),
        Expression::Bool(flag) => Some((*flag.value()).into()),
        Expression::Number(_) => written.parse::<Number>().ok().map(Value::from),
        Expression::String(string) if !written.contains("${") && !written.contains("%{") => {
            Some(string.as_str().into())
        }
        Expression::Array(items) => {
            items.iter().map(read_part).collect::<Option<_>>().map(Value::Tuple)
        }
        Expression::Object(object) => {
            let members = object.iter().map(|(key, value)| {
                let key = match key {
                    ObjectKey::Ident(name) => name.as_str(),
                    ObjectKey::Expression(key) => key.as_str().filter(|key| !key.contains('{'))?,
                };
                Some((key.to_owned(), read_part(value.expr())?))
            });
            members.collect::<Option<Map>>().map(Value::Object)
        }
        _ => None,
    }
}

/// Looks for any name other than a variable's. A local may lead to a resource, so it counts.
struct ReferenceSearch {
    has_found: bool,
}

impl Visit for ReferenceSearch {
    fn visit_expr(&mut self, node: &Expression) {
        if let Expression::Variable(name) = node {
            self.has_found |= !["var", "path", "terraform"].contains(&name.as_str());
        }
        visit_expr(self, node);
    }
}
