//! Descriptions: the author's words, then the rules that the SDK enforces.

use super::field::{Check, Descent, Relation, Visit, Words};
use super::object::Group;
use super::{Field, Schema};

/// Where a field stands. One struct may serve a resource and a data source's result, and its
/// defaults, validators and `replace` mean nothing in the latter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Usage {
    pub(crate) is_in_resource: bool,
    /// Whether it lies in a value that only the server sets.
    pub(crate) is_read_only: bool,
}

impl Usage {
    pub(crate) const RESOURCE: Self = Self { is_in_resource: true, is_read_only: false };
    pub(crate) const OTHER: Self = Self { is_in_resource: false, is_read_only: false };

    pub(crate) fn inside(self, field: &Field) -> Self {
        Self { is_read_only: self.is_read_only || field.is_computed_only(), ..self }
    }
}

/// `a`, `b` and `c`, each in backticks.
pub(crate) fn listing(names: &[impl AsRef<str>], conjunction: &str) -> String {
    let names: Vec<String> = names.iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

impl Group {
    pub(crate) fn rule(self, names: &[impl AsRef<str>]) -> String {
        let names = listing(names, "and");
        match self {
            Self::ExactlyOne => format!("Set exactly one of {names}."),
            Self::AtLeastOne => format!("Set at least one of {names}."),
            Self::AtMostOne => format!("Set at most one of {names}."),
            Self::AllOrNone => format!("Set either all or none of {names}."),
        }
    }
}

impl Relation {
    pub(crate) fn rule(self, siblings: &[&str]) -> String {
        let all = listing(siblings, "and");
        match self {
            Self::ConflictsWith => format!("Conflicts with {all}."),
            Self::Requires => format!("Requires {all}."),
            Self::PreferWriteOnly => format!("Prefer {all}, which is not stored in state."),
            Self::AtLeastSumOf => format!("Must be at least the sum of {all}."),
            Self::AtMostSumOf => format!("Must be at most the sum of {all}."),
            Self::EqualsSumOf => format!("Must equal the sum of {all}."),
            Self::EqualsProductOf => format!("Must equal the product of {all}."),
        }
    }
}

impl Check {
    fn rule(&self) -> Option<String> {
        let mut rule = None;
        (self.visit)(Visit::Describe(&mut rule));
        let levels = self.descent.iter().rev().map(|descent| match descent {
            Descent::Each => "element",
            Descent::Keys => "key",
        });
        Some(match levels.collect::<Vec<_>>().join(" of each ") {
            subject if subject.is_empty() => format!("Must {}.", rule?),
            subject => format!("Each {subject} must {}.", rule?),
        })
    }
}

impl Field {
    /// What validators and siblings demand of this field of `parent`, a sentence each.
    pub(crate) fn constraints(&self, parent: &Schema) -> Vec<String> {
        let mut rules: Vec<_> = self.extras.checks.iter().filter_map(Check::rule).collect();
        rules.extend(self.extras.relations.iter().map(|(relation, names)| relation.rule(names)));
        parent.for_each_parts(&mut |parts| {
            let groups = parts.groups.iter().filter(|(_, names)| names.contains(&self.name));
            rules.extend(groups.map(|(group, names)| group.rule(names)));
        });
        rules
    }

    /// What the API does with this field, as far as its users would notice.
    pub(crate) fn api_remarks(&self, usage: Usage) -> Vec<String> {
        let is_set_by_user = !usage.inside(self).is_read_only;
        let mut remarks = Vec::new();
        if is_set_by_user
            && self.is_null_when_empty()
            && let Some(zero) = self.shape.zero().filter(|_| self.shape.is_scalar())
        {
            remarks.push(format!("Omitting it is the same as `{zero}`."));
        }
        if self.is(Words::UNRETURNED) {
            remarks.push(String::from(match (usage.is_in_resource, is_set_by_user) {
                (true, true) => "The API does not return it, so an import leaves it unset and changes made elsewhere go unnoticed.",
                (true, false) => "The API returns it only once, so an import leaves it unset.",
                (false, _) => "The API does not return it.",
            }));
        }
        if self.is(Words::CREATE_ONLY) && usage.is_in_resource && is_set_by_user {
            remarks.push("It is used only at creation: a later change has no effect.".into());
        }
        if self.shape.unordered {
            remarks.push("The order of its elements has no meaning.".into());
        }
        if self.is(Words::EXTENDABLE) && is_set_by_user {
            remarks.push("Elements that are added outside Terraform are ignored.".into());
        }
        remarks
    }

    /// The description of this field of `parent`, in Markdown.
    pub(crate) fn full_description(&self, parent: &Schema, usage: Usage) -> String {
        let is_read_only = usage.inside(self).is_read_only;
        let mut rules = Vec::new();
        let element = self.shape.element();
        let allowed = element.unwrap_or(self.shape).meaning.map_or(&[][..], |m| m.allowed);
        if !allowed.is_empty() {
            let subject = match (element, is_read_only) {
                (None, false) => "Must",
                (None, true) => "Will",
                (Some(_), false) => "Each element must",
                (Some(_), true) => "Each element will",
            };
            rules.push(format!("{subject} be {}.", listing(allowed, "or")));
        }
        if !is_read_only {
            rules.extend(self.constraints(parent));
            rules.extend(self.fallbacks());
        }
        rules.extend(self.api_remarks(usage));
        if usage.is_in_resource && !is_read_only {
            if self.is(Words::REPLACE) {
                rules.push("A change replaces the resource.".into());
            } else if self.extras.replace_if.is_some() {
                rules.push("A change may replace the resource.".into());
            }
        }
        let inner = self.shape.nested().map_or("", |schema| schema.parts.description);
        join(if self.description.is_empty() { inner } else { self.description }, &rules)
    }

    /// Where the value comes from if the user omits it.
    fn fallbacks(&self) -> Vec<String> {
        let mut rules = Vec::new();
        if let Some(variable) = self.extras.env {
            rules.push(format!("If omitted, it is read from the environment's `{variable}`."));
        }
        let default = self.extras.default.and_then(|default| default.fixed());
        if let Some(default) = default.filter(|_| !self.is_secret()) {
            rules.push(format!("Defaults to {}.", code_span(&default.to_string())));
        }
        if self.has_client_default() {
            rules.push("Its default follows the provider's configuration.".into());
        }
        rules
    }
}

impl Schema {
    /// The description, in Markdown.
    pub(crate) fn full_description(&self) -> String {
        let mut rules = Vec::new();
        self.for_each_parts(&mut |parts| rules.extend(parts.checks.iter().filter_map(Check::rule)));
        join(self.parts.description, &rules)
    }
}

fn code_span(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    format!("{fence}{text}{fence}")
}

fn join(description: &str, rules: &[String]) -> String {
    let separator = match description {
        _ if description.is_empty() || rules.is_empty() => "",
        // A list or a code block must end before more prose follows.
        _ if description.contains('\n') || !description.ends_with(['.', '!', '?']) => "\n\n",
        _ => " ",
    };
    format!("{description}{separator}{}", rules.join(" "))
}
