//! Holds an author's answer to the plan, to name the field and the fix before Terraform reports a
//! bug in the provider.

use super::advice::explain;
use super::compare::{Scope, same_outline};
use super::pairing::Pairing;
use super::propose::child;
use crate::schema::tables::Words;
use crate::schema::{Field, Kind, Schema, Shape};
use crate::value::{Error, NULL, Path, Step, Value};

/// The most differences that one answer reports.
const MOST_ERRORS: usize = 10;

/// The largest set whose elements are each compared with all others before it is refused.
const LARGEST_SEARCH: usize = 1_000;

/// One place in the plan, the answer and the prior state.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub(super) planned: &'a Value,
    pub(super) actual: &'a Value,
    pub(super) prior: &'a Value,
}

impl Values<'_> {
    pub(super) fn attr(self, name: &str) -> Self {
        let Self { planned, actual, prior } = self;
        Self { planned: planned.attr(name), actual: actual.attr(name), prior: prior.attr(name) }
    }
}

/// The field whose words decide about a place.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub(super) field: &'a Field,
    /// The object that holds it.
    pub(super) schema: &'a Schema,
    pub(super) object: Values<'a>,
    /// Whether the place is secret, by this field or another on the way to it.
    pub(super) is_secret: bool,
}

/// A place where the answer breaks the plan's promise.
pub(super) struct Difference<'a> {
    pub(super) owner: Owner<'a>,
    pub(super) shape: &'a Shape,
    pub(super) values: Values<'a>,
    /// The steps to it, the last one first.
    steps: Vec<Step>,
}

/// An error for each place where `actual` breaks the promise that `planned` made. `prior` is null
/// unless this is an update, and only improves the advice.
pub(crate) fn check_result(
    schema: &Schema,
    planned: &Value,
    actual: &Value,
    prior: &Value,
) -> Vec<Error> {
    let differences = in_object(schema, Values { planned, actual, prior }, None);
    let error = |difference: &Difference<'_>| {
        let path: Path = difference.steps.iter().rev().cloned().collect();
        Error::new(explain(difference)).at(path)
    };
    differences.iter().take(MOST_ERRORS).map(error).collect()
}

fn in_object<'a>(
    schema: &'a Schema,
    object: Values<'a>,
    outer: Option<Owner<'a>>,
) -> Vec<Difference<'a>> {
    let mut differences = Vec::new();
    for field in schema.fields {
        let is_secret = field.is_secret() || outer.is_some_and(|outer| outer.is_secret);
        let is_kept = field.is(Words::STABLE) || !field.extras.depends_on.is_empty();
        let owner = match outer {
            // Inside a computed value, the words that matter are mostly its own.
            Some(outer) if outer.field.is_computed_only() && !is_kept => {
                Owner { is_secret, ..outer }
            }
            _ => Owner { field, schema, object, is_secret },
        };
        let inside = in_value(owner, field.shape, object.attr(field.name));
        differences.extend(below(inside, || Step::Attribute(field.name.into())));
    }
    differences
}

fn below(mut differences: Vec<Difference<'_>>, step: impl Fn() -> Step) -> Vec<Difference<'_>> {
    differences.iter_mut().for_each(|difference| difference.steps.push(step()));
    differences
}

fn in_value<'a>(owner: Owner<'a>, shape: &'a Shape, values: Values<'a>) -> Vec<Difference<'a>> {
    let Values { planned, actual, .. } = values;
    let as_a_whole = || vec![Difference { owner, shape, values, steps: Vec::new() }];
    if let Value::Unknown(unknown) = planned.concrete() {
        let is_broken = unknown.will_be_null() == Some(false) && actual.is_null();
        return if is_broken { as_a_whole() } else { Vec::new() };
    }
    if planned == actual || (planned.is_null() && actual.is_null()) {
        return Vec::new();
    }
    match shape.kind {
        _ if planned.is_null() || actual.is_null() => as_a_whole(),
        Kind::Dynamic if planned.has_unknown() => Vec::new(),
        Kind::Object(schema) => in_object(schema, values, Some(owner)),
        Kind::Set(element) if is_valid_set(owner, element, values) => Vec::new(),
        Kind::Set(element) if same_outline(planned, actual) => in_set(owner, element, values),
        Kind::List(_) | Kind::Map(_) | Kind::Tuple(_) if same_outline(planned, actual) => {
            let inside = in_order(owner, shape, values);
            // The keys of a sensitive map are secret too, and a path would show them.
            let has_secret_keys = owner.is_secret && planned.as_map().is_some();
            if !inside.is_empty() && (has_secret_keys || is_reordered(shape, values)) {
                return as_a_whole();
            }
            inside
        }
        _ => as_a_whole(),
    }
}

