//! Schemas as tables. The derives write them as constants; a schema that is only known at run
//! time is built from the same parts.
//!
//! ```
//! use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
//!
//! let schema = Schema::new([
//!     Field::new("name", Shape::STRING).identity(),
//!     Field::new("tags", Shape::map(Shape::STRING)).optional(),
//!     Field::new("id", Shape::STRING).computed().stable(),
//! ]);
//! let resource = ResourceSchema::new("record", schema);
//! ```
//!
//! A schema lives as long as the process: build each one once.

mod build;
mod contents;
mod default;
mod describe;
mod field;
mod flatten;
mod import_id;
mod lookup;
mod mapping;
mod object;
mod resource;
mod rules;
mod secrets;
mod shape;
#[cfg(test)]
mod tests;

pub(crate) use contents::Contents;
pub(crate) use describe::{Usage, listing};
pub use field::Field;
pub(crate) use import_id::ImportPattern;
pub use object::Schema;
pub use resource::ResourceSchema;
pub(crate) use rules::{Root, has_name, problems};
pub(crate) use shape::Kind;
pub use shape::Shape;

/// The parts of the tables that only generated code names.
pub(crate) mod tables {
    pub use super::default::{ClientDefault, Fallback};
    pub use super::field::{
        Check, Descent, Extras, Hook, HookFuture, NO_EXTRAS, Relation, Visit, Words, field,
    };
    pub use super::flatten::{flat_len, flat_names, flatten, has_identity, named};
    pub use super::mapping::{
        FieldMapping, Form, Place, Sending, Tagging, TypeMapping, has_members, with_mapping,
    };
    pub use super::object::{Group, Parts, schema};
    pub use super::resource::{ResourceParts, TypeName, resource};
    pub use super::rules::{
        Need, Root, field_problem, flattened_sibling_problem, import_id_problem, repr_problem,
        result_problem, sibling_problem, text_default_problem, variant_problem,
    };
    pub use super::shape::{
        Meaning, at_most_one, object_shape, sensitive, unordered, variant_shape, with_meaning,
    };
}
