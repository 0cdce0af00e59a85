//! A plan while hooks may still change it.

use std::collections::HashSet;

use crate::schema::Field;
use crate::value::{Path, Result, Type, Value};

/// A plan as hooks see and change it.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) planned: Value,
    pub(crate) replace: Vec<Path>,
    /// What hooks have set, and so must not become unknown.
    pinned: HashSet<Path>,
    /// The parents of those.
    above_pinned: HashSet<Path>,
}

impl Draft {
    pub(super) fn new(planned: Value) -> Self {
        Self { planned, ..Self::default() }
    }

    pub(crate) fn set(&mut self, ty: &Type, path: &Path, value: Value) -> Result<()> {
        self.planned.set(ty, path, value)?;
        let path = self.planned.resolve(path)?;
        self.above_pinned.extend(std::iter::successors(path.parent(), Path::parent));
        self.pinned.insert(path);
        Ok(())
    }

    pub(super) fn has_pins(&self) -> bool {
        !self.pinned.is_empty()
    }

    pub(super) fn is_pinned(&self, object: &Path, field: &Field) -> bool {
        self.has_pins() && {
            let path = object.clone().attribute(field.name);
            self.above_pinned.contains(&path)
                || std::iter::successors(Some(path), Path::parent).any(|p| self.pinned.contains(&p))
        }
    }
}
