//! One `terraform apply` with all that happens before it, and random ones.

use std::fmt;

use fastrand::Rng;
use provider_sdk::__private::Words;
use provider_sdk::value::{Path, Value};

use super::edits::{Author, Editor, MAP_KEYS};
use super::hcl;
use super::meaning::{has_twins, with_defaults};
use super::releases::Release;
use super::spec::{Kind, Node, Source};
use super::terraform::values::{coalesced, get_mut};
use super::terraform::{IgnoreChanges, Lifecycle};

pub const STEPS: usize = 4;

#[derive(Clone, Default)]
pub struct Step {
    /// As the user wrote it, so a set may repeat an element.
    pub config: Value,
    /// The same, with the parts that are unknown until apply.
    pub early: Value,
    pub lifecycle: Lifecycle,
    /// What the remote object becomes behind Terraform's back; null deletes it.
    pub drift: Option<Value>,
    /// Whether the state is lost, and the object imported.
    pub import: bool,
    pub taint: bool,
    /// Whether the user gives `-replace`.
    pub replace: bool,
    pub release: Release,
    pub run: Run,
}

/// What all resources in one run of Terraform share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Run {
    pub refresh: Refresh,
    pub is_in_other_region: bool,
    /// Whether the provider's configuration is unknown until apply.
    pub is_provider_unknown: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Refresh {
    #[default]
    InPlan,
    /// `-refresh=false`.
    Never,
    /// `apply -refresh-only`, and then `-refresh=false`.
    Beforehand,
}

impl Run {
    pub fn region(self) -> Value {
        if self.is_in_other_region { "y" } else { "x" }.into()
    }

    pub fn early_region(self) -> Value {
        if self.is_provider_unknown { Value::UNKNOWN } else { self.region() }
    }

    /// Whether state learns what the API has.
    pub fn reads(self) -> bool {
        self.refresh == Refresh::Beforehand
            || self.refresh == Refresh::InPlan && !self.is_provider_unknown
    }

    fn can_import(self) -> bool {
        self.refresh != Refresh::Beforehand && !self.is_provider_unknown
    }
}

fn one_in(rng: &mut Rng, count: u8) -> bool {
    rng.u8(..count) == 0
}

pub fn random_runs(rng: &mut Rng) -> [Run; STEPS] {
    let mut is_in_other_region = false;
    std::array::from_fn(|round| {
        let refresh = match rng.u8(..8) {
            0 | 1 if round > 0 => Refresh::Never,
            2 if round > 0 => Refresh::Beforehand,
            _ => Refresh::InPlan,
        };
        is_in_other_region ^= one_in(rng, 5);
        // A refresh-only run would still see the value from the round before.
        let is_provider_unknown = refresh != Refresh::Beforehand && one_in(rng, 10);
        Run { refresh, is_in_other_region, is_provider_unknown }
    })
}

impl Step {
    /// The first step of the object `name`.
    pub fn first(rng: &mut Rng, node: &Node, name: &str, release: Release, run: Run) -> Self {
        let mut config = Editor { rng, author: Author::User }.fresh(node);
        *get_mut(&mut config, "name") = name.into();
        let mut step = Self { config, release, run, ..Self::default() };
        step.edit(rng, node);
        step
    }

    /// The step after one that applied `config` under `lifecycle`, and left `remote`.
    pub fn vary(mut self, rng: &mut Rng, node: &Node, remote: Value) -> Self {
        let mut remote = Some(remote);
        self.import = self.run.can_import() && one_in(rng, 8);
        self.taint = !self.import && one_in(rng, 30);
        self.replace = one_in(rng, 30);
        // No plan can be right about a change that it was told not to look for.
        let may_drift = self.run.reads() || self.import;
        if may_drift && !self.import && one_in(rng, 40) {
            self.drift = Some(Value::Null);
            remote = None;
        } else if let Some(remote) = remote.as_mut().filter(|_| may_drift && one_in(rng, 4)) {
            let mut drifted = remote.clone();
            Editor { rng, author: Author::Server }.edit(node, &mut drifted);
            if !has_twins(node, &drifted) {
                *remote = coalesced(drifted);
                self.drift = Some(remote.clone());
            }
        }
        if let Some(remote) = remote.filter(|_| one_in(rng, 8)) {
            self.config = remote;
            Editor { rng, author: Author::User }.adopt(node, &mut self.config);
        }
        self.edit(rng, node);
        self
    }

