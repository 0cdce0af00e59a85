//! Builds a schema at run time. The tables are `'static`, so their parts are leaked.

use super::default::{ClientDefault, Fallback};
use super::field::{Extras, Words, field};
use super::object::{Parts, schema};
use super::resource::{ResourceParts, TypeName, resource};
use super::shape::{object_shape, unordered};
use super::{Field, ResourceSchema, Schema, Shape};
use crate::value::Value;

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_text(text: impl Into<String>) -> &'static str {
    text.into().leak()
}

impl Shape {
    /// A list.
    pub fn list(element: Self) -> Self {
        Self::list_of(leak(element))
    }

    /// A set.
    pub fn set(element: Self) -> Self {
        Self::set_of(leak(element))
    }

    /// A map with string keys.
    pub fn map(element: Self) -> Self {
        Self::map_of(leak(element))
    }

    /// A tuple.
    pub fn tuple(elements: impl IntoIterator<Item = Self>) -> Self {
        Self::tuple_of(elements.into_iter().map(leak).collect::<Vec<_>>().leak())
    }

    /// An object.
    pub fn object(schema: Schema) -> Self {
        object_shape(leak(schema))
    }
}

/// Each method does what the `#[tf]` word of its name does.
impl Field {
    /// An attribute: required, unless `shape` allows null.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        field(leak_text(name), "", leak(shape), 0, &Extras::NONE)
    }

    /// Sets the description, in Markdown.
    #[must_use]
    pub fn description(self, text: impl Into<String>) -> Self {
        Self { description: leak_text(text), ..self }
    }

    /// Lets the user omit a computed value, or one for which null means the same as an empty
    /// collection, `""`, `0` or `false`.
    #[must_use]
    pub fn optional(self) -> Self {
        self.with(Words::OPTIONAL)
    }

    /// Lets the server decide the value.
    #[must_use]
    pub fn computed(self) -> Self {
        self.with(Words::COMPUTED)
    }

    /// Hides the value in Terraform's output.
    #[must_use]
    pub fn sensitive(self) -> Self {
        self.with(Words::SENSITIVE)
    }

    /// Makes the field part of the resource's identity.
    #[must_use]
    pub fn identity(self) -> Self {
        self.with(Words::IDENTITY)
    }

    /// Replaces the object when the value changes.
    #[must_use]
    pub fn replace(self) -> Self {
        self.with(Words::REPLACE)
    }

    /// Keeps a computed value on update.
    #[must_use]
    pub fn stable(self) -> Self {
        self.with(Words::STABLE)
    }

    /// Pairs an element of a list or set with its prior self by this field.
    #[must_use]
    pub fn key(self) -> Self {
        self.with(Words::KEY)
    }

    /// Keeps the stored value, since the API never returns it.
    #[must_use]
    pub fn unreturned(self) -> Self {
        self.with(Words::UNRETURNED)
    }

    /// Stores a later edit without a call, since the API reads the value only at creation.
    #[must_use]
    pub fn create_only(self) -> Self {
        self.with(Words::CREATE_ONLY)
    }

    /// Restores the user's order of a list, which the API changes.
    #[must_use]
    pub fn unordered(self) -> Self {
        Self { shape: leak(unordered(self.shape)), ..self }
    }

    /// Keeps only the user's elements of a collection, to which the API adds its own.
    #[must_use]
    pub fn extendable(self) -> Self {
        self.with(Words::EXTENDABLE)
    }

    /// Uses block syntax.
    #[must_use]
    pub fn block(self) -> Self {
        self.with(Words::BLOCK)
    }

    /// Uses a plain object type instead of a nested attribute.
    #[must_use]
    pub fn object_type(self) -> Self {
        self.with(Words::OBJECT_TYPE)
    }

    /// Sets the fewest blocks allowed.
    #[must_use]
    pub fn min_items(self, count: u32) -> Self {
        self.with_extras(|extras| extras.min_items = count)
    }

    /// Sets the most blocks allowed.
    #[must_use]
    pub fn max_items(self, count: u32) -> Self {
        self.with_extras(|extras| extras.max_items = count)
    }

    /// Sets the value that an omitted field takes.
    #[must_use]
    pub fn default(self, value: impl Into<Value>) -> Self {
        let value = value.into();
        // A value that does not convert stays as it is, for the start-up check to report.
        let value = value.clone().convert(&self.shape.value_type()).unwrap_or(value);
        self.with_extras(|extras| extras.default = Some(Fallback::Value(leak(value))))
    }

    /// Takes the value of an omitted field from the provider's client. It may be unknown.
    #[must_use]
    pub fn default_from<C: 'static>(
        self,
        function: impl Fn(&C) -> Value + Send + Sync + 'static,
    ) -> Self {
        let function = leak(function);
        let shape = self.shape;
        let default = move || {
            ClientDefault::new(move |client, _| function(client).convert(&shape.value_type()))
        };
        self.with_extras(|extras| extras.default = Some(Fallback::FromClient(leak(default))))
    }

    /// Reads an omitted provider setting from this environment variable.
    #[must_use]
    pub fn env(self, variable: impl Into<String>) -> Self {
        self.with_extras(|extras| extras.env = Some(leak_text(variable)))
    }

    /// Makes a computed value unknown only when one of these siblings changes.
    #[must_use]
    pub fn depends_on(self, siblings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let siblings: Vec<_> = siblings.into_iter().map(leak_text).collect();
        self.with_extras(|extras| extras.depends_on = siblings.leak())
    }

    /// Warns whoever sets the field.
    #[must_use]
    pub fn deprecated(self, advice: impl Into<String>) -> Self {
        self.with_extras(|extras| extras.deprecated = Some(leak_text(advice)))
    }

    fn with(self, word: u32) -> Self {
        Self { words: self.words | word, ..self }
    }

    pub(crate) fn with_extras(self, edit: impl FnOnce(&mut Extras)) -> Self {
        let mut extras = *self.extras;
        edit(&mut extras);
        Self { extras: leak(extras), ..self }
    }
}

