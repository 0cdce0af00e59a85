//! Changes to what a provider offers: its types, their versions and identities, and functions.

use provider_sdk_testing::json::{FunctionSchema, IdentitySchema, Parameter};

use super::fields::{Comparison, Stored};
use super::report::Report;
use crate::description::{Concept, Description, Field, TypeBehavior};

pub fn compare(old: &Description, new: &Description) -> Report {
    let mut releases = Releases { old, new, report: Report::default(), is_forwarded: false };
    releases.provider();
    for concept in Concept::ALL {
        old.schemas(concept).keys().for_each(|name| releases.block_type(concept, name));
    }
    for (name, function) in &old.schema.functions {
        releases.function(name, function);
    }
    releases.report
}

struct Releases<'a> {
    old: &'a Description,
    new: &'a Description,
    report: Report,
    /// Whether a fallback serves the type at hand in either release, and so tells only its schema.
    is_forwarded: bool,
}

/// One of the two things that a resource stores under a version.
struct Versioned<'a> {
    /// The `#[tf]` word that sets the version.
    word: &'a str,
    /// The method of `Lifecycle` that holds the steps.
    method: &'a str,
    versions: [u64; 2],
    upgrades_from: Option<[&'a [u64]; 2]>,
}

impl Releases<'_> {
    fn fields<'a>(&'a mut self, owner: &'a str, stored: Stored) -> Comparison<'a> {
        let knows_behavior = self.old.behavior.is_some() && !self.is_forwarded;
        Comparison { report: &mut self.report, owner, stored, knows_behavior }
    }

    fn provider(&mut self) {
        let (old, new, owner) = (self.old, self.new, "the provider");
        let (before, after) = (old.provider_fields(), new.provider_fields());
        if old.name != new.name {
            let fix = format!("restore `#[tf(name = \"{}\")]`", old.name);
            self.report.breaks(owner, format_args!("is now called `{}`", new.name), fix);
        }
        for protocol in self.old.protocols.iter().filter(|p| !self.new.protocols.contains(p)) {
            self.report.warn(owner, format_args!("no longer works over protocol {protocol}"));
        }
        self.is_forwarded = old.fallback.is_some() || new.fallback.is_some();
        self.fields(owner, Stored::Nothing).all(&before, &after);
    }

    fn block_type(&mut self, concept: Concept, name: &str) {
        let owner = format!("{} `{name}`", concept.noun());
        let old = &self.old.schemas(concept)[name];
        let Some(new) = self.new.schemas(concept).get(name) else {
            return self.report.removed(&owner);
        };
        self.is_forwarded = self.old.forwards(concept, name) || self.new.forwards(concept, name);
        let [mut before, after] = [self.old, self.new].map(|all| all.type_behavior(concept, name));
        if self.is_forwarded {
            before = TypeBehavior::default();
        }
        // A fallback does not tell which versions it upgrades from.
        let knows_upgrades = !self.new.forwards(concept, name);
        let mut stored = Stored::Nothing;
        if concept == Concept::Resource {
            let state = Versioned {
                word: "version",
                method: "upgrades",
                versions: [old.version, new.version],
                upgrades_from: knows_upgrades
                    .then_some([&before.upgrades_from, &after.upgrades_from]),
            };
            stored = self.versions(&owner, &state);
            if let Some(identity) = self.old.schema.resource_identity_schemas.get(name) {
                self.identity(name, &owner, identity, &before, &after);
            }
        }
        let old = Field::all_in(&old.block, &before.fields);
        self.fields(&owner, stored).all(&old, &Field::all_in(&new.block, &after.fields));
    }

    fn versions(&mut self, subject: &str, versioned: &Versioned<'_>) -> Stored {
        let &Versioned { word, method, versions: [old, new], upgrades_from } = versioned;
        if new < old {
            let change =
                format!("went back from version {old} to {new}, so stored state is refused");
            self.report.breaks(subject, change, format_args!("set `#[tf({word} = {old})]`"));
            return Stored::Upgraded;
        }
        if let Some(upgrades_from) = upgrades_from {
            let in_use = upgrades_from[0].iter().chain([&old]).filter(|version| **version < new);
            for version in in_use.filter(|version| !upgrades_from[1].contains(version)) {
                self.report.breaks(
                    subject,
                    format_args!("has no upgrade from version {version} to {new}"),
                    format_args!(
                        "add the steps from version {version} on to `Lifecycle::{method}`"
                    ),
                );
            }
        }
        if new == old { Stored::AsIs(old) } else { Stored::Upgraded }
    }

    fn identity(
        &mut self,
        name: &str,
        owner: &str,
        old: &IdentitySchema,
        before: &TypeBehavior,
        after: &TypeBehavior,
    ) {
        let subject = format!("the identity of {owner}");
        let Some(new) = self.new.schema.resource_identity_schemas.get(name) else {
            return self.report.breaks(&subject, "was removed", "restore `#[tf(identity)]`");
        };
        let identity = Versioned {
            word: "identity_version",
            method: "identity_upgrades",
            versions: [old.version, new.version],
            upgrades_from: (!self.new.forwards(Concept::Resource, name))
                .then_some([&before.identity_upgrades_from, &after.identity_upgrades_from]),
        };
        let layout = |identity: &IdentitySchema| {
            let parts = identity.attributes.iter().map(|(name, a)| format!("{name}: {}", a.ty));
            format!("({})", parts.collect::<Vec<_>>().join(", "))
        };
        if let Stored::AsIs(version) = self.versions(&subject, &identity)
            && layout(old) != layout(new)
        {
            let fix = format!(
                "restore it, or set `#[tf(identity_version = {})]` and add a step from version \
                 {version} to `Lifecycle::identity_upgrades`",
                version.saturating_add(1)
            );
            let change = format!("changed from {} to {}", layout(old), layout(new));
            return self.report.breaks(&subject, change, fix);
        }

        // An upgrade mends state, but not the `import` blocks that users wrote.
        for part in old.attributes.keys().filter(|part| !new.attributes.contains_key(*part)) {
            let change = format!("lost `{part}`, which `import` blocks name");
            self.report.breaks(&subject, change, "keep it, as an `Option`");
        }
        for (part, attribute) in &new.attributes {
            let was_required = old.attributes.get(part).is_some_and(|old| old.required_for_import);
            if attribute.required_for_import && !was_required {
                let fix = "make it an `Option`, or give it a default";
                self.report.breaks(&subject, format_args!("now needs `{part}` for import"), fix);
            }
        }
        for (part, field) in &before.identity_fields {
            let now = after.identity_fields.get(part).or(after.fields.get(part));
            if let Some(was) = &field.default
                && now.is_some_and(|now| now.default.as_ref().is_some_and(|is| is != was))
            {
                let change = format!("no longer has {was} as the default of `{part}`");
                self.report.breaks(&subject, change, "restore the default");
            }
        }
        for form in before.import_ids.iter().filter(|form| !after.import_ids.contains(form)) {
            let fix = format!("add `#[tf(import_id = {form:?})]` beside the new form");
            self.report.breaks(owner, format_args!("no longer imports by the ID `{form}`"), fix);
        }
    }

    fn function(&mut self, name: &str, old: &FunctionSchema) {
        let owner = format!("function `{name}`");
        let Some(new) = self.new.schema.functions.get(name) else {
            return self.report.removed(&owner);
        };
        self.is_forwarded = self.old.forwards_function(name) || self.new.forwards_function(name);
        let [before, after] = [self.old, self.new].map(|all| all.function_behavior(name));

        // A fixed parameter may become part of the variadic one.
        let successor =
            |position: usize| new.parameters.get(position).or(new.variadic_parameter.as_ref());
        let mut pairs: Vec<_> =
            old.parameters.iter().enumerate().map(|(at, old)| (old, successor(at))).collect();
        pairs.extend(
            old.variadic_parameter.iter().map(|old| (old, new.variadic_parameter.as_ref())),
        );
        let fix = "restore the signature, and offer the new one as another function";
        if new.parameters.len() > old.parameters.len() {
            let change = format!("now needs `{}`", new.parameters[old.parameters.len()].name);
            self.report.breaks(&owner, change, fix);
        }
        for (old, new) in pairs {
            let Some(new) = new else {
                self.report.breaks(&owner, format_args!("no longer takes `{}`", old.name), fix);
                continue;
            };
            if old.is_nullable && !new.is_nullable {
                let change = format!("no longer takes null for `{}`", old.name);
                self.report.breaks(&owner, change, "make it an `Option`");
            }
            let field = |parameter: &Parameter, all: &TypeBehavior| {
                Field::of_type(&parameter.ty, all.fields.get(&parameter.name))
            };
            let mut comparison = self.fields(&owner, Stored::Nothing);
            comparison.one(&old.name, &field(old, &before), &field(new, &after));
        }
        let [old, new] = [old, new].map(|function| Field::result(&function.return_type));
        self.fields(&owner, Stored::Nothing).one("result", &old, &new);
    }
}
