//! From what an author returned to what Terraform is told.

use super::{Keep, make_storable, reconcile, restore_kept};
use crate::schema::Schema;
use crate::value::{Error, Value};

/// Turns an author's answer into state. Every object that an author returns passes through here.
///
/// `expected` is what Terraform will compare it with: the plan, the prior state or the
/// configuration, and null if there is none. The answer becomes storable, and takes the user's
/// `timeouts` and spellings from `expected`, and whatever else `keep` says. A part that cannot be
/// stored becomes null, and has an error in the result.
pub(crate) fn answer_to_state(
    schema: &Schema,
    answer: &mut Value,
    expected: &Value,
    keep: Keep,
) -> Vec<Error> {
    let errors = make_storable(schema, answer);
    schema.copy_timeouts(expected, answer);
    restore_kept(schema, answer, expected, keep);
    reconcile(schema, answer, expected);
    errors
}

/// Gives the answer for a run-time schema that schema's type, which no compiler has checked.
pub(crate) fn conform(schema: &Schema, answer: &mut Value) -> Vec<Error> {
    let names = answer.as_map().into_iter().flat_map(|map| map.iter()).map(|(name, _)| name);
    let mut errors: Vec<_> = names
        .filter(|name| schema.field(name).is_none())
        .map(|name| Error::new(format!("The provider returned `{name}`, which its schema lacks.")))
        .collect();
    *answer = schema.object(|field| {
        let attribute = answer.attr_mut(field.name).map(std::mem::take).unwrap_or_default();
        let converted = attribute.convert(&field.shape.value_type());
        converted.map_err(|error| errors.push(error.at(field.name))).unwrap_or_default()
    });
    errors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Field, Shape};

    fn schema() -> Schema {
        Schema::new([
            Field::new("size", Shape::NUMBER),
            Field::new("tags", Shape::map(Shape::STRING)).optional(),
        ])
    }

    fn object(json: &str) -> Value {
        Value::from_json(json.as_bytes(), &schema().value_type()).unwrap()
    }

    #[test]
    fn an_answer_takes_the_users_choice_of_null_or_empty() {
        for expected in [r#"{"size":1,"tags":null}"#, r#"{"size":1,"tags":{}}"#].map(object) {
            let mut answer = object(r#"{"size":1,"tags":{}}"#);
            assert_eq!(answer_to_state(&schema(), &mut answer, &expected, Keep::UsersValues), []);
            assert_eq!(answer, expected);
        }
    }

    #[test]
    fn an_unknown_part_becomes_null_and_an_error() {
        let mut answer = object(r#"{"tags":{"a":"b"}}"#);
        *answer.attr_mut("size").unwrap() = Value::UNKNOWN;
        let errors = answer_to_state(&schema(), &mut answer, &Value::Null, Keep::Nothing);
        assert_eq!(errors.iter().map(|e| e.path().to_string()).collect::<Vec<_>>(), ["size"]);
        assert_eq!(answer, object(r#"{"tags":{"a":"b"}}"#));
    }

    #[test]
    fn an_untyped_answer_keeps_what_fits_and_names_the_rest() {
        let mut answer = Value::from_plain_json(r#"{"size":"3","tags":7,"colour":1}"#).unwrap();
        let errors = conform(&schema(), &mut answer);
        assert_eq!(answer, object(r#"{"size":3}"#));
        assert!(errors[0].message().contains("`colour`"), "{errors:?}");
        assert_eq!((errors.len(), errors[1].path().to_string()), (2, "tags".to_owned()));
    }
}
