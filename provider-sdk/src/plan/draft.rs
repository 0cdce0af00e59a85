//! A plan while hooks may still change it.

use std::collections::HashSet;

use crate::schema::Field;
use crate::value::{Path, Result, Type, Value};

/// A plan as hooks see and change it.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) planned: Value,
    pub(crate) replace: Vec<Path>,
    pub(super) hooked: Hooked,
}

/// The places that hooks have set.
#[derive(Default)]
pub(super) struct Hooked {
    paths: HashSet<Path>,
    ancestors: HashSet<Path>,
    /// The draft before they did.
    pub(super) proposed: Value,
}

impl Draft {
    pub(super) fn new(planned: Value) -> Self {
        Self { planned, ..Self::default() }
    }

    pub(crate) fn set(&mut self, ty: &Type, path: &Path, value: Value) -> Result<()> {
        if self.hooked.is_empty() {
            self.hooked.proposed = self.planned.clone();
        }
        self.planned.set(ty, path, value)?;
        let path = self.planned.resolve(path)?;
        self.hooked.ancestors.extend(std::iter::successors(path.parent(), Path::parent));
        self.hooked.paths.insert(path);
        Ok(())
    }
}

impl Hooked {
    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether a hook has set this field of `object`, or something that holds it.
    pub(super) fn covers(&self, object: &Path, field: &Field) -> bool {
        !self.is_empty()
            && std::iter::successors(Some(object.clone().attribute(field.name)), Path::parent)
                .any(|path| self.paths.contains(&path))
    }

    /// Whether a hook has set a part of this field of `object`.
    pub(super) fn is_inside(&self, object: &Path, field: &Field) -> bool {
        !self.is_empty() && self.ancestors.contains(&object.clone().attribute(field.name))
    }
}
