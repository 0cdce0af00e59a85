//! The planner on its own. Values are JSON in which `"?"` is unknown, and omitted fields are null.

mod computed;
mod ignored;
mod pairing;
mod replace;
mod spelling;
mod unlearnt;

use serde_json::Value as Json;

use super::{Draft, Proposal, clear_computed, with_defaults};
use crate::schema::{Field, Kind, Schema, Shape};
use crate::value::{Path, Result, Value};

fn schema(fields: impl IntoIterator<Item = Field>) -> &'static Schema {
    Box::leak(Box::new(Schema::new(fields)))
}

fn object(fields: impl IntoIterator<Item = Field>) -> Shape {
    Shape::object(Schema::new(fields))
}

fn text(name: &str) -> Field {
    Field::new(name, Shape::STRING)
}

fn id() -> Field {
    text("id").computed().stable()
}

fn value(shape: &Shape, json: &Json) -> Value {
    let items = |items: &[Json]| {
        shape.element_shapes().zip(items).map(|(shape, item)| value(shape, item)).collect()
    };
    match (shape.kind, json) {
        (_, Json::Null) => Value::Null,
        (_, Json::String(text)) if text == "?" => Value::UNKNOWN,
        (Kind::Object(schema), _) => fields(schema, json),
        (Kind::Set(_), Json::Array(all)) => Value::Set(items(all)),
        (_, Json::Array(all)) => Value::List(items(all)),
        (Kind::Map(element), Json::Object(entries)) => {
            Value::Map(entries.iter().map(|(k, v)| (k.clone(), value(element, v))).collect())
        }
        _ => Value::from_plain_json(&json.to_string()).unwrap(),
    }
}

fn fields(schema: &Schema, json: &Json) -> Value {
    if json.is_null() {
        return Value::Null;
    }
    schema.object(|field| value(field.shape, &json[field.name]))
}

/// A plan, after a hook has done as `hook` does.
struct Planning {
    schema: &'static Schema,
    hook: Box<dyn Fn(&mut Draft)>,
    has_client: bool,
}

impl Planning {
    fn of(schema: &'static Schema) -> Self {
        Self { schema, hook: Box::new(|_| {}), has_client: true }
    }

    fn setting(self, path: &'static str, value: Value) -> Self {
        let ty = self.schema.value_type();
        let hook = move |draft: &mut Draft| {
            draft.set(&ty, &path.parse().unwrap(), value.clone()).unwrap();
        };
        Self { hook: Box::new(hook), ..self }
    }

    fn demanding(self, path: &'static str) -> Self {
        Self { hook: Box::new(|draft| draft.replace.push(path.parse().unwrap())), ..self }
    }

    fn run(&self, prior: &Json, config: &Json) -> Result<Draft> {
        let prior = fields(self.schema, prior);
        let mut config = fields(self.schema, config);
        clear_computed(self.schema, &mut config);
        let desired = with_defaults(self.schema, &config)?;
        let (proposal, mut draft) = Proposal::new(self.schema, &desired, &prior, &prior);
        (self.hook)(&mut draft);
        proposal.finish(draft, proposal.desired, self.has_client)
    }

    #[track_caller]
    fn assert_plans(&self, prior: Json, config: Json, expected: Json) {
        let planned = self.run(&prior, &config).unwrap().planned;
        let expected = fields(self.schema, &expected);
        assert!(planned == expected, "planned {planned}, not {expected}");
    }

    fn replace_paths(&self, prior: Json, config: Json) -> Vec<String> {
        self.run(&prior, &config).unwrap().replace.iter().map(Path::to_string).collect()
    }

    fn error(&self, prior: Json, config: Json) -> String {
        self.run(&prior, &config).err().expect("the plan passes").to_string()
    }
}

const NONE: [&str; 0] = [];
