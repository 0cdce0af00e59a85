//! What a session knows about one resource.

use provider_sdk::value::Value;

use crate::exercise::argument::Argument;
use crate::exercise::compare::is_within;
use crate::exercise::config::{
    MASK, as_expression, for_each_secret, is_blank, member, wrap_lone_blocks,
};
use crate::exercise::options::Hint;
use crate::exercise::shape::{ResourceType, Shape};
use crate::exercise::subject::{Declared, Instance, Result};
use crate::exercise::symptom::without_indexes;
use crate::exercise::{Coverage, Ending, Move, Refusal};
use crate::failure::Failure;
use crate::import::Import;

pub(super) struct Resource<'a> {
    pub(super) address: &'a str,
    pub(super) resource_type: &'a ResourceType,
    pub(super) shape: &'a Shape,
    /// The starting configuration.
    pub(super) base: &'a Value,
    pub(super) settings: Settings,
    /// The first instance after the first apply, which shows defaults and what expressions give.
    pub(super) first_instance: Option<Instance>,
    /// The configurations that the object has been through. Empty if it must be created anew.
    pub(super) history: Vec<Value>,
    /// The last configuration that passed.
    pub(super) last_good: Value,
    /// The fullest configuration that passed.
    pub(super) fullest: Value,
    /// Configurations that no argument can start from.
    pub(super) dead_ends: Vec<Value>,
    /// The attributes that are no longer compared, since they would hide any other fault.
    pub(super) muted: Vec<String>,
    pub(super) muted_in_import: Vec<String>,
    pub(super) has_been_imported: bool,
    pub(super) trials: Vec<Trial<'a>>,
}

/// What the author says about a whole resource.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) is_skipped: bool,
    pub(super) skips_import: bool,
    pub(super) skips_deletion: bool,
    pub(super) import_id: Option<String>,
    /// The author's own values of sensitive arguments.
    secrets: Vec<Value>,
}

/// One argument, and how it has fared.
pub(super) struct Trial<'a> {
    pub(super) argument: Argument<'a>,
    pub(super) passed: Vec<Move>,
    pub(super) refused: Vec<Refusal>,
    /// The values that passed, for combinations.
    pub(super) accepted: Vec<Value>,
    pub(super) is_faulty: bool,
    /// Whether its turn has come and gone.
    pub(super) is_done: bool,
}

impl Settings {
    /// Gives each hint to the resources and fields that it names.
    pub(super) fn for_each(all: &mut [Declared], hints: &[(String, Hint)]) -> Result<Vec<Self>> {
        let mut settings: Vec<Self> = all.iter_mut().map(Self::new).collect();
        for (path, hint) in hints {
            let mut is_used = false;
            for (declared, settings) in all.iter_mut().zip(&mut settings) {
                let path = without_indexes(path);
                let starts = [&declared.address, &declared.resource_type.name];
                let rests: Vec<&str> =
                    starts.iter().filter_map(|s| path.strip_prefix(*s)).collect();
                let shape = &mut declared.resource_type.shape;
                is_used |= rests.iter().any(|rest| settings.take(hint, rest, shape));
            }
            if !is_used {
                let wanted = match hint {
                    Hint::Skip | Hint::IgnoreInImport => "resource or attribute",
                    Hint::Values(_) => "argument",
                    Hint::ImportId(_) | Hint::SkipDeletion => "resource",
                };
                let addresses: Vec<&str> = all.iter().map(|declared| &*declared.address).collect();
                return Err(Failure::new(format_args!(
                    "`{path}` names no {wanted}: write TYPE or TYPE.NAME, and then any \
                     `.attribute.nested`. The resources are {}",
                    addresses.join(", ")
                )));
            }
        }
        Ok(settings)
    }

    fn new(declared: &mut Declared) -> Self {
        let shape = &mut declared.resource_type.shape;
        wrap_lone_blocks(shape, &mut declared.config);
        let mut settings = Self::default();
        for path in &declared.ignored {
            let name = path.split(['.', '[']).next().unwrap_or(path);
            match shape.field_mut(name) {
                Some(field) => field.is_skipped = true,
                None => settings.is_skipped |= name == "all",
            }
        }
        settings.remember_secrets(shape, &declared.config);
        settings
    }

    /// `rest` is what follows the resource in the hint's path. Returns whether that leads anywhere.
    fn take(&mut self, hint: &Hint, rest: &str, shape: &mut Shape) -> bool {
        let field = rest.strip_prefix('.').and_then(|path| shape.field_mut(path));
        match (hint, field) {
            (Hint::Skip, Some(field)) => field.is_skipped = true,
            (Hint::IgnoreInImport, Some(field)) => field.may_differ_in_import = true,
            (Hint::Values(values), Some(field)) if field.is_argument() => {
                field.shape.supply(values);
                for value in values {
                    self.remember_secrets(&field.shape, value);
                    self.remember_secrets(field.shape.innermost(), value);
                }
            }
            _ if !rest.is_empty() => return false,
            (Hint::Skip, _) => self.is_skipped = true,
            (Hint::IgnoreInImport, _) => self.skips_import = true,
            (Hint::SkipDeletion, _) => self.skips_deletion = true,
            (Hint::ImportId(form), _) => self.import_id = Some(form.clone()),
            (Hint::Values(_), _) => return false,
        }
        true
    }

