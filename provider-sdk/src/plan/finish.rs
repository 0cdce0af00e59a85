//! From a draft to the plan: what replaces the object, and which computed values become unknown.

use std::collections::HashSet;

use super::compare::{Scope, equivalent_field, equivalent_objects};
use super::draft::Draft;
use super::guard::{check_hooks, may_keep_prior};
use super::propose::{Proposal, Site, child, unknown};
use super::replace;
use crate::schema::Field;
use crate::value::{Error, Path, Result, Step, Value};

impl Proposal<'_> {
    /// Completes the plan.
    ///
    /// `is_first_plan` says that this is surely not the plan that Terraform repeats at apply. Only
    /// then can a collection keep its prior spelling; see [`Proposal::field`].
    pub(crate) fn finish(
        &self,
        mut draft: Draft,
        config: &Value,
        is_first_plan: bool,
    ) -> Result<Draft> {
        if draft.has_pins() {
            check_hooks(self.schema, self.desired, self.prior, &draft.planned)?;
        }
        if self.prior.is_null() {
            draft.replace.clear();
            return Ok(draft);
        }
        let is_demanded = !draft.replace.is_empty();
        let is_same = equivalent_objects(self.schema, &draft.planned, self.prior, Scope::Whole);
        if is_same && !is_demanded {
            if is_first_plan
                && draft.planned != *self.prior
                && may_keep_prior(self.schema, config, self.prior)
            {
                draft.planned = self.prior.clone();
            }
            return Ok(draft);
        }
        self.sites.iter().for_each(|site| mark_unknown(site, &mut draft));
        let paths = std::mem::take(&mut draft.replace);
        let visible = |path: &Path| visible_change(path, self.prior, &draft.planned);
        // An element that has moved may happen to equal the one that stood in its place.
        let outermost = |path: &Path| path.steps().iter().take(1).cloned().collect();
        let causes = replace::causes(self).into_iter();
        let causes = causes.map(|path| visible(&path).unwrap_or_else(|| outermost(&path)));
        let mut seen = HashSet::new();
        draft.replace = (paths.iter().filter_map(visible).chain(causes))
            .filter(|path| seen.insert(path.clone()))
            .collect();
        if is_demanded && draft.replace.is_empty() {
            self.force_replacement(&mut draft, &paths[0])?;
        }
        Ok(draft)
    }

    /// Terraform replaces only for a value that differs, so find one or make one unknown.
    fn force_replacement(&self, draft: &mut Draft, demanded: &Path) -> Result<()> {
        let fields = || self.schema.fields.iter();
        let differs =
            |field: &&Field| draft.planned.attr(field.name) != self.prior.attr(field.name);
        let is_free =
            |field: &&Field| field.is_computed() && self.desired.attr(field.name).is_null();
        let named = |field: &&Field| demanded.starts_with(&field.name.into());
        let field = (fields().filter(named).find(is_free))
            .or_else(|| fields().find(differs))
            .or_else(|| fields().find(is_free))
            .ok_or_else(|| {
                let message = "A plan hook requires replacement, but Terraform replaces only when \
                    a value changes. Give the resource a `computed` field.";
                Error::new(message).at(demanded)
            })?;
        if let Some(value) = draft.planned.attr_mut(field.name).filter(|_| is_free(&field)) {
            *value = unknown(field);
        }
        draft.replace.push(field.name.into());
        Ok(())
    }
}

/// The longest start of `path` that Terraform can follow in both values, if they differ there.
fn visible_change(path: &Path, mut prior: &Value, mut planned: &Value) -> Option<Path> {
    let mut visible = Path::root();
    for step in path.steps() {
        let is_open = |value: &Value| match value {
            Value::Set(_) | Value::Dynamic(_) => false,
            other => other.children().next().is_some(),
        };
        if matches!(step, Step::Element(_)) || !is_open(prior) || !is_open(planned) {
            break;
        }
        let (before, after) = (child(prior, step), child(planned, step));
        let is_element = !matches!(step, Step::Attribute(_));
        if is_element && (before.is_null() || after.is_null()) {
            break;
        }
        (prior, planned) = (before, after);
        visible.push(step.clone());
    }
    (prior != planned && !visible.is_root()).then_some(visible)
}

fn mark_unknown(site: &Site<'_>, draft: &mut Draft) {
    if site.prior.is_null() {
        return;
    }
    let is_open = |field: &&Field| {
        field.is_computed()
            && site.desired.attr(field.name).is_null()
            && !draft.is_pinned(&site.path, field)
    };
    let mut open: Vec<&Field> = site.schema.fields.iter().filter(is_open).collect();
    let Some(planned) = draft.planned.get_mut(&site.path) else { return };
    // One value turning unknown may do the same to those that depend on it.
    while let Some(position) = open.iter().position(|field| is_stale(site, field, planned)) {
        let field = open.swap_remove(position);
        if let Some(value) = planned.attr_mut(field.name) {
            *value = unknown(field);
        }
    }
}

/// Whether an update may change this computed field.
fn is_stale(site: &Site<'_>, field: &Field, planned: &Value) -> bool {
    let has_changed = |sibling: &Field| {
        let (desired, prior) = (site.desired.attr(sibling.name), site.prior.attr(sibling.name));
        match sibling.is_computed() && desired.is_null() {
            true => !equivalent_field(sibling, planned.attr(sibling.name), prior, Scope::Whole),
            // Nobody can tell whether a write-only value changed.
            false if sibling.shape.write_only => !desired.is_null(),
            false => !equivalent_field(sibling, desired, prior, Scope::Configured),
        }
    };
    match field.extras.depends_on {
        _ if site.prior.attr(field.name).is_null() && !field.shape.nullable => true,
        [] => !field.is_stable(),
        names => names.iter().filter_map(|name| site.schema.field(name)).any(has_changed),
    }
}
