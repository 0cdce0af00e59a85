//! Tells the testing kit which differences between two states are only ones of spelling.

use super::Registry;
use crate::plan::{Keep, Scope, answer_to_state, equivalent_field};
use crate::schema::Field;
use crate::value::{Result, Type, Value};

impl Registry {
    /// Answers `{"type": .., "part": "state", "value": .., "like": ..}` with what a refresh of `like`
    /// would store if the API returned `value`. Where the two mean the same, that is `like`. The
    /// part may also be "identity". All is plain JSON.
    pub(crate) fn respell(&self, question: &str) -> Result<String> {
        let question = Value::from_plain_json(question)?;
        let entry = self.resources.get(question.attr("type").as_str().unwrap_or_default())?;
        let is_identity = question.attr("part").as_str() == Some("identity");
        let fields: Vec<&Field> = if is_identity {
            entry.resource().identity_fields().collect()
        } else {
            entry.schema.fields.iter().collect()
        };
        let ty = Type::Object(fields.iter().map(|f| (f.name, f.shape.value_type())).collect());
        let mut value = question.attr("value").clone().convert(&ty)?;
        let like = question.attr("like").clone().convert(&ty)?;
        if !is_identity {
            answer_to_state(entry.schema, &mut value, &like, Keep::UsersValues);
        }
        // Taking whole fields also gives each set the order that Terraform would sort it into.
        let attributes = fields.iter().map(|field| {
            let expected = like.attr(field.name);
            let actual = value.attr(field.name);
            let is_same = equivalent_field(field, expected, actual, Scope::Whole);
            (field.name, if is_same { expected.clone() } else { actual.clone() })
        });
        Value::Object(attributes.collect()).to_plain_json()
    }
}
