//! Decodes a call's values by their schema, and turns the author's answer into state.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::call::Call;
use super::encoded::Encoded;
use crate::plan::{
    Keep, answer_to_state, conform, make_storable, with_client_defaults, with_defaults,
};
use crate::provider::Context;
use crate::schema::{Contents, Schema};
use crate::value::{Error, Result, Secrets, Type, Value};

/// A schema with its type, which is built on first use.
pub(crate) struct Typed {
    pub(crate) schema: &'static Schema,
    /// Whether the compiler has not checked it, or what is returned for it.
    pub(super) is_by_hand: bool,
    /// Whether it is part of a fallback provider's block, whose other attributes arrive too.
    pub(crate) is_subset: bool,
    ty: OnceLock<Arc<Type>>,
}

impl Typed {
    pub(crate) fn new(schema: &'static Schema) -> Self {
        Self { schema, is_by_hand: false, is_subset: false, ty: OnceLock::new() }
    }

    pub(crate) fn by_hand(schema: &'static Schema) -> Self {
        Self { is_by_hand: true, ..Self::new(schema) }
    }

    pub(super) fn ty(&self) -> &Arc<Type> {
        self.ty.get_or_init(|| Arc::new(self.schema.value_type()))
    }

    /// Decodes a value, and keeps its secrets out of the call's diagnostics and logs.
    pub(super) fn decode(&self, encoded: &Encoded, call: &Call) -> Result<Value> {
        let value = if self.is_subset && !encoded.msgpack.is_empty() {
            Value::from_msgpack_subset(&encoded.msgpack, self.ty())?
        } else {
            encoded.decode(self.ty(), &mut call.budget.borrow_mut())?
        };
        self.hide_secrets(&value, &call.context);
        if let Some(recorder) = call.context.recorder() {
            recorder.note_subject(&value);
        }
        Ok(value)
    }

    /// Like [`Self::decode`], where null stands for an empty block.
    pub(super) fn decode_config(&self, encoded: &Encoded, call: &Call) -> Result<Value> {
        let config = self.decode(encoded, call)?;
        Ok(if config.is_null() { self.empty_object() } else { config })
    }

    /// The object with nothing set.
    pub(super) fn empty_object(&self) -> Value {
        self.schema.object(|f| f.shape.empty().filter(|_| f.is_block()).unwrap_or_default())
    }

    /// What an operation other than a resource's is given: its configuration with the defaults.
    pub(super) fn input_of<'a>(&self, config: &'a Value, call: &Call) -> Result<Cow<'a, Value>> {
        if !self.schema.has(Contents::CLIENT_DEFAULT) {
            return with_defaults(self.schema, config);
        }
        let client = call.instance.client()?;
        let input = with_client_defaults(self.schema, config, Some(&*client))?;
        self.hide_secrets(&input, &call.context);
        match self.schema.fields.iter().find(|field| input.attr(field.name).has_unknown()) {
            None => Ok(input),
            Some(field) => Err(Error::new(format!(
                "The default of `{0}` is not known until apply, since it follows the provider's \
                 configuration. Set `{0}` here, or first apply what it depends on, with `-target`.",
                field.name
            ))
            .deferrable()),
        }
    }

    pub(super) fn encode(&self, value: &Value) -> Result<Bytes> {
        value.to_msgpack(self.ty()).map(Bytes::from)
    }

    /// [`answer_to_state`], with the answer's secrets hidden and its faults reported.
    pub(super) fn state_of(
        &self,
        mut answer: Value,
        expected: &Value,
        keep: Keep,
        call: &Call,
    ) -> Value {
        if self.is_by_hand {
            call.report(conform(self.schema, &mut answer));
        }
        self.hide_secrets(&answer, &call.context);
        call.report(answer_to_state(self.schema, &mut answer, expected, keep));
        answer
    }

    /// The part of [`Self::state_of`] that runs none of the author's code, such as a custom type's
    /// parser: all that a checkpoint gets after that code has failed.
    pub(super) fn storable(&self, mut value: Value, context: &Context) -> Value {
        let mut errors =
            if self.is_by_hand { conform(self.schema, &mut value) } else { Vec::new() };
        self.hide_as_spelt(&value, context);
        errors.extend(make_storable(self.schema, &mut value));
        errors.into_iter().for_each(|error| context.report(error));
        value
    }

    /// Masks the secrets in `object`, as they are spelt there and as their Rust types print them.
    pub(super) fn hide_secrets(&self, object: &Value, context: &Context) {
        // First, since a parser may quote its input in a panic.
        self.hide_as_spelt(object, context);
        let forms = self.printed_secrets(object);
        if !forms.is_empty() {
            context.hide_values(&Vec::from_iter(&forms));
        }
    }

    /// The secrets in `object`, for masking them beyond the call.
    pub(super) fn lasting_secrets(&self, object: &Value) -> Secrets {
        let context = Context::new(Secrets::default(), Default::default(), Default::default());
        self.hide_secrets(object, &context);
        std::mem::take(&mut context.secrets())
    }

    fn hide_as_spelt(&self, object: &Value, context: &Context) {
        let secrets = self.schema.secrets(object);
        if !secrets.is_empty() {
            context.hide_values(&Vec::from_iter(secrets.into_iter().map(|(_, value)| value)));
        }
    }

    fn printed_secrets(&self, object: &Value) -> Vec<Value> {
        let mut forms = Vec::new();
        for (shape, value) in self.schema.secrets(object) {
            shape.printed_forms(value, &mut forms);
        }
        forms
    }
}
