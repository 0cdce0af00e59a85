//! What a provider says about the binary that serves its other types.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Concept, Description};

/// A provider that finds no fallback beside its binary looks in the package that this names.
pub const PACKAGE_VARIABLE: &str = "CARGO_MANIFEST_DIR";

#[derive(Deserialize)]
pub struct Fallback {
    /// Its file name, if it ships beside the provider's own binary.
    pub beside: Option<String>,
    /// The types that it serves, by their place in the schema. Empty unless it was asked.
    #[serde(default)]
    forwarded: BTreeMap<String, BTreeSet<String>>,
}

impl Description {
    /// Whether the fallback serves this type, so that nothing but its schema is known.
    pub fn forwards(&self, concept: Concept, name: &str) -> bool {
        let place = match concept {
            Concept::Resource => "resource_schemas",
            Concept::DataSource => "data_source_schemas",
            Concept::Ephemeral => "ephemeral_resource_schemas",
            Concept::List => "list_resource_schemas",
            Concept::Action => "action_schemas",
        };
        self.forwards_from(place, name)
    }

    pub fn forwards_function(&self, name: &str) -> bool {
        self.forwards_from("functions", name)
    }

    fn forwards_from(&self, place: &str, name: &str) -> bool {
        let names = self.fallback.as_ref().and_then(|fallback| fallback.forwarded.get(place));
        names.is_some_and(|names| names.contains(name))
    }
}
