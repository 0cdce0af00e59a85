//! Changes to attributes and blocks.

use super::api_words;
use super::report::Report;
use crate::description::{Field, Fields, Form, Replace};

/// What becomes of values that were stored under the earlier schema.
#[derive(Clone, Copy)]
pub enum Stored {
    /// There are none.
    Nothing,
    /// They are read as they are, at this version.
    AsIs(u64),
    /// The version was raised, and whether an upgrade exists is checked once for the resource.
    Upgraded,
}

/// A comparison of the fields of one resource, data source or the like.
pub struct Comparison<'a> {
    pub report: &'a mut Report,
    /// Such as "resource `files_file`".
    pub owner: &'a str,
    pub stored: Stored,
    /// Whether the earlier release tells its defaults and the like.
    pub knows_behavior: bool,
}

impl Comparison<'_> {
    pub fn all(&mut self, old: &Fields, new: &Fields) {
        self.within("", old, new, Replace::Never);
    }

    pub fn one(&mut self, name: &str, old: &Field, new: &Field) {
        self.field(name, old, new, Replace::Never);
    }

    /// `replaced` is what a change of the enclosing fields already did in the earlier release.
    fn within(&mut self, prefix: &str, old: &Fields, new: &Fields, replaced: Replace) {
        for (name, old) in old {
            let path = format!("{prefix}{name}");
            match new.get(name) {
                Some(new) => self.field(&path, old, new, replaced),
                None => self.report.removed(&self.subject(&path)),
            }
        }
        for (name, added) in new.iter().filter(|(name, _)| !old.contains_key(*name)) {
            let subject = self.subject(&format!("{prefix}{name}"));
            let replaces = replaced.max(added.behavior.replace) != Replace::Never;
            if added.required {
                self.report.breaks(&subject, "is new and required", make_optional(added));
            } else if replaces
                && added.behavior.default.is_some()
                && matches!(self.stored, Stored::AsIs(_))
            {
                let risk = "is new, and its default replaces existing objects unless `read` or an \
                            upgrade gives them that value";
                self.report.warn(&subject, risk);
            }
        }
    }

    fn field(&mut self, path: &str, old: &Field, new: &Field, replaced: Replace) {
        let subject = self.subject(path);
        let has_same_type = self.ty(&subject, old, new);
        self.flags(&subject, old, new);
        if self.knows_behavior {
            self.behavior(&subject, old, new, replaced);
            if has_same_type {
                api_words::compare(self.report, &subject, &old.behavior, &new.behavior);
            }
        }
        // What follows from a change that was just reported is no news.
        let keeps_role = old.is_configurable() == new.is_configurable();
        let are_objects = old.leaf.is_none() && new.leaf.is_none();
        if are_objects && keeps_role && (has_same_type || matches!(self.stored, Stored::Upgraded)) {
            let replaced = replaced.max(old.behavior.replace);
            self.within(&format!("{path}."), &old.fields, &new.fields, replaced);
        } else if are_objects && !keeps_role {
            self.read_values(path, &old.fields, &new.fields);
        }
    }

    /// Compares only what references see.
    fn read_values(&mut self, parent: &str, old: &Fields, new: &Fields) {
        for (name, old) in old {
            let path = format!("{parent}.{name}");
            let subject = self.subject(&path);
            match new.get(name) {
                Some(new) if self.ty(&subject, old, new) => {
                    self.read_values(&path, &old.fields, &new.fields);
                }
                Some(_) => {}
                None => self.report.removed(&subject),
            }
        }
    }

    /// Returns whether the type is the same.
    fn ty(&mut self, subject: &str, old: &Field, new: &Field) -> bool {
        let (before, after) = (old.outline(), new.outline());
        if before == after {
            return true;
        }
        let change = format!("changed its type from {before} to {after}");
        match self.stored {
            Stored::Nothing => {
                let fix = "restore the type, and offer the new one under another name";
                self.report.breaks(subject, change, fix);
            }
            Stored::AsIs(version) => {
                let fix = format!(
                    "restore the type, or set `#[tf(version = {})]` and add a step from version \
                     {version} to `Lifecycle::upgrades`",
                    version.saturating_add(1)
                );
                self.report.breaks(subject, change, fix);
            }
            Stored::Upgraded => {
                self.report.warn(subject, change + ": configurations may have to follow");
            }
        }
        false
    }

    fn flags(&mut self, subject: &str, old: &Field, new: &Field) {
        let mut breaks = |change: &str, fix: &str| self.report.breaks(subject, change, fix);
        if old.is_configurable() && !new.is_configurable() {
            breaks("can no longer be set", "write `#[tf(optional, computed)]` instead");
        } else if new.required && !old.required {
            breaks("is now required", make_optional(new));
        } else if old.computed && !new.computed && old.behavior.default.is_none() {
            let change = "is no longer computed, so references to it may become null";
            breaks(change, "mark it `#[tf(optional, computed)]`, or restore its default");
        } else if new.min_items > old.min_items {
            let fix = format!("lower `min_items` to {}", old.min_items);
            breaks(&format!("now needs at least {} blocks", new.min_items), &fix);
        }
        if let Some(max) =
            new.max_items.filter(|_| old.form == Form::Block && !old.layers.is_empty())
            && old.max_items.is_none_or(|old| max < old)
        {
            breaks(&format!("now allows at most {max}"), "restore the earlier `max_items`");
        }
        match (old.form, new.form) {
            _ if !old.is_configurable() => {}
            (Form::Block, Form::Plain | Form::Nested) => {
                breaks("was a block and is now an attribute", "mark it `#[tf(block)]`");
            }
            (Form::Plain | Form::Nested, Form::Block) => {
                breaks("was an attribute and is now a block", "remove `block` from it");
            }
            _ => {}
        }
        if new.write_only && !old.write_only {
            let fix = "keep it, and add a `WriteOnly` field beside it with `prefer_write_only`";
            breaks("is now write-only, so references to it become null", fix);
        } else if old.write_only && !new.write_only {
            breaks(
                "is no longer write-only, so it refuses ephemeral values",
                "restore `WriteOnly`",
            );
        }
        if new.sensitive && !old.sensitive {
            let change = "is now sensitive, so outputs that show it fail";
            breaks(change, "remove `sensitive`, or keep it for the next major version");
        } else if old.sensitive && !new.sensitive && !new.write_only {
            self.report.warn(subject, "is no longer sensitive, so plans show its value");
        }
    }

    fn behavior(&mut self, subject: &str, old: &Field, new: &Field, replaced: Replace) {
        let (before, after) = (&old.behavior, &new.behavior);
        let mut breaks = |change: String, fix: &str| self.report.breaks(subject, change, fix);
        // Nobody relies on the default of a field that had to be set.
        if old.optional && new.optional {
            match (&before.default, &after.default) {
                (Some(was), Some(is)) if was != is => breaks(
                    format!("changed its default from {was} to {is}"),
                    "restore the default: configurations that omit the field would change",
                ),
                (Some(was), None) => {
                    breaks(format!("lost its default, {was}"), "restore the default");
                }
                (None, Some(is)) => breaks(
                    format!("now defaults to {is}"),
                    "remove the default: configurations that omit the field would change",
                ),
                _ => {}
            }
        }
        if let Some(variable) = before.env.as_ref().filter(|_| before.env != after.env) {
            let fix = format!("restore `#[tf(env = \"{variable}\")]`");
            breaks(format!("is no longer read from `{variable}`"), &fix);
        }
        if !old.is_configurable() {
            return;
        }
        if after.replace > before.replace.max(replaced) {
            let verb = if after.replace == Replace::Always { "replaces" } else { "may replace" };
            let fix = "make the change in `update`, and remove the new `replace` or `replace_if`";
            breaks(format!("now {verb} the resource when it changes"), fix);
        }
        if !after.allowed.is_empty() {
            for value in before.allowed.iter().filter(|value| !after.allowed.contains(value)) {
                breaks(format!("no longer allows {value:?}"), "restore the variant");
            }
            if before.allowed.is_empty() {
                let allowed = after.allowed.join(", ");
                self.report.warn(subject, format_args!("now allows only {allowed}"));
            }
        }
        for rule in after.rules.iter().filter(|rule| !before.rules.contains(rule)) {
            self.report.warn(subject, format_args!("has a new rule: {rule}"));
        }
    }

    fn subject(&self, path: &str) -> String {
        format!("`{path}` of {}", self.owner)
    }
}

fn make_optional(field: &Field) -> &'static str {
    match field.form {
        Form::Block => "make it an `Option`, or remove `min_items`",
        _ => "make it an `Option`, or give it a default",
    }
}