impl Schema {
    /// A schema with these fields.
    pub fn new(fields: impl IntoIterator<Item = Field>) -> Self {
        schema(fields.into_iter().collect::<Vec<_>>().leak(), Parts::NONE)
    }

    /// Sets the description, in Markdown.
    #[must_use]
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.parts.description = leak_text(text);
        self
    }

    /// Warns whoever uses the type.
    #[must_use]
    pub fn deprecated(mut self, advice: impl Into<String>) -> Self {
        self.parts.deprecated = Some(leak_text(advice));
        self
    }
}

impl ResourceSchema {
    /// A resource whose type name is the provider's name, an underscore and `name`.
    pub fn new(name: impl Into<String>, fields: Schema) -> Self {
        let implied = fields.fields.iter().map(|field| {
            let is_identity = field.is(Words::IDENTITY);
            if is_identity && !field.is_computed_only() {
                field.with(Words::REPLACE)
            } else if is_identity && field.extras.depends_on.is_empty() {
                field.with(Words::STABLE)
            } else {
                *field
            }
        });
        let fields = schema(implied.collect::<Vec<_>>().leak(), fields.parts);
        resource(TypeName::AfterProvider(leak_text(name)), leak(fields), ResourceParts::NONE)
    }

    /// Sets the version of the stored state.
    #[must_use]
    pub fn version(mut self, version: u32) -> Self {
        self.parts.version = version;
        self
    }

    /// Sets the form of an import ID, such as `{region}/{name}`.
    #[must_use]
    pub fn import_id(mut self, pattern: impl Into<String>) -> Self {
        self.parts.import_ids = [self.parts.import_ids, &[leak_text(pattern)]].concat().leak();
        self
    }
}
