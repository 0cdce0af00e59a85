//! Attributes, blocks and types, as fields and nested structs.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use provider_sdk::value::Type as Plain;
use provider_sdk_testing::json::{AttributeSchema, NestedBlock, NestedType, Nesting};

use super::count_word;
use crate::port::model::{Body, Concept, Description, Field, Nested, Structs, Type, Wrapper};
use crate::port::names;

const LONGEST_TUPLE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Item(Concept),
    Filter,
    Identity,
}

/// Where a field stands.
#[derive(Clone, Copy)]
pub struct Place {
    root: Root,
    is_top: bool,
    in_collection: bool,
    in_set: bool,
    in_computed: bool,
    in_write_only: bool,
    /// Whether only the provider writes here.
    is_output: bool,
}

impl Place {
    pub fn top(root: Root) -> Self {
        Self {
            root,
            is_top: true,
            in_collection: false,
            in_set: false,
            in_computed: false,
            in_write_only: false,
            is_output: false,
        }
    }

    pub fn as_output(self) -> Self {
        Self { is_output: true, ..self }
    }

    fn inside(self, collection: Option<Wrapper>) -> Self {
        Self {
            is_top: false,
            in_collection: self.in_collection || collection.is_some(),
            in_set: self.in_set || collection == Some(Wrapper::Set),
            ..self
        }
    }

    pub fn field(
        self,
        name: &str,
        description: Description,
        words: Vec<String>,
        ty: Type,
    ) -> Result<Field> {
        ensure!(!name.is_empty(), "a name is empty");
        let reserved: &[&str] = match self.root {
            Root::Item(Concept::Provider) => &["alias", "source", "version"],
            _ => &["connection", "provider", "provisioner"],
        };
        let is_reserved = self.is_top
            && self.root != Root::Item(Concept::Function)
            && (reserved.contains(&name)
                || ["count", "depends_on", "for_each", "lifecycle"].contains(&name)
                || words.iter().any(|word| word == "block") && ["locals", "_"].contains(&name));
        let is_exact = is_reserved || !names::is_usual(name);
        ensure!(
            !is_exact || self.root != Root::Filter,
            "a list resource cannot have a reserved or unusual name such as {name:?}"
        );
        Ok(Field { name: name.into(), is_exact, description, words, ty })
    }
}

pub fn description(text: &str, kind: &str) -> Description {
    Description { text: text.into(), is_plain: !text.is_empty() && kind != "markdown" }
}

pub fn deprecation(is_deprecated: bool, message: &str) -> Option<String> {
    is_deprecated.then(|| format!("deprecated = {message:?}"))
}

fn collection(nesting: Nesting) -> Result<Option<Wrapper>> {
    Ok(match nesting {
        Nesting::Single => None,
        Nesting::List => Some(Wrapper::Vec),
        Nesting::Set => Some(Wrapper::Set),
        Nesting::Map => Some(Wrapper::Map),
        _ => bail!("the SDK has no `group` nesting: change its `nesting_mode` to `single`"),
    })
}

fn is_computed_throughout(nested: &NestedType) -> bool {
    nested.attributes.values().all(|attribute| {
        attribute.computed
            && !attribute.optional
            && attribute.nested_type.as_ref().is_none_or(is_computed_throughout)
    })
}