    fn edit(&mut self, rng: &mut Rng, node: &Node) {
        if one_in(rng, 3) && !depends_on_optional_secret(node) {
            self.lifecycle.ignore_changes = match rng.u8(..12) {
                0 => IgnoreChanges::All,
                1..8 => IgnoreChanges::Paths(
                    (0..rng.u8(1..3)).map(|_| random_path(rng, node)).collect(),
                ),
                _ => IgnoreChanges::Nothing,
            };
        }
        self.lifecycle.create_before_destroy = one_in(rng, 4);
        if one_in(rng, 6) && !self.lifecycle.sensitive.remove("name") {
            self.lifecycle.sensitive.insert("name".into());
        }
        let [respells, hides] = [3, 3].map(|rarity| one_in(rng, rarity));
        let edits = [0, 1, 1, 1, 2, 3][rng.usize(..6)];
        let mut user = Editor { rng, author: Author::User };
        (0..edits).for_each(|_| user.edit(node, &mut self.config));
        if respells {
            user.respell(node, &mut self.config);
        }
        self.early = self.config.clone();
        if hides {
            user.hide(node, &mut self.early, false);
        }
    }

    /// The configuration, early or final, that validation has to refuse.
    pub fn unsound_config(&self, node: &Node) -> Option<Value> {
        let mut configs = [&self.config, &self.early].into_iter().map(|v| coalesced(v.clone()));
        configs.find(|config| has_twins(node, &with_defaults(node, config, &Value::UNKNOWN)))
    }
}

/// No plan can tell an ignored write-only value from an omitted one, and yet `update` gets it.
fn depends_on_optional_secret(node: &Node) -> bool {
    let is_affected = |object: &Node| {
        let is_needed = |name| object.attrs().iter().any(|attr| attr.depends_on.contains(&name));
        let mut secrets = object.attrs().iter().filter(|attr| attr.source == Source::WriteOnly);
        secrets.any(|secret| secret.node.nullable && is_needed(secret.name))
    };
    is_affected(node) || node.any(&|attr| is_affected(attr.node.element().unwrap_or(&attr.node)))
}

/// A path for `ignore_changes`, which the values need not have.
fn random_path(rng: &mut Rng, mut node: &Node) -> Path {
    let mut path = Path::root();
    while path.is_root() || !one_in(rng, 3) {
        match &node.kind {
            Kind::Object(attrs) => {
                let attr = &attrs[rng.usize(..attrs.len())];
                if !attr.is(Words::IDENTITY) {
                    path = path.attribute(attr.name);
                    node = &attr.node;
                }
            }
            Kind::List(_) | Kind::One(_) | Kind::Tuple(_) => {
                let index = rng.usize(..2);
                path = path.index(index);
                node = node.child(index);
            }
            Kind::Map(element) => {
                path = path.key(MAP_KEYS[rng.usize(..MAP_KEYS.len())]);
                node = element;
            }
            Kind::Set(_) | Kind::Leaf(_) => break,
        }
    }
    path
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let events = [
            (self.release == Release::Old, "old release"),
            (self.import, "import"),
            (self.taint, "taint"),
            (self.replace, "-replace"),
            (self.run.refresh == Refresh::Never, "-refresh=false"),
            (self.run.refresh == Refresh::Beforehand, "-refresh-only first"),
            (self.run.is_in_other_region, "region y"),
            (self.run.is_provider_unknown, "region unknown"),
            (self.lifecycle.create_before_destroy, "create_before_destroy"),
            (!self.lifecycle.sensitive.is_empty(), "sensitive(name)"),
        ];
        events.iter().filter(|event| event.0).try_for_each(|event| write!(f, "{}; ", event.1))?;
        if self.lifecycle.ignore_changes != IgnoreChanges::Nothing {
            write!(f, "ignore_changes = {}; ", hcl::ignored(&self.lifecycle.ignore_changes))?;
        }
        if let Some(drift) = &self.drift {
            write!(f, "drift to {drift}; ")?;
        }
        if self.early.has_unknown() {
            write!(f, "plan {}; ", self.early)?;
        }
        write!(f, "apply {}", self.config)
    }
}
