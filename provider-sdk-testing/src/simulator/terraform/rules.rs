//! What Terraform demands of a plan and of a result. Each error is the path of the broken rule.

use provider_sdk::value::Value;
use provider_sdk_proto::tfplugin6::AttributePath;
use provider_sdk_proto::tfplugin6::attribute_path::step::Selector;

use super::schema::{Block, Member, Nesting};
use super::values::{NULL, children, get, items, keys};

static UNKNOWN: Value = Value::UNKNOWN;

type Verdict = Result<(), String>;

fn require(holds: bool, problem: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!(": {problem}")) }
}

fn below(step: impl std::fmt::Display, verdict: Verdict) -> Verdict {
    verdict.map_err(|problem| format!(".{step}{problem}"))
}

/// Whether `planned` is a valid plan for an object.
pub fn valid_plan(block: &Block, prior: &Value, config: &Value, planned: &Value) -> Verdict {
    require(planned.is_null() == config.is_null(), "an object appears or vanishes")?;
    if config.is_null() {
        return Ok(());
    }
    block.0.iter().try_for_each(|member| {
        let [prior, config, planned] =
            [prior, config, planned].map(|object| attribute(object, &member.name));
        let rule = if member.is_block { valid_nested } else { valid_attribute };
        below(&member.name, rule(member, prior, config, planned))
    })
}

/// Each attribute of an unknown object is unknown.
fn attribute<'a>(object: &'a Value, name: &str) -> &'a Value {
    if object.is_unknown() { &UNKNOWN } else { get(object, name) }
}

fn valid_attribute(member: &Member, prior: &Value, config: &Value, planned: &Value) -> Verdict {
    let is_free = member.is_computed_only() || member.is_computed && config.is_null();
    let keeps_prior = planned == prior && !prior.is_null() && !config.is_null();
    // `storable` sees to write-only values.
    if is_free || keeps_prior || member.is_write_only || planned == config {
        return Ok(());
    }
    require(!config.is_null(), "a value is planned for a null that is not computed")?;
    valid_nested(member, prior, config, planned)
}

fn valid_nested(member: &Member, prior: &Value, config: &Value, planned: &Value) -> Verdict {
    let Some((nesting, block)) = &member.nested else {
        return require(false, "the value is neither the configured nor the prior one");
    };
    if config.is_unknown() {
        return require(planned.is_unknown(), "an unknown value is planned as known");
    }
    require(!planned.is_unknown(), "a configured value is unknown")?;
    if *nesting == Nesting::Single {
        return valid_plan(block, prior, config, planned);
    }
    require(!planned.is_null(), "a configured collection is null")?;
    require(items(config).len() == items(planned).len(), "the length differs")?;
    require(keys(config).eq(keys(planned)), "the keys differ")?;
    require(!member.is_block || !children(planned).any(Value::is_unknown), "a block is unknown")?;
    match nesting {
        Nesting::Map => keys(config).try_for_each(|key| {
            below(key, valid_plan(block, get(prior, key), get(config, key), get(planned, key)))
        }),
        Nesting::List => (0..items(config).len()).try_for_each(|at| {
            let prior = items(prior).get(at).unwrap_or(&NULL);
            below(at, valid_plan(block, prior, &items(config)[at], &items(planned)[at]))
        }),
        _ => Ok(()),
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
        (Value::Dynamic(before), Value::Dynamic(after)) if planned.has_unknown() => {
            compatible(before.value(), after.value())
        }
        _ => require(planned == actual, "a known value changed"),
    }
}

/// Whether an object may be stored: blocks are never null, and write-only values always are.
pub fn storable(block: &Block, object: &Value) -> Verdict {
    if object.is_null() {
        return Ok(());
    }
    block.0.iter().try_for_each(|member| {
        below(&member.name, storable_member(member, attribute(object, &member.name)))
    })
}

fn storable_member(member: &Member, value: &Value) -> Verdict {
    require(value.is_null() || !member.is_write_only, "a write-only value is not null")?;
    match &member.nested {
        Some((Nesting::Single, block)) if !value.is_unknown() => storable(block, value),
        Some((Nesting::Single, _)) | None => Ok(()),
        Some((_, block)) => {
            require(!member.is_block || !value.is_null(), "a collection of blocks is null")?;
            // Terraform looks inside an element even if that is unknown as a whole.
            children(value).try_for_each(|item| storable(block, item))
        }
    }
}

pub fn surely_equal(a: &Value, b: &Value) -> bool {
    a == b && !a.has_unknown()
}

/// Whether a path in `requires_replace` replaces the object.
pub fn survives(
    block: &Block,
    path: &AttributePath,
    prior: &Value,
    planned: &Value,
) -> Result<bool, String> {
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
        (_, Some(Value::Null)) if ends_at_write_only(block, path) => Ok(true),
        (before, after) => Ok(!surely_equal(before.unwrap_or(&NULL), after.unwrap_or(&NULL))),
    }
}

fn ends_at_write_only(block: &Block, path: &AttributePath) -> bool {
    let mut block = Some(block);
    let mut is_write_only = false;
    for step in &path.steps {
        is_write_only = false;
        if let Some(Selector::AttributeName(name)) = &step.selector {
            let member = block.and_then(|block| block.0.iter().find(|member| member.name == *name));
            is_write_only = member.is_some_and(|member| member.is_write_only);
            block = member.and_then(|member| Some(&member.nested.as_ref()?.1));
        }
    }
    is_write_only
}
