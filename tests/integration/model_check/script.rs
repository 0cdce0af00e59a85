//! Cases written by hand, with values in JSON.

use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use serde_json::Value as Json;

use super::edits::{empty, spelt};
use super::releases::Release;
use super::shrink::Case;
use super::spec::{Attr, Kind, Node};
use super::steps::{Refresh, Step};
use super::terraform::IgnoreChanges;

pub fn object(attrs: impl IntoIterator<Item = Attr>) -> Node {
    Kind::Object(attrs.into_iter().collect()).into()
}

/// An enum with these variants.
pub fn one_of(variants: impl IntoIterator<Item = Attr>) -> Node {
    let variants = variants.into_iter().map(|attr| Attr { node: nullable(attr.node), ..attr });
    Node { is_enum: true, ..object(variants) }
}

pub fn list(attrs: impl IntoIterator<Item = Attr>) -> Node {
    Kind::List(object(attrs).into()).into()
}

pub fn set(attrs: impl IntoIterator<Item = Attr>) -> Node {
    Kind::Set(object(attrs).into()).into()
}

pub fn nullable(node: impl Into<Node>) -> Node {
    Node { nullable: true, ..node.into() }
}

/// Omitted attributes are null. `{"?": x}` is `x`, or unknown if `is_early`.
pub fn value(node: &Node, json: &Json, is_early: bool) -> Value {
    if let Some(late) = json.get("?") {
        return if is_early { Value::UNKNOWN } else { value(node, late, false) };
    }
    let items = || {
        let items = json.as_array().unwrap().iter().enumerate();
        items.map(|(at, item)| value(node.child(at), item, is_early)).collect()
    };
    match (&node.kind, json) {
        (_, Json::Null) => Value::Null,
        (Kind::Leaf(_), Json::Bool(flag)) => (*flag).into(),
        (Kind::Leaf(leaf), Json::String(text)) => spelt(*leaf, text),
        (Kind::Leaf(leaf), number) => spelt(*leaf, &number.to_string()),
        (Kind::List(_) | Kind::One(_), _) => Value::List(items()),
        (Kind::Set(_), _) => Value::Set(items()),
        (Kind::Tuple(_), _) => Value::Tuple(items()),
        (Kind::Map(element), _) => {
            let entries = json.as_object().unwrap().iter();
            Value::Map(entries.map(|(k, v)| (k.clone(), value(element, v, is_early))).collect())
        }
        (Kind::Object(attrs), _) => {
            let field = |attr: &Attr| match json.get(attr.name) {
                Some(json) => value(&attr.node, json, is_early),
                None if attr.is(Words::IDENTITY) => "s0".into(),
                None if attr.is(Words::BLOCK) && attr.node.element().is_some() => empty(&attr.node),
                None => Value::Null,
            };
            Value::Object(attrs.iter().map(|attr| (attr.name, field(attr))).collect())
        }
    }
}

/// Each step is a configuration. It may have a `drift` that comes before it, paths to `ignore`,
/// `"import": true`, `"refresh": false`, and `"release": "old"`.
pub fn case(attrs: impl IntoIterator<Item = Attr>, steps: &[Json]) -> Case {
    let node = object(attrs.into_iter().chain([Attr::name()]));
    let step = |json: &Json| {
        let release = if json["release"] == "old" { Release::Old } else { Release::New };
        let node = node.in_release(release);
        let mut step = Step {
            config: value(&node, json, false),
            early: value(&node, json, true),
            drift: json.get("drift").map(|drift| value(&node, drift, false)),
            import: json["import"] == true,
            release,
            ..Step::default()
        };
        if let Some(paths) = json["ignore"].as_array() {
            let paths = paths.iter().map(|path| path.as_str().unwrap().parse().unwrap());
            step.lifecycle.ignore_changes = IgnoreChanges::Paths(paths.collect());
        }
        if json["refresh"] == false {
            step.run.refresh = Refresh::Never;
        }
        step
    };
    Case { steps: steps.iter().map(step).collect(), model: node.into() }
}