impl Structs {
    /// In a reader's order: what is required, what is optional, blocks, and what is computed.
    pub(super) fn fields<'a>(
        &mut self,
        attributes: &BTreeMap<String, AttributeSchema>,
        blocks: impl IntoIterator<Item = (&'a String, &'a NestedBlock)>,
        place: Place,
    ) -> Result<Vec<Field>> {
        let mut ranked = Vec::new();
        for (name, attribute) in attributes {
            let rank = if attribute.required {
                0
            } else if attribute.optional {
                1
            } else {
                3
            };
            let field = self.attribute(name, attribute, place);
            ranked.push((rank, field.with_context(|| format!("at the attribute {name:?}"))?));
        }
        for (name, block) in blocks {
            ensure!(!attributes.contains_key(name), "{name:?} is both an attribute and a block");
            let field = self.block(name, block, place);
            ranked.push((2, field.with_context(|| format!("in the block {name:?}"))?));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, field)| field).collect())
    }

    fn attribute(&mut self, name: &str, schema: &AttributeSchema, place: Place) -> Result<Field> {
        check_flags(schema, place)?;
        let is_computed_only = schema.computed && !schema.optional;
        let mut inner = Place {
            in_computed: place.in_computed || schema.computed,
            in_write_only: schema.write_only,
            is_output: is_computed_only,
            ..place
        };
        // Inside a computed attribute, the derives imply the word.
        let is_computed = schema.computed && !place.is_output;
        let mut words = vec![
            ("optional", is_computed && schema.optional),
            ("computed", is_computed),
            ("sensitive", schema.sensitive),
        ];
        let mut ty = match (&schema.ty, &schema.nested_type) {
            (Some(plain), None) => {
                let ty = self.plain(name, plain, inner)?;
                // Within a plain type, every struct is plain without being told.
                words.push(("object_type", !ty.structs().is_empty()));
                ty
            }
            (None, Some(nested)) => {
                inner.is_output = is_computed_only && is_computed_throughout(nested);
                words.push(("keep_flags", is_computed_only && !inner.is_output));
                let collection = collection(nested.nesting_mode)?;
                let fields = self.fields(&nested.attributes, [], inner.inside(collection))?;
                self.nested(name, fields, collection)
            }
            _ => bail!("it needs either `type` or `nested_type`"),
        };
        if schema.optional && !schema.computed {
            ty = ty.inside(Wrapper::Option);
        }
        if schema.write_only && !place.in_write_only {
            ty = ty.inside(Wrapper::WriteOnly);
        }
        let words = words.into_iter().filter(|(_, holds)| *holds).map(|(word, _)| word.into());
        let words = words.chain(deprecation(schema.deprecated, &schema.deprecation_message));
        let description = description(&schema.description, &schema.description_kind);
        place.field(name, description, words.collect(), ty)
    }

    fn block(&mut self, name: &str, schema: &NestedBlock, place: Place) -> Result<Field> {
        let NestedBlock { block, min_items: min, max_items: max, .. } = schema;
        let collection = collection(schema.nesting_mode)?;
        let are_limits_sound = match collection {
            None => min == max && *max <= 1,
            Some(Wrapper::Map) => (*min, *max) == (0, 0),
            Some(_) => *max == 0 || min <= max,
        };
        ensure!(
            are_limits_sound,
            "its nesting cannot have `min_items` {min} and `max_items` {max}"
        );
        let fields =
            self.fields(&block.attributes, &block.block_types, place.inside(collection))?;

        let is_list_of_one = collection == Some(Wrapper::Vec) && *max == 1;
        let mut ty = self.nested(name, fields, collection.filter(|_| !is_list_of_one));
        if *min == 0 && (is_list_of_one || collection.is_none()) {
            ty = ty.inside(Wrapper::Option);
        }
        let mut words = vec!["block".into()];
        words.extend(count_word("min_items", *min)?.filter(|_| !is_list_of_one));
        words.extend(count_word("max_items", *max)?.filter(|_| collection.is_some()));
        words.extend(deprecation(block.deprecated, &block.deprecation_message));
        place.field(name, description(&block.description, &block.description_kind), words, ty)
    }

    fn nested(&mut self, name: &str, fields: Vec<Field>, collection: Option<Wrapper>) -> Type {
        let noun = names::snake(name);
        let noun = if collection.is_some() { names::singular(&noun) } else { noun };
        let body = Body { fields, ..Body::default() };
        let ty = self.add(Nested { noun, is_enum: false, body });
        match collection {
            Some(wrapper) => ty.inside(wrapper),
            None => self.lone(ty),
        }
    }

    /// A type without flags inside, for a field called `name`.
    pub(super) fn plain(&mut self, name: &str, ty: &Plain, place: Place) -> Result<Type> {
        self.plain_in(None, name, ty, place)
    }

    fn plain_in(
        &mut self,
        collection: Option<Wrapper>,
        name: &str,
        ty: &Plain,
        place: Place,
    ) -> Result<Type> {
        let place = place.inside(collection);
        let ty = match ty {
            Plain::Bool => Type::Bool,
            Plain::Number => Type::Number,
            Plain::String => Type::String,
            Plain::Dynamic if place.in_collection => {
                bail!("a list, set or map cannot hold a `dynamic` value: make all of it `dynamic`")
            }
            Plain::Dynamic => Type::Dynamic,
            Plain::List(element) => self.plain_in(Some(Wrapper::Vec), name, element, place)?,
            Plain::Set(element) => self.plain_in(Some(Wrapper::Set), name, element, place)?,
            Plain::Map(element) => self.plain_in(Some(Wrapper::Map), name, element, place)?,
            Plain::Tuple(elements) if (1..=LONGEST_TUPLE).contains(&elements.len()) => {
                let elements = elements.iter().map(|element| self.plain(name, element, place));
                Type::Tuple(elements.collect::<Result<_>>()?)
            }
            Plain::Object(object) => {
                let mut fields = Vec::new();
                for (name, ty) in object.iter() {
                    ensure!(
                        !object.is_optional(name),
                        "a schema's object type cannot omit {name:?}"
                    );
                    let ty = self.plain(name, ty, place)?;
                    // A user may write null for any attribute of an object type.
                    let ty = if place.is_output { ty } else { ty.inside(Wrapper::Option) };
                    fields.push(place.field(name, Description::default(), Vec::new(), ty)?);
                }
                return Ok(self.nested(name, fields, collection));
            }
            _ => bail!("a tuple must have from 1 to {LONGEST_TUPLE} elements"),
        };
        Ok(collection.into_iter().fold(ty, Type::inside))
    }
}

fn check_flags(schema: &AttributeSchema, place: Place) -> Result<()> {
    use Concept::{Action, DataSource, Ephemeral, Resource};
    ensure!(
        schema.required != (schema.optional || schema.computed),
        "it must be required, or else optional, computed or both"
    );
    ensure!(
        !schema.computed || matches!(place.root, Root::Item(Resource | DataSource | Ephemeral)),
        "it is computed, but nothing computes a value here: remove that flag"
    );
    ensure!(
        schema.write_only || !place.in_write_only,
        "it is inside a write-only attribute, so it must be write-only too"
    );
    let is_set = matches!(schema.ty, Some(Plain::Set(_)))
        || schema.nested_type.as_ref().is_some_and(|nested| nested.nesting_mode == Nesting::Set);
    ensure!(
        !schema.write_only
            || matches!(place.root, Root::Item(Resource | Action))
                && !(schema.computed || place.in_computed || is_set || place.in_set),
        "it is write-only, which needs a resource or an action, and nothing computed and no set \
         at or above it"
    );
    Ok(())
}
