//! Keeps a plan from replacing an object for what nobody can know: a value that the API does not
//! return, after an import, or a default of a provider that is not configured yet.

use super::counterparts::{Counterparts, Edit, Edits};
use super::defaults::with_defaults;
use super::draft::Draft;
use super::kept::only_the_users;
use super::propose::Proposal;
use crate::schema::tables::Words;
use crate::schema::{Contents, Schema};
use crate::value::{Path, Result, Value};

/// What an import cannot learn: `unreturned` values, and which elements are the API's own.
pub(crate) const UNLEARNT_BY_IMPORT: Contents = Contents::UNRETURNED.union(Contents::EXTENDABLE);

/// Copies each such value from the configuration into `imported`, if its change would replace the
/// object. An import leaves an `unreturned, replace` image null, and without this the first plan
/// would destroy the object. Returns the names of the `unreturned` fields that were copied.
///
/// Other values are left to an ordinary update, after which the API surely has them.
pub(crate) fn adopt(schema: &Schema, imported: &mut Value, desired: &Value) -> Vec<&'static str> {
    let mut names = Vec::new();
    let mut decide = |at: &Counterparts<'_>| {
        let Counterparts { field, own: stored, other: wanted, .. } = *at;
        let is_servers = wanted.is_unknown() || (field.is_computed() && wanted.is_null());
        if !at.may_replace || !at.is_paired || !at.is_configured || is_servers {
            return None;
        }
        if !field.is(Words::UNRETURNED) {
            return field.is(Words::EXTENDABLE).then(|| only_the_users(at));
        }
        if wanted.has_unknown() || wanted == stored {
            return None;
        }
        if !names.contains(&field.name) {
            names.push(field.name);
        }
        Some(Edit::Set(wanted.clone()))
    };
    Edits::find(schema, imported, desired, UNLEARNT_BY_IMPORT, &mut decide).apply(imported);
    names
}

/// Values to adopt that are not known yet. An unknown value always counts as a change, so these
/// are taken out while changes are looked for, and the imported ones stand in.
#[derive(Default)]
pub(crate) struct Withheld(Vec<(Path, Value)>);

impl Withheld {
    /// `stored` is `imported` before it adopted anything.
    pub(crate) fn take(
        schema: &'static Schema,
        desired: &mut Value,
        imported: &Value,
        stored: &Value,
    ) -> Self {
        let is_adopted = |at: &Counterparts<'_>| {
            at.field.is(Words::UNRETURNED) && at.may_replace && at.is_paired
        };
        let edits = Edits::find(schema, desired, imported, Contents::UNRETURNED, &mut |at| {
            (is_adopted(at) && at.own.has_unknown()).then(|| Edit::Set(at.other.clone()))
        });
        if edits.0.is_empty() {
            return Self::default();
        }
        // Their known parts must be spelt as in the plan at apply, where the imported value is gone.
        let mut forgotten = imported.clone();
        Edits::find(schema, imported, desired, Contents::UNRETURNED, &mut |at| {
            (is_adopted(at) && at.other.has_unknown()).then_some(Edit::Set(Value::Null))
        })
        .apply(&mut forgotten);
        let (_, Draft { planned, .. }) = Proposal::new(schema, desired, &forgotten, stored);
        let withheld = edits
            .0
            .iter()
            .filter_map(|(path, _)| Some((path.clone(), planned.get(path).ok()?.clone())));
        let withheld = Self(withheld.collect());
        edits.apply(desired);
        withheld
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.0.iter().any(|(withheld, _)| path.starts_with(withheld))
    }

    /// Puts the values into the draft in place of their stand-ins, or takes them out again.
    pub(crate) fn swap(&mut self, draft: &mut Draft) {
        for (path, value) in &mut self.0 {
            if let Some(proposed) = draft.hooked.proposed.get_mut(path) {
                proposed.clone_from(value);
            }
            if let Some(planned) = draft.planned.get_mut(path) {
                std::mem::swap(planned, value);
            }
        }
    }
}

/// The configuration with its defaults, while the provider has no client.
///
/// A `default_from` is then unknown. Where that would replace the object, it is taken to be what
/// it was. If it proves otherwise, Terraform refuses the apply, which is the smaller harm.
pub(crate) fn with_prior_defaults(schema: &Schema, config: &Value, prior: &Value) -> Result<Value> {
    let desired = with_defaults(schema, config)?;
    let mut edits = Edits::find(schema, &desired, prior, Contents::CLIENT_DEFAULT, &mut |at| {
        let would_replace = at.field.has_client_default() && at.may_replace && at.is_paired;
        (would_replace && at.own.is_unknown()).then(|| Edit::Set(at.other.clone()))
    });
    // An unknown value that the user wrote stays.
    edits.0.retain(|(path, _)| config.get(path).is_ok_and(Value::is_null));
    let mut config = config.clone();
    edits.apply(&mut config);
    // Again, since a `default_with` may follow from these.
    Ok(with_defaults(schema, &config)?.into_owned())
}
