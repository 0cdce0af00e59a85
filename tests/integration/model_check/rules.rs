//! What Terraform demands of a plan and of a result. Each error is the path of the broken rule.

use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use provider_sdk_proto::tfplugin6::AttributePath;
use provider_sdk_proto::tfplugin6::attribute_path::step::Selector;

use super::spec::{Attr, Kind, Node, Source};
use super::values::{NULL, children, get, items, keys};

type Verdict = Result<(), String>;

fn require(holds: bool, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!(": {problem}")) }
}

fn below(step: impl std::fmt::Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|problem| format!(".{step}{problem}"))
}

/// Whether `planned` is a valid plan for an object.
pub fn valid_plan(node: &Node, prior: &Value, config: &Value, planned: &Value) -> Verdict {
    require(planned.is_null() == config.is_null(), "an object appears or vanishes")?;
    if config.is_unknown() || config.is_null() {
        return require(planned == config, "an unknown object is planned as known");
    }
    require(!planned.is_unknown(), "a configured object is unknown")?;
    node.attrs().iter().try_for_each(|attr| {
        let [prior, config, planned] = [prior, config, planned].map(|value| get(value, attr.name));
        let rule = if attr.is(Words::BLOCK) { valid_nested } else { valid_attribute };
        below(attr.name, rule(attr, prior, config, planned))
    })
}

fn valid_attribute(attr: &Attr, prior: &Value, config: &Value, planned: &Value) -> Verdict {
    if attr.source == Source::WriteOnly {
        return require(planned.is_null(), "a write-only value is planned");
    }
    if planned == config
        || planned == prior && !prior.is_null() && !config.is_null()
        || config.is_null() && (attr.is_computed() || attr.has_default())
    {
        return Ok(());
    }
    require(!config.is_null(), "a value is planned for a null that is not computed")?;
    require(attr.is_nested(), "the value is neither the configured nor the prior one")?;
    valid_nested(attr, prior, config, planned)
}

fn valid_nested(attr: &Attr, prior: &Value, config: &Value, planned: &Value) -> Verdict {
    let Some(element) = attr.node.element() else {
        return valid_plan(&attr.node, prior, config, planned);
    };
    if config.is_unknown() {
        return require(planned.is_unknown(), "an unknown collection is planned as known");
    }
    require(!planned.is_null() && !planned.is_unknown(), "a collection is null or unknown")?;
    require(items(config).len() == items(planned).len(), "the length differs")?;
    require(keys(config).eq(keys(planned)), "the keys differ")?;
    match attr.node.kind {
        Kind::Set(_) => require(
            !attr.is(Words::BLOCK) || !items(planned).iter().any(Value::is_unknown),
            "a block is unknown",
        ),
        Kind::Map(_) => keys(config).try_for_each(|key| {
            below(key, valid_plan(element, get(prior, key), get(config, key), get(planned, key)))
        }),
        _ => items(config).iter().zip(items(planned)).enumerate().try_for_each(|(at, (c, p))| {
            below(at, valid_plan(element, items(prior).get(at).unwrap_or(&NULL), c, p))
        }),
    }
}

/// Whether `actual`, a later plan or a result, keeps what `planned` promised.
pub fn compatible(planned: &Value, actual: &Value) -> Verdict {
    match (planned, actual) {
        (Value::Unknown(unknown), _) => require(
            actual.is_unknown()
                || unknown.will_be_null().is_none_or(|null| null == actual.is_null()),
            "the value is outside its refinements",
        ),
        (Value::Set(before), Value::Set(after)) => {
            let fit = |before, after| compatible(before, after).is_ok();
            require(after.len() <= before.len(), "a set grew")?;
            require(before.iter().all(|b| after.iter().any(|a| fit(b, a))), "an element vanished")?;
            require(after.iter().all(|a| before.iter().any(|b| fit(b, a))), "an element appeared")
        }
        (Value::List(before), Value::List(after)) | (Value::Tuple(before), Value::Tuple(after)) => {
            require(before.len() == after.len(), "the length changed")?;
            let mut pairs = before.iter().zip(after).enumerate();
            pairs.try_for_each(|(at, (before, after))| below(at, compatible(before, after)))
        }
        (Value::Map(before), Value::Map(_)) | (Value::Object(before), Value::Object(_)) => {
            require(keys(planned).eq(keys(actual)), "the keys changed")?;
            let mut pairs = before.iter().zip(children(actual));
            pairs.try_for_each(|((key, before), after)| below(key, compatible(before, after)))
        }
        _ => require(planned == actual, "a known value changed"),
    }
}

/// Whether a value may be stored: blocks are never null, and nothing is write-only.
pub fn storable(node: &Node, value: &Value) -> Verdict {
    match &node.kind {
        _ if value.is_null() || value.is_unknown() => Ok(()),
        Kind::Leaf(_) => Ok(()),
        Kind::Object(attrs) => attrs.iter().try_for_each(|attr| {
            let value = get(value, attr.name);
            let is_blocks = attr.is(Words::BLOCK) && attr.node.element().is_some();
            let verdict =
                require(value.is_null() || attr.source != Source::WriteOnly, "write-only")
                    .and(require(!(is_blocks && value.is_null()), "null blocks"))
                    .and(storable(&attr.node, value));
            below(attr.name, verdict)
        }),
        _ => children(value).enumerate().try_for_each(|(at, item)| storable(node.child(at), item)),
    }
}

pub fn surely_equal(a: &Value, b: &Value) -> bool {
    a == b && !a.has_unknown()
}

/// Whether a path in `requires_replace` replaces the object.
pub fn survives(path: &AttributePath, prior: &Value, planned: &Value) -> Result<bool, String> {
    fn follow<'a>(path: &AttributePath, value: &'a Value) -> Option<&'a Value> {
        path.steps.iter().try_fold(value, |value, step| match (step.selector.as_ref()?, value) {
            (_, Value::Unknown(_)) => Some(value),
            (Selector::AttributeName(key), Value::Object(map))
            | (Selector::ElementKeyString(key), Value::Map(map)) => map.get(key),
            (Selector::ElementKeyInt(at), Value::List(items) | Value::Tuple(items)) => {
                items.get(usize::try_from(*at).ok()?)
            }
            _ => None,
        })
    }
    match (follow(path, prior), follow(path, planned)) {
        (None, None) => Err(format!(": {path:?} leads nowhere")),
        (before, after) => Ok(!surely_equal(before.unwrap_or(&NULL), after.unwrap_or(&NULL))),
    }
}
