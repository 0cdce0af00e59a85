//! Where state differs from the API's answer on purpose: `unreturned`, `create_only` and
//! `extendable`.

use super::compare::{is_absent, is_zero};
use super::counterparts::{Counterparts, Edit, Edits, shared_elements};
use crate::schema::tables::Words;
use crate::schema::{Contents, Field, Schema};
use crate::value::Value;

/// Which values of the expected object take the place of the answer's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// All that the words name. The object is a plan, a prior state or a configuration.
    UsersValues,
    /// The same, from the state before an update that is half done, and may have renewed a token.
    UntilRenewed,
    /// After an import, everything that the API does return counts.
    Unreturned,
    /// The answer is not the API's, but comes from an upgrade, a move or an import hook.
    Nothing,
}

pub(crate) fn restore_kept(schema: &Schema, answer: &mut Value, expected: &Value, keep: Keep) {
    if keep == Keep::Nothing || !schema.has(Contents::KEPT) {
        return;
    }
    let mut decide = |at: &Counterparts<'_>| {
        if at.field.is(Words::UNRETURNED) {
            let is_renewed = keep == Keep::UntilRenewed
                && !at.field.extras.depends_on.is_empty()
                && !(at.own.is_null() || is_zero(at.own));
            if is_renewed { None } else { unreturned(at) }
        } else if keep == Keep::Unreturned || !has_users_value(at) {
            None
        } else if at.field.is(Words::CREATE_ONLY) && !at.other.has_unknown() {
            Some(Edit::Set(at.other.clone()))
        } else {
            at.field.is(Words::EXTENDABLE).then(|| only_the_users(at))
        }
    };
    Edits::find(schema, answer, expected, Contents::KEPT, &mut decide).apply(answer);
}

fn unreturned(at: &Counterparts<'_>) -> Option<Edit> {
    let Counterparts { field, own: answered, other: expected, .. } = *at;
    let is_missing = expected.is_null() || (field.is_block() && is_absent(field, expected));
    if !is_missing {
        // An unknown value is one that this very answer supplies, such as a new token.
        return (!expected.has_unknown()).then(|| Edit::Set(expected.clone()));
    }
    // In a data source's configuration, a computed value is null rather than unknown.
    if field.is_computed() && !is_zero(answered) {
        return None;
    }
    // Whatever `read` made up to fill its struct is better left out of state.
    let omitted = field.shape.empty().filter(|_| field.is_block()).unwrap_or_default();
    can_be_read_from_null(field).then_some(Edit::Set(omitted))
}

pub(super) fn can_be_read_from_null(field: &Field) -> bool {
    let shape = field.shape;
    if shape.single {
        return shape.element().is_some_and(|block| block.nullable);
    }
    let is_valid = |zero| shape.meaning.is_none_or(|meaning| (meaning.check)(&zero).is_ok());
    shape.nullable || shape.zero().is_some_and(is_valid)
}

/// Whether the expected value is the user's choice, and not one that is yet to be learnt.
fn has_users_value(at: &Counterparts<'_>) -> bool {
    let field = at.field;
    let may_be_null = !field.is_computed() && (field.shape.nullable || field.is_null_when_empty());
    let is_decided = if at.other.is_null() { may_be_null } else { !at.other.is_unknown() };
    at.is_paired && at.is_configured && is_decided
}

pub(super) fn only_the_users(at: &Counterparts<'_>) -> Edit {
    if at.other.is_null() {
        return Edit::Set(Value::Null);
    }
    Edit::Retain(shared_elements(at.field.shape, at.own, at.other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::reconcile;
    use crate::schema::Shape;

    fn logins() -> Shape {
        Shape::list(Shape::object(Schema::new([
            Field::new("user", Shape::STRING),
            Field::new("password", Shape::STRING).unreturned(),
        ])))
    }

    /// Asserts what state holds of a field, given its expected value and the API's answer.
    #[track_caller]
    fn assert_stores(field: Field, [expected, answer, state]: [&str; 3]) {
        let schema = Schema::new([field]);
        let object = |json: &str| {
            Value::from_json(format!(r#"{{"f":{json}}}"#).as_bytes(), &schema.value_type()).unwrap()
        };
        let mut answer = object(answer);
        restore_kept(&schema, &mut answer, &object(expected), Keep::UsersValues);
        reconcile(&schema, &mut answer, &object(expected));
        assert_eq!(answer, object(state));
    }

    #[test]
    fn an_unreturned_value_follows_its_element_through_drift() {
        let stored = r#"[{"user":"a","password":"1"},{"user":"b","password":"2"}]"#;
        let inserted = r#"[{"user":"x","password":""},{"user":"a"},{"user":"b"}]"#;
        let state = r#"[{"user":"x"},{"user":"a","password":"1"},{"user":"b","password":"2"}]"#;
        assert_stores(Field::new("f", logins()), [stored, inserted, state]);
        let renamed = r#"[{"user":"a"},{"user":"x"}]"#;
        let state = r#"[{"user":"a","password":"1"},{"user":"x","password":"2"}]"#;
        assert_stores(Field::new("f", logins()), [stored, renamed, state]);
    }

    #[test]
    fn a_value_that_state_has_yet_to_learn_comes_from_the_answer() {
        let text = Field::new("f", Shape::STRING);
        assert_stores(text.create_only(), ["null", r#""a""#, r#""a""#]);
        assert_stores(text.optional().create_only(), ["null", r#""a""#, "null"]);
        assert_stores(text.computed().unreturned(), ["null", r#""a""#, r#""a""#]);
        assert_stores(text.computed().unreturned(), ["null", r#""""#, "null"]);
    }

    #[test]
    fn a_list_keeps_the_users_repeats_and_order() {
        let numbers = Field::new("f", Shape::list(Shape::NUMBER)).unordered();
        assert_stores(numbers.extendable(), ["[2,1,2]", "[1,1,2,2,2,3]", "[2,1,2]"]);
        assert_stores(numbers.extendable().optional(), ["null", "[3]", "null"]);
        assert_stores(numbers, ["[1,2,3]", "[3,1,8,9]", "[1,8,3,9]"]);
    }

    #[test]
    fn any_shuffle_with_any_additions_gives_the_users_list_back() {
        let mut rng = fastrand::Rng::with_seed(7);
        let field = Field::new("f", Shape::list(Shape::NUMBER)).unordered().extendable();
        for _ in 0..500 {
            let users: Vec<u8> = (0..rng.usize(..8)).map(|_| rng.u8(..5)).collect();
            let mut answer = users.clone();
            answer.extend((0..rng.usize(..4)).map(|_| rng.u8(..8)));
            rng.shuffle(&mut answer);
            let users = format!("{users:?}");
            assert_stores(field, [&users, &format!("{answer:?}"), &users]);
        }
    }
}
