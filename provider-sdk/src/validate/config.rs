//! Checks a whole configuration against its schema, and reports every mistake in one run.

use std::borrow::Cow;

use super::siblings::{self, is_set};
use crate::plan::{Scope, defaulted, duplicates};
use crate::schema::tables::{Check, Descent, Visit, Words};
use crate::schema::{Contents, Field, Kind, Schema, Shape};
use crate::value::limits::MAX_DIAGNOSTICS;
use crate::value::{Diagnostic, Diagnostics, Error, Path, Secrets, Severity, Step, Value};

/// One run of validation.
#[derive(Default)]
pub(crate) struct Validation {
    /// Whether the client keeps write-only values out of its plans and state.
    allows_write_only: bool,
    /// Paths are relative to the value in hand, and grow as the walk returns.
    found: Vec<Diagnostic>,
    /// Whether there are more errors than an answer shows, so that the search may end.
    has_enough: bool,
}

impl Validation {
    pub(crate) fn run(schema: &Schema, config: &Value, allows_write_only: bool) -> Diagnostics {
        let mut validation = Self { allows_write_only, ..Self::default() };
        if let Some(advice) = schema.parts.deprecated {
            validation.found.push(Diagnostic::warning("Deprecated", advice));
        }
        validation.object(schema, config);
        validation.finish()
    }

    /// Checks one value by itself, such as a part of an identity or a default.
    pub(crate) fn of_field(field: &Field, value: &Value) -> Diagnostics {
        let mut validation = Self::default();
        validation.content(field, value);
        validation.put_below(0, || Step::Attribute(field.name.into()));
        validation.finish()
    }

    fn finish(self) -> Diagnostics {
        let titled = self.found.into_iter().map(|mut diagnostic| {
            if diagnostic.summary.is_empty() {
                diagnostic.summary = if diagnostic.path.is_root() {
                    "Invalid configuration".into()
                } else {
                    format!("Invalid value for `{}`", diagnostic.path)
                };
            } else if diagnostic.summary == siblings::SUMMARY && diagnostic.path.steps().len() > 1 {
                // OpenTofu cannot point at a line inside a nested attribute.
                diagnostic.summary += &format!(" at `{}`", diagnostic.path);
            }
            diagnostic
        });
        titled.collect()
    }

    fn put_below(&mut self, start: usize, step: impl Fn() -> Step) {
        if self.found.len() == start {
            return;
        }
        let step = step().quoted();
        for diagnostic in self.found.split_off(start) {
            let alike = self.found.iter().filter(|other| other.severity == diagnostic.severity);
            if alike.count() > MAX_DIAGNOSTICS {
                self.has_enough |= diagnostic.severity == Severity::Error;
            } else {
                self.found.push(diagnostic.at(step.clone()));
            }
        }
    }

