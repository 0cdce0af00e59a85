//! From a draft to the plan: what replaces the object, and which computed values become unknown.

use std::collections::HashSet;

use super::computed::mark_unknown;
use super::draft::Draft;
use super::guard::check_hooks;
use super::ignored::check_mix;
use super::propose::{Proposal, child, unknown};
use super::replace;
use super::unlearnt::needs_call;
use crate::schema::{Contents, Field};
use crate::value::{Error, Path, Result, Step, Value};

impl Proposal<'_> {
    /// Completes the plan. `asked` is the desired object before anything was withheld from it, and
    /// `has_client` says whether the hooks could use the provider's client.
    pub(crate) fn finish(
        &self,
        mut draft: Draft,
        asked: &Value,
        has_client: bool,
    ) -> Result<Draft> {
        if !draft.hooked.is_empty() {
            check_hooks(self.schema, self.desired, self.stored, &draft)?;
        }
        let demanded = std::mem::take(&mut draft.replace);
        if self.prior.is_null() {
            self.objects.iter().for_each(|object| mark_unknown(object, &mut draft));
            return Ok(draft);
        }
        let is_left_to_apply = !draft.hooked.is_empty() && draft.planned.has_unknown();
        if demanded.is_empty()
            && !is_left_to_apply
            && !needs_call(self.schema, &draft.planned, self.prior)
        {
            // Such a value is stored now, and becomes the input of a later update.
            if self.schema.has(Contents::CREATE_ONLY) && draft.planned != *self.prior {
                check_mix(self.schema, asked, self.prior)?;
            }
            return Ok(draft);
        }
        let causes = replace::causes(self, &draft, has_client);
        self.objects.iter().for_each(|object| mark_unknown(object, &mut draft));

        let visible = |path: &Path| visible_change(path, self.stored, &draft.planned);
        // Terraform ignores a path whose value is unchanged, as that of a moved element may be.
        // The top-level attribute is named then.
        let outermost = |path: &Path| path.steps().iter().take(1).cloned().collect();
        let causes = causes.iter().map(|path| visible(path).unwrap_or_else(|| outermost(path)));
        let demands =
            demanded.iter().filter_map(|path| self.write_only_at(path).or_else(|| visible(path)));
        let mut seen = HashSet::new();
        draft.replace = demands.chain(causes).filter(|path| seen.insert(path.clone())).collect();
        if draft.replace.is_empty() {
            match demanded.first() {
                Some(path) => self.force_replacement(&mut draft, path)?,
                None => check_mix(self.schema, asked, self.prior)?,
            }
        }
        Ok(draft)
    }

    /// The start of `path` that is a write-only field which the user has set. Terraform replaces
    /// for such a field without comparing it.
    fn write_only_at(&self, path: &Path) -> Option<Path> {
        let is_write_only =
            |path: &Path| self.schema.locate(path).is_some_and(|(field, _)| field.shape.write_only);
        let starts = std::iter::successors(Some(path.clone()), Path::parent);
        let field = starts.filter(is_write_only).last()?;
        let is_in_plan = self.desired.get(&field.parent()?).ok()?.as_map().is_some();
        (is_in_plan && !self.desired.get(&field).ok()?.is_null()).then_some(field)
    }

    /// Terraform replaces only for a value that differs or is write-only, so find one, or make one
    /// unknown.
    fn force_replacement(&self, draft: &mut Draft, demanded: &Path) -> Result<()> {
        let fields = || self.schema.fields.iter();
        let differs =
            |field: &&Field| draft.planned.attr(field.name) != self.stored.attr(field.name);
        let is_free =
            |field: &&Field| field.is_computed() && self.desired.attr(field.name).is_null();
        let named = |field: &&Field| demanded.starts_with(&field.name.into());
        let field = (fields().filter(named).find(is_free))
            .or_else(|| fields().find(differs))
            .or_else(|| fields().find(is_free))
            .or_else(|| fields().find(|field| field.shape.write_only))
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
    let can_enter = |value: &Value| match value {
        Value::Set(_) | Value::Dynamic(_) => false,
        other => other.children().next().is_some(),
    };
    let mut visible = Path::root();
    for step in path.steps() {
        if matches!(step, Step::Element(_)) || !can_enter(prior) || !can_enter(planned) {
            break;
        }
        let before = child(prior, step);
        let after = child(planned, step);
        let is_element = !matches!(step, Step::Attribute(_));
        if is_element && (before.is_null() || after.is_null()) {
            break;
        }
        prior = before;
        planned = after;
        visible.push(step.clone());
    }
    (prior != planned && !visible.is_root()).then_some(visible)
}
