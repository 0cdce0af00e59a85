//! Writes a step's configuration for real Terraform.

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::Value;

use super::edits::{Author, Editor};
use super::spec::{Kind, Node};
use super::steps::{Run, Step};
use super::terraform::IgnoreChanges;
use super::terraform::values::{children, get, keys};

/// Zero, but unknown until apply.
const LATE_ZERO: &str = "terraform_data.tick.output";

/// The resource that makes values unknown in each new `round`. It creates before it destroys, or
/// Terraform finds a cycle with a resource that does so and has just stopped referring to it.
pub fn tick(round: usize) -> String {
    format!(
        "resource terraform_data tick {{
           input            = 0
           triggers_replace = {round}
           lifecycle {{ create_before_destroy = true }}
         }}\n"
    )
}

pub fn provider(run: Run) -> String {
    format!("provider model {{\nregion = {}\n}}\n", expression(&run.region(), &run.early_region()))
}

pub fn resource(type_name: &str, node: &Node, step: &Step) -> String {
    let name = get(&step.config, "name");
    let lifecycle = &step.lifecycle;
    let mut body = body(node, &step.config, &step.early);
    if lifecycle.sensitive.contains("name") {
        body = body.replace(&format!("name = {name}"), &format!("name = sensitive({name})"));
    }
    format!(
        "resource {type_name} {name} {{\n{body}lifecycle {{\nignore_changes = {}\n\
         create_before_destroy = {}\n}}\n}}\n",
        ignored(&lifecycle.ignore_changes),
        lifecycle.create_before_destroy,
    )
}

pub fn ignored(changes: &IgnoreChanges) -> String {
    match changes {
        IgnoreChanges::Nothing => "[]".into(),
        IgnoreChanges::All => "all".into(),
        IgnoreChanges::Paths(paths) => {
            format!("[{}]", paths.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

/// `early` has the layout of `config`, and says what is to be unknown.
fn body(node: &Node, config: &Value, early: &Value) -> String {
    let mut text = String::new();
    for attr in node.attrs() {
        let (name, config, early) = (attr.name, get(config, attr.name), get(early, attr.name));
        if early.is_null() {
            continue;
        } else if !attr.is(Words::BLOCK) {
            text += &format!("{name} = {}\n", expression(config, early));
        } else if attr.node.element().is_none() {
            text += &format!("{name} {{\n{}}}\n", body(&attr.node, config, early));
        } else if early.is_unknown() {
            text += &late_blocks(name, &attr.node, config);
        } else {
            let mut labels = keys(config).map(|key| format!("{key:?}"));
            for (config, early) in children(config).zip(children(early)) {
                let (label, body) = (labels.next(), body(attr.node.child(0), config, early));
                text += &format!("{name} {} {{\n{body}}}\n", label.unwrap_or_default());
            }
        }
    }
    text
}

fn late_blocks(name: &str, node: &Node, blocks: &Value) -> String {
    let mut labels = keys(blocks);
    let mut dynamic = |each: &str, block: &Value| {
        let labels = match node.kind {
            Kind::Map(_) => format!("labels = [{:?}]\n", labels.next().unwrap_or("none")),
            _ => String::new(),
        };
        let content = body(node.child(0), block, block);
        format!(
            "dynamic {name} {{\nfor_each = [{each}][{LATE_ZERO}]\n{labels}content {{\n{content}}}\n}}\n"
        )
    };
    if children(blocks).next().is_some() {
        return children(blocks).map(|block| dynamic("[1]", block)).collect();
    }
    let mut editor = Editor { rng: &mut Rng::with_seed(0), author: Author::User };
    dynamic("[]", &editor.fresh(&node.child(0).present()))
}

fn expression(value: &Value, early: &Value) -> String {
    let parts = children(value).zip(children(early)).map(|(value, early)| expression(value, early));
    match value {
        _ if early.is_unknown() => format!("[{}][{LATE_ZERO}]", expression(value, value)),
        Value::Dynamic(dynamic) => match dynamic.value() {
            Value::List(_) => format!("tolist({dynamic})"),
            Value::Map(_) => format!("tomap({dynamic})"),
            _ => dynamic.to_string(),
        },
        Value::List(_) | Value::Set(_) | Value::Tuple(_) => {
            format!("[{}]", parts.collect::<Vec<_>>().join(", "))
        }
        Value::Map(_) | Value::Object(_) => {
            let entries = keys(value).zip(parts).map(|(key, part)| format!("{key} = {part}"));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
