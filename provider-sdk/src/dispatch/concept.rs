//! The types of one concept, such as all resources, by name.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use super::typed::Typed;
use crate::schema::Root;
use crate::value::{Error, Result};

/// One type of one concept.
pub(crate) struct Entry<H> {
    pub(crate) name: String,
    pub(crate) typed: Typed,
    pub(super) handler: H,
}

impl<H> Deref for Entry<H> {
    type Target = Typed;

    fn deref(&self) -> &Typed {
        &self.typed
    }
}

/// All types of one concept.
pub(crate) struct Concept<H> {
    pub(super) noun: &'static str,
    pub(super) root: Root,
    pub(crate) entries: Vec<Entry<H>>,
    positions: OnceLock<HashMap<String, usize>>,
}

impl<H> Concept<H> {
    pub(super) fn new(noun: &'static str, root: Root) -> Self {
        Self { noun, root, entries: Vec::new(), positions: OnceLock::new() }
    }

    pub(crate) fn add(&mut self, name: String, typed: Typed, handler: H) {
        self.entries.push(Entry { name, typed, handler });
        self.positions.take();
    }

    #[cfg(feature = "fallback")]
    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_ok()
    }

    pub(super) fn get(&self, name: &str) -> Result<&Entry<H>> {
        let positions = self.positions.get_or_init(|| {
            self.entries.iter().enumerate().map(|(at, entry)| (entry.name.clone(), at)).collect()
        });
        positions.get(name).map(|at| &self.entries[*at]).ok_or_else(|| {
            let name: String = name.chars().take(200).collect();
            Error::new(format!("This provider has no {} named {name:?}.", self.noun))
        })
    }
}
