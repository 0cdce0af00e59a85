//! One attribute or block.

#![allow(missing_docs, reason = "some items are public only for generated code")]

use std::any::Any;
use std::fmt;
use std::pin::Pin;

use super::default::Fallback;
use super::mapping::FieldMapping;
use super::{Contents, Kind, Schema, Shape};
use crate::value::{Diagnostics, Result, Value};

/// An attribute or a block of a [`Schema`].
#[derive(Clone, Copy)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) shape: &'static Shape,
    pub(crate) words: u32,
    pub(crate) extras: &'static Extras,
}

/// The `#[tf]` words that take no argument, as bits.
pub struct Words;

impl Words {
    pub const OPTIONAL: u32 = 1;
    pub const COMPUTED: u32 = 1 << 1;
    pub const SENSITIVE: u32 = 1 << 2;
    pub const IDENTITY: u32 = 1 << 3;
    pub const REPLACE: u32 = 1 << 4;
    pub const STABLE: u32 = 1 << 5;
    pub const KEY: u32 = 1 << 6;
    pub const BLOCK: u32 = 1 << 7;
    pub const OBJECT_TYPE: u32 = 1 << 8;
    pub const FLATTEN: u32 = 1 << 9;
    pub const VARIADIC: u32 = 1 << 10;
    /// The SDK's own `timeouts`, which the struct does not hold.
    pub const TIMEOUTS: u32 = 1 << 11;
    /// The description is not Markdown.
    pub const PLAIN: u32 = 1 << 12;
    pub const KEEP_FLAGS: u32 = 1 << 13;
    pub const UNRETURNED: u32 = 1 << 14;
    pub const CREATE_ONLY: u32 = 1 << 15;
    pub const EXTENDABLE: u32 = 1 << 16;

    /// Those by which state differs from the API's answer on purpose.
    pub(crate) const KEPT: u32 = Self::UNRETURNED | Self::CREATE_ONLY | Self::EXTENDABLE;
}

/// What most fields do without.
#[derive(Clone, Copy)]
pub struct Extras {
    pub deprecated: Option<&'static str>,
    pub env: Option<&'static str>,
    pub default: Option<Fallback>,
    pub min_items: u32,
    /// Zero is no limit.
    pub max_items: u32,
    pub depends_on: &'static [&'static str],
    pub relations: &'static [(Relation, &'static [&'static str])],
    pub checks: &'static [Check],
    /// Takes the prior and the new value.
    pub replace_if: Option<fn(&Value, &Value) -> bool>,
    pub hooks: &'static [Hook],
    pub mapping: &'static FieldMapping,
}

impl Extras {
    pub const NONE: Self = Self {
        deprecated: None,
        env: None,
        default: None,
        min_items: 0,
        max_items: 0,
        depends_on: &[],
        relations: &[],
        checks: &[],
        replace_if: None,
        hooks: &[],
        mapping: &FieldMapping::PLAIN,
    };
}

pub const NO_EXTRAS: &Extras = &Extras::NONE;

/// A rule that ties a field to its siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    ConflictsWith,
    Requires,
    PreferWriteOnly,
    AtLeastSumOf,
    AtMostSumOf,
    EqualsSumOf,
    EqualsProductOf,
}

/// A validator, and the values below the field that it sees.
#[derive(Clone, Copy)]
pub struct Check {
    pub descent: &'static [Descent],
    pub visit: &'static (dyn Fn(Visit<'_>) + Sync),
}

#[derive(Clone, Copy, Debug)]
pub enum Descent {
    Each,
    Keys,
}