    fn remember_secrets(&mut self, shape: &Shape, value: &Value) {
        for_each_secret(shape, &mut value.clone(), &mut |secret| {
            let text = as_expression(secret).and_then(|(_, text)| text.as_str());
            // `var.password` gives nothing away, but a template or a heredoc may.
            let is_name = text.is_some_and(|text| !text.contains(['"', '\n']));
            if !is_name && !is_blank(secret) {
                self.secrets.push(secret.clone());
            }
        });
    }
}

impl<'a> Resource<'a> {
    pub(super) fn new(declared: &'a Declared, settings: Settings) -> Self {
        let Declared { address, resource_type, config, .. } = declared;
        let trial = |argument| Trial {
            argument,
            passed: Vec::new(),
            refused: Vec::new(),
            accepted: Vec::new(),
            is_faulty: false,
            is_done: false,
        };
        Self {
            address,
            resource_type,
            shape: &resource_type.shape,
            base: config,
            settings,
            first_instance: None,
            history: Vec::new(),
            last_good: config.clone(),
            fullest: config.clone(),
            dead_ends: Vec::new(),
            muted: Vec::new(),
            muted_in_import: Vec::new(),
            has_been_imported: false,
            trials: Argument::all(&resource_type.shape, config).into_iter().map(trial).collect(),
        }
    }

    pub(super) fn is_at(&self, config: &Value) -> bool {
        self.history.last() == Some(config)
    }

    /// `config` without the author's secrets. Generated ones stay, so that it shows the fault.
    pub(super) fn masked(&self, config: &Value) -> Value {
        let mut config = config.clone();
        for_each_secret(self.shape, &mut config, &mut |secret| {
            if self.settings.secrets.contains(secret) {
                *secret = MASK.into();
            }
        });
        config
    }

    /// `text` without the author's secrets, which a provider that is not the SDK's may quote.
    pub(super) fn masked_text(&self, text: &str) -> String {
        const SHORTEST: usize = 4;
        let secrets = self.settings.secrets.iter().filter_map(Value::as_str);
        let secrets = secrets.filter(|secret| secret.len() >= SHORTEST);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    /// How to import `instance`, and whether that is only a guess.
    pub(super) fn import_of(&self, instance: &Instance) -> Option<(Import, bool)> {
        if let Some(form) = &self.settings.import_id {
            return Some((Import::id(fill(form, instance)?), false));
        }
        let by_identity =
            (!instance.identity.is_null()).then(|| (Import::stored_identity(), false));
        // With `region` set, the ID `{name}` would lead to another object, in the default region.
        let config = self.history.last().unwrap_or(self.base);
        let mut left_out = self.resource_type.left_out_of_import_id.iter();
        if left_out.any(|part| !member(config, part).is_null()) {
            return by_identity;
        }
        if let Some(id) =
            self.resource_type.import_id.as_ref().and_then(|form| fill(form, instance))
        {
            return Some((Import::id(id), false));
        }
        if by_identity.is_some() {
            return by_identity;
        }
        Some((Import::id(fill("{id}", instance)?), true))
    }

    pub(super) fn coverage(&self, ending: Ending) -> impl Iterator<Item = Coverage> {
        self.trials.iter().map(move |trial| {
            let mut passed = trial.passed.clone();
            // An object that is always there changes when one of its fields does.
            let changes_it = |inner: &Trial<'_>| {
                !inner.passed.is_empty() && is_within(&inner.argument.path, &trial.argument.path)
            };
            if passed.is_empty() && self.trials.iter().any(changes_it) {
                passed.push(Move::Change);
            }
            passed.sort_unstable();
            passed.dedup();
            Coverage {
                resource: self.address.to_owned(),
                argument: trial.argument.path.clone(),
                not_exercised: passed.is_empty().then(|| trial.excuse(ending).to_owned()),
                passed,
                refused: trial.refused.clone(),
            }
        })
    }
}

impl Trial<'_> {
    fn excuse(&self, ending: Ending) -> &'static str {
        match self.argument.left_alone {
            Some(reason) => reason,
            None if self.is_faulty => "it leads to a fault",
            None if !self.is_done && ending == Ending::OutOfBudget => "the budget ran out",
            None if !self.is_done => "the exercise ended early",
            None if self.refused.is_empty() => "no other value is known; supply values",
            None => "each value was refused; supply values",
        }
    }
}

/// `form` with each `{name}` replaced by that attribute. `None` if one has no value.
fn fill(form: &str, instance: &Instance) -> Option<String> {
    let mut parts = form.split('{');
    let mut id = parts.next()?.to_owned();
    for part in parts {
        let (name, after) = part.split_once('}')?;
        let values = [member(&instance.values, name), member(&instance.identity, name)];
        let value = values.into_iter().find(|value| !value.is_null())?;
        id.push_str(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        id.push_str(after);
    }
    Some(id)
}