fn in_order<'a>(owner: Owner<'a>, shape: &'a Shape, values: Values<'a>) -> Vec<Difference<'a>> {
    let mut differences = Vec::new();
    let pairs = shape.zip(values.planned).zip(values.actual.children());
    for (position, ((element, planned), actual)) in pairs.enumerate() {
        let step = values.actual.step(position);
        let item = Values { planned, actual, prior: child(values.prior, &step) };
        differences.extend(below(in_value(owner, element, item), || step.clone()));
    }
    differences
}

/// Compares each element with the one that is most like it.
fn in_set<'a>(owner: Owner<'a>, element: &'a Shape, values: Values<'a>) -> Vec<Difference<'a>> {
    let actual = values.actual.items();
    let pairing = Pairing::with_result(element, values.planned.items(), actual);
    let mut spare = pairing.unpaired_candidates();
    let mut differences = Vec::new();
    for (position, planned) in values.planned.items().iter().enumerate() {
        if let Some(at) = pairing.partner(position).or_else(|| spare.next()) {
            let item = Values { planned, actual: &actual[at], prior: &NULL };
            differences.extend(below(in_value(owner, element, item), || Step::Element(at)));
        }
    }
    differences
}

/// Terraform asks only that each element fits some element on the other side.
fn is_valid_set(owner: Owner<'_>, element: &Shape, values: Values<'_>) -> bool {
    let planned = values.planned.items();
    let actual = values.actual.items();
    if planned.len() == actual.len() && in_set(owner, element, values).is_empty() {
        return true;
    }
    let fits = |planned, actual| {
        in_value(owner, element, Values { planned, actual, prior: &NULL }).is_empty()
    };
    actual.len() <= planned.len()
        && planned.len() <= LARGEST_SEARCH
        && planned.iter().all(|p| actual.iter().any(|a| fits(p, a)))
        && actual.iter().all(|a| planned.iter().any(|p| fits(p, a)))
}

/// Whether a list has the planned elements, but not each in its place.
pub(super) fn is_reordered(shape: &Shape, values: Values<'_>) -> bool {
    let Kind::List(element) = shape.kind else { return false };
    let planned = values.planned.items();
    let pairing =
        Pairing::new(element, planned, values.actual.items()).in_any_order(Scope::Planned);
    same_outline(values.planned, values.actual)
        && pairing.is_complete()
        && (0..planned.len()).any(|position| pairing.partner(position) != Some(position))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The path and the message of the one error about the field `f`.
    fn error(field: Field, planned: &str, actual: &str) -> (String, String) {
        let schema = Schema::new([field]);
        let object = |json: &str| {
            Value::from_json(format!(r#"{{"f":{json}}}"#).as_bytes(), &schema.value_type()).unwrap()
        };
        let errors = check_result(&schema, &object(planned), &object(actual), &NULL);
        assert_eq!(errors.len(), 1, "{errors:?}");
        (errors[0].path().to_string(), errors[0].message().to_owned())
    }

    #[test]
    fn a_sensitive_map_shows_neither_keys_nor_values() {
        let map = Field::new("f", Shape::map(Shape::STRING)).sensitive();
        for actual in [r#"{"s3cr3t":"s3cr3t!"}"#, r#"{"s3cr3t":"s3cr3t","other":"s3cr3t"}"#] {
            let (path, message) = error(map, r#"{"s3cr3t":"s3cr3t"}"#, actual);
            assert_eq!(path, "f");
            assert!(
                !message.contains("s3cr3t") && message.contains("(sensitive value)"),
                "{message}"
            );
        }
    }

    #[test]
    fn a_secret_inside_a_quoted_value_is_masked() {
        let login = Schema::new([
            Field::new("user", Shape::STRING),
            Field::new("password", Shape::STRING).sensitive(),
        ]);
        let logins = Field::new("f", Shape::list(Shape::object(login)));
        let (_, message) = error(logins, "[]", r#"[{"user":"ann","password":"s3cr3t"}]"#);
        assert!(message.contains("ann") && !message.contains("s3cr3t"), "{message}");
    }

    #[test]
    fn a_long_text_is_not_quoted_but_its_difference_is() {
        let text = "é".repeat(2_000);
        let field = Field::new("f", Shape::STRING);
        let (_, message) = error(field, &format!(r#""{text}""#), &format!(r#""{text}\n""#));
        assert!(message.ends_with(r"at character 2001: '\n' for the end"), "{message}");
        assert!(message.len() < 500, "{message}");
    }
}