/// What a [`Check`] is asked to do.
pub enum Visit<'a> {
    Describe(&'a mut Option<String>),
    Run(&'a Value, &'a mut Diagnostics),
    /// Adds what is wrong with the validator itself.
    Inspect(&'a mut Vec<String>),
}

/// A plan hook. Its argument belongs to a higher layer.
pub type Hook = fn(Box<dyn Any>) -> HookFuture;
pub type HookFuture = Pin<Box<dyn Future<Output = Result<()>>>>;

pub const fn field(
    name: &'static str,
    description: &'static str,
    shape: &'static Shape,
    words: u32,
    extras: &'static Extras,
) -> Field {
    Field { name, description, shape, words, extras }
}

impl Field {
    pub(crate) const fn is(&self, any_of_words: u32) -> bool {
        self.words & any_of_words != 0
    }

    /// Whether the server may decide the value.
    pub(crate) const fn is_computed(&self) -> bool {
        self.is(Words::COMPUTED)
    }

    pub(crate) const fn is_computed_only(&self) -> bool {
        self.words & (Words::COMPUTED | Words::OPTIONAL) == Words::COMPUTED
    }

    pub(crate) const fn is_optional_computed(&self) -> bool {
        self.is(Words::COMPUTED) && self.is(Words::OPTIONAL)
    }

    /// Whether null means the same here as an empty collection, `""`, `0` or `false`.
    pub(crate) const fn is_null_when_empty(&self) -> bool {
        self.words & (Words::COMPUTED | Words::OPTIONAL) == Words::OPTIONAL
    }

    /// Whether a computed value outlasts an update, unless it has `depends_on`.
    pub(crate) const fn is_stable(&self) -> bool {
        self.is(Words::STABLE | Words::REPLACE | Words::UNRETURNED | Words::CREATE_ONLY)
    }

    pub(crate) const fn has_client_default(&self) -> bool {
        matches!(self.extras.default, Some(Fallback::FromClient(_)))
    }

    pub(crate) const fn is_block(&self) -> bool {
        self.is(Words::BLOCK)
    }

    /// A plain type has no flags inside, so one sensitive part hides all of it.
    pub(crate) const fn is_sensitive(&self) -> bool {
        self.is(Words::SENSITIVE)
            || self.shape.sensitive
            || (self.shape.has(Contents::SENSITIVE) && self.nested().is_none())
    }

    pub(crate) const fn is_secret(&self) -> bool {
        self.is_sensitive() || self.shape.write_only
    }

    /// Whether the configuration must hold a value that is not null.
    pub(crate) const fn is_required(&self) -> bool {
        let may_be_null = self.shape.nullable || self.is(Words::OPTIONAL | Words::COMPUTED);
        let has_fallback = self.extras.default.is_some() || self.extras.env.is_some();
        let may_have_no_blocks = self.is_block() && self.shape.element().is_some();
        !(may_be_null || has_fallback || may_have_no_blocks)
    }

    /// The fields inside, if Terraform sees them as such and not as a plain object type.
    pub(crate) const fn nested(&self) -> Option<&'static Schema> {
        if self.is(Words::OBJECT_TYPE) { None } else { self.shape.nested() }
    }

    /// The fewest blocks that a configuration may have.
    pub(crate) const fn min_blocks(&self) -> u32 {
        match self.shape.kind {
            Kind::List(element) if self.shape.single && !element.nullable => 1,
            _ => self.extras.min_items,
        }
    }

    pub(crate) fn deprecation(&self) -> Option<&'static str> {
        self.extras.deprecated.or_else(|| self.shape.nested()?.parts.deprecated)
    }

    pub(crate) const fn contents(&self) -> Contents {
        let Self { extras, shape, .. } = self;
        let mut contents = shape.contents;
        if self.words != 0 {
            contents = contents
                .union_if(self.is_computed(), Contents::COMPUTED)
                .union_if(self.is_optional_computed(), Contents::OPTIONAL_COMPUTED)
                .union_if(self.is_null_when_empty(), Contents::SPELLINGS)
                .union_if(self.is(Words::REPLACE), Contents::REPLACE)
                .union_if(self.is(Words::SENSITIVE), Contents::SENSITIVE)
                .union_if(self.is(Words::UNRETURNED), Contents::UNRETURNED)
                .union_if(self.is(Words::CREATE_ONLY), Contents::CREATE_ONLY)
                .union_if(self.is(Words::EXTENDABLE), Contents::EXTENDABLE);
        }
        if let Extras { default: None, env: None, replace_if: None, hooks: [], .. } = extras {
            return contents;
        }
        contents
            .union_if(extras.default.is_some(), Contents::DEFAULT)
            .union_if(self.has_client_default(), Contents::CLIENT_DEFAULT)
            .union_if(extras.env.is_some(), Contents::ENV)
            .union_if(extras.replace_if.is_some(), Contents::REPLACE_IF)
            .union_if(!extras.hooks.is_empty(), Contents::HOOK)
    }

    /// Whether the user can change this field and keep the object.
    pub(crate) const fn changes_in_place(&self) -> bool {
        if self.is_computed_only()
            || self.is(Words::REPLACE | Words::CREATE_ONLY | Words::TIMEOUTS)
            || self.shape.write_only
        {
            return false;
        }
        match self.shape.nested() {
            // The order of a list can change even if nothing in an element can.
            Some(_) if matches!(self.shape.kind, Kind::List(_)) && !self.shape.single => true,
            Some(schema) if self.shape.has(Contents::REPLACE) => schema.changes_in_place,
            _ => true,
        }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut field = f.debug_struct("Field");
        field.field("name", &self.name).field("shape", self.shape).finish_non_exhaustive()
    }
}
