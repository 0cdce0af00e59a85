//! Rules among the fields of one object. Each waits until the values that decide it are known.

use std::cmp::Ordering;

use crate::schema::tables::{Group, Relation};
use crate::schema::{Field, Schema};
use crate::value::{Diagnostic, Number, Value};

pub(super) const SUMMARY: &str = "Invalid combination of arguments";

/// Whether the user set the field, if that is known yet.
pub(crate) fn is_set(field: &Field, object: &Value) -> Option<bool> {
    match object.attr(field.name) {
        value if value.is_unknown() => None,
        value
            if field.shape.element().is_some()
                && (field.is_block() || field.is_null_when_empty()) =>
        {
            // Terraform 0.12 shows a `dynamic` block of unknown count as one of unknown values.
            let is_placeholder =
                field.is_block() && value.children().count() == 1 && value.has_unknown();
            (!is_placeholder).then(|| value.children().next().is_some())
        }
        value => {
            Some(!(value.is_null() || (field.is_null_when_empty() && crate::plan::is_zero(value))))
        }
    }
}

/// Whether a configuration may not set both fields.
pub(crate) fn are_exclusive(schema: &Schema, a: &Field, b: &Field) -> bool {
    let conflicts = |a: &Field, b: &Field| {
        let mut relations = a.extras.relations.iter();
        relations.any(|(relation, names)| {
            *relation == Relation::ConflictsWith && names.contains(&b.name)
        })
    };
    let mut found = conflicts(a, b) || conflicts(b, a);
    schema.for_each_parts(&mut |parts| {
        found |= parts.groups.iter().any(|(group, names)| {
            matches!(group, Group::ExactlyOne | Group::AtMostOne)
                && names.contains(&a.name)
                && names.contains(&b.name)
        });
    });
    found && a.name != b.name
}

#[derive(Default)]
pub(super) struct Tally {
    set: usize,
    unset: usize,
    unknown: usize,
}

impl Tally {
    pub(super) fn add(&mut self, is_set: Option<bool>) {
        match is_set {
            Some(true) => self.set += 1,
            Some(false) => self.unset += 1,
            None => self.unknown += 1,
        }
    }

    pub(super) fn breaks(&self, group: Group) -> bool {
        let too_many = self.set > 1;
        let too_few = self.set + self.unknown == 0;
        match group {
            Group::ExactlyOne => too_many || too_few,
            Group::AtLeastOne => too_few,
            Group::AtMostOne => too_many,
            Group::AllOrNone => self.set > 0 && self.unset > 0,
        }
    }
}

/// The broken rules of `object`, with paths relative to it.
pub(super) fn check(schema: &Schema, object: &Value, allows_write_only: bool) -> Vec<Diagnostic> {
    let state = |name: &str| is_set(schema.field(name)?, object);
    let mut found = Vec::new();
    schema.for_each_parts(&mut |parts| {
        for (group, names) in parts.groups {
            let mut tally = Tally::default();
            names.iter().for_each(|name| tally.add(state(name)));
            if tally.breaks(*group) {
                let error = Diagnostic::error(SUMMARY, group.rule(names));
                let last_set = names.iter().rfind(|name| state(name) == Some(true));
                found.push(last_set.into_iter().fold(error, |error, name| error.at(*name)));
            }
        }
    });
    let related = schema.fields.iter().filter(|field| !field.extras.relations.is_empty());
    for field in related.filter(|field| is_set(field, object) == Some(true)) {
        for &(relation, names) in field.extras.relations {
            let those = |is_set| names.iter().copied().filter(move |n| state(n) == Some(is_set));
            let is_ordered = |accept: fn(Ordering) -> bool| {
                compare(object, field, relation, names).is_none_or(accept)
            };
            let at_fault: Vec<&str> = match relation {
                Relation::ConflictsWith => those(true).collect(),
                Relation::Requires => those(false).collect(),
                Relation::PreferWriteOnly if allows_write_only => {
                    let warning =
                        Diagnostic::warning("Value is stored in state", relation.rule(names));
                    found.push(warning.at(field.name));
                    continue;
                }
                Relation::PreferWriteOnly => continue,
                Relation::AtLeastSumOf if is_ordered(Ordering::is_ge) => continue,
                Relation::AtMostSumOf if is_ordered(Ordering::is_le) => continue,
                Relation::EqualsSumOf | Relation::EqualsProductOf
                    if is_ordered(Ordering::is_eq) =>
                {
                    continue;
                }
                _ => names.to_vec(),
            };
            if !at_fault.is_empty() {
                let mut rule = relation.rule(&at_fault);
                rule[..1].make_ascii_lowercase();
                found.push(
                    Diagnostic::error(SUMMARY, format!("`{}` {rule}", field.name)).at(field.name),
                );
            }
        }
    }
    found
}

/// How the field compares with the sum or product of those siblings that are set.
fn compare(object: &Value, field: &Field, relation: Relation, names: &[&str]) -> Option<Ordering> {
    let own = object.attr(field.name).as_number()?;
    let terms = names.iter().map(|name| object.attr(name)).filter(|term| !term.is_null());
    let terms: Vec<&Number> = terms.map(Value::as_number).collect::<Option<_>>()?;
    let is_product = relation == Relation::EqualsProductOf;
    let exact = terms.iter().try_fold((i128::from(is_product), 0u32), |(total, scale), term| {
        let (digits, places) = decimal(term)?;
        if is_product {
            return Some((total.checked_mul(digits)?, scale + places));
        }
        let common = scale.max(places);
        let widen = |digits: i128, from| digits.checked_mul(10i128.checked_pow(common - from)?);
        Some((widen(total, scale)?.checked_add(widen(digits, places)?)?, common))
    });
    let floats = terms.iter().map(|term| term.to_f64());
    match exact.and_then(|(total, scale)| format!("{total}e-{scale}").parse::<Number>().ok()) {
        Some(total) => Some(own.cmp(&total)),
        None => own.to_f64().partial_cmp(&if is_product { floats.product() } else { floats.sum() }),
    }
}

/// The digits, and how many follow the point. In floats, 0.1 and 0.2 would not add up to 0.3.
fn decimal(number: &Number) -> Option<(i128, u32)> {
    let text = number.to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    Some((format!("{whole}{fraction}").parse().ok()?, fraction.len().try_into().ok()?))
}