    fn has_errors_since(&self, start: usize) -> bool {
        self.found[start..].iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    fn error(&mut self, message: impl std::fmt::Display) {
        self.found.push(Error::new(message).into());
    }

    fn object(&mut self, schema: &Schema, object: &Value) {
        for field in schema.fields {
            let start = self.found.len();
            self.field(field, object);
            self.put_below(start, || Step::Attribute(field.name.into()));
        }
        self.found.extend(siblings::check(schema, object, self.allows_write_only));
        schema.for_each_parts(&mut |parts| parts.checks.iter().for_each(|c| self.visit(c, object)));
    }

    fn field(&mut self, field: &Field, object: &Value) {
        let name = field.name;
        let value = object.attr(field.name);
        if field.is_computed_only() {
            if !value.is_null() {
                self.error(format_args!(
                    "The provider computes `{name}`. Remove it from the configuration."
                ));
            }
            return;
        }
        if field.is_required() && value.is_null() {
            let what = if field.is_block() { "block" } else { "argument" };
            let detail = format!("The {what} `{name}` is required, and must not be null.");
            self.found.push(Diagnostic::error(format!("Missing required {what}"), detail));
        }
        if field.is_block() {
            self.count_blocks(field, value);
        }
        if field.shape.write_only && !self.allows_write_only && is_set(field, object) == Some(true)
        {
            let detail = format!(
                "`{name}` is write-only, which needs Terraform 1.11 or OpenTofu 1.11, or later. \
                 Upgrade, or leave it out."
            );
            self.found.push(Diagnostic::error("Write-only values are not supported", detail));
        }
        if let Some(advice) = field.deprecation()
            && is_set(field, object) == Some(true)
        {
            let warning = Diagnostic::warning(format!("`{name}` is deprecated"), advice);
            // Terraform can point at one block of a list, but not at the list.
            let is_list = field.is_block() && matches!(value, Value::List(_));
            self.found.push(if is_list { warning.at(Step::Index(0)) } else { warning });
        }
        self.content(field, value);
    }

    fn count_blocks(&mut self, field: &Field, value: &Value) {
        // An unknown value may stand for any number of blocks, or merge two in a set.
        let Some(blocks) = value.as_slice().filter(|_| !value.has_unknown()) else { return };
        let (min, max) = (field.min_blocks() as usize, field.extras.max_items as usize);
        let (summary, side, limit) = match blocks.len() {
            count if count < min => ("Too few blocks", "least", min),
            count if max > 0 && count > max => ("Too many blocks", "most", max),
            _ => return,
        };
        let name = field.name;
        let noun = if limit == 1 { "block" } else { "blocks" };
        let detail = format!("Write at {side} {limit} `{name}` {noun}, not {}.", blocks.len());
        self.found.push(Diagnostic::error(summary, detail));
    }

    fn content(&mut self, field: &Field, value: &Value) {
        let start = self.found.len();
        self.value(field.shape, value);
        if !field.extras.checks.is_empty() {
            // Validators see what `create` would: defaults are filled in.
            let desired = defaulted(field.shape, value).unwrap_or(Cow::Borrowed(value));
            field
                .extras
                .checks
                .iter()
                .for_each(|check| self.descend(check, check.descent, &desired));
        }
        if field.is_secret() && self.found.len() > start {
            let mask = Secrets::quotation_mask(value);
            for diagnostic in &mut self.found[start..] {
                diagnostic.summary = mask(&diagnostic.summary);
                diagnostic.detail = mask(&diagnostic.detail);
                // The keys of a sensitive map are secret too.
                let steps = diagnostic.path.steps().iter().cloned();
                diagnostic.path = steps.take_while(|step| !matches!(step, Step::Key(_))).collect();
            }
        }
    }

    fn value(&mut self, shape: &Shape, value: &Value) {
        if value.is_null() || value.is_unknown() {
            return;
        }
        let start = self.found.len();
        match shape.kind {
            Kind::Object(schema) => self.object(schema, value),
            _ => self.elements(shape, value),
        }
        if let Some(meaning) = shape.meaning
            && !self.has_errors_since(start)
            && !value.has_unknown()
        {
            self.found.extend((meaning.check)(value).err().map(Diagnostic::from));
        }
    }

    fn elements(&mut self, shape: &Shape, value: &Value) {
        for (position, (element, item)) in shape.zip(value).enumerate() {
            let start = self.found.len();
            if item.is_null() && !element.nullable {
                self.error("must not be null");
            }
            self.value(element, item);
            self.put_below(start, || value.step(position));
            if self.has_enough {
                return;
            }
        }
        let (element, scope, message) = match shape.kind {
            Kind::List(element) | Kind::Set(element) if element.has_key() => {
                let fields = element.nested().into_iter().flat_map(|schema| schema.fields);
                let keys: Vec<_> = fields.filter(|f| f.is(Words::KEY)).map(|f| f.name).collect();
                let keys = crate::schema::listing(&keys, "and");
                (
                    element,
                    Scope::Key,
                    format!("Another element has the same {keys}. Make them differ."),
                )
            }
            Kind::Set(element) if element.has(Contents::SPELLINGS.union(Contents::DEFAULT)) => {
                let message = "Two elements of this set mean the same, once defaults are filled in \
                    and spelling is set aside. Remove one.";
                (element, Scope::Whole, message.into())
            }
            _ => return,
        };
        if value.items().len() > 1
            && let Ok(desired) = defaulted(shape, value)
        {
            let repeats = duplicates(element, desired.items(), scope).into_iter();
            for position in
                repeats.filter(|at| !value.items()[*at].is_null()).take(MAX_DIAGNOSTICS + 1)
            {
                self.found.push(Error::new(&message).at(Path::from(value.step(position))).into());
            }
        }
    }

    /// Runs `check` on what `descent` leads to.
    fn descend(&mut self, check: &Check, descent: &[Descent], value: &Value) {
        let [next, rest @ ..] = descent else {
            if !value.is_null() && !value.has_unknown() {
                self.visit(check, value);
            }
            return;
        };
        for (position, item) in value.children().enumerate() {
            if self.has_enough {
                return;
            }
            let start = self.found.len();
            match next {
                Descent::Each => self.descend(check, rest, item),
                Descent::Keys => {
                    self.visit(check, &Value::from(&*value.step(position).as_key()));
                    self.found[start..]
                        .iter_mut()
                        .for_each(|d| d.detail.insert_str(0, "the key: "));
                }
            }
            self.put_below(start, || value.step(position));
        }
    }

    fn visit(&mut self, check: &Check, value: &Value) {
        let mut found = Diagnostics::new();
        (check.visit)(Visit::Run(value, &mut found));
        self.found.extend(found);
    }
}
