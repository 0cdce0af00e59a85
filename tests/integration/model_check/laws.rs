//! What the SDK promises of a plan, beyond Terraform's rules.

use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use provider_sdk_testing::Action;

use super::hooks::Hook;
use super::meaning::{
    Cause, Ignore, can_match, cause, has_twins, is_input, needs_update, partner, rewritten, same,
    same_field, with_defaults, with_hooks, without_computed,
};
use super::quirks::{set_aside_unlearnt, without_kept};
use super::releases::without_unlearnt;
use super::spec::{Attr, Kind, Leaf, Node, Source};
use super::steps::Step;
use super::terraform::values::{children, get, items, keys};
use super::terraform::{Change, Outcome, expect};

/// What a configuration asks for, once `ignore_changes` is applied.
pub struct Wish {
    /// By the user, and by defaults.
    pub plain: Value,
    /// By hooks too.
    pub hooked: Value,
}

impl Wish {
    pub fn new(node: &Node, config: &Value, region: &Value) -> Self {
        let plain = with_defaults(node, &without_computed(node, config), region);
        Self { hooked: with_hooks(node, &plain, region), plain }
    }
}

/// A plan, and all that it was made from.
pub struct Planning<'a> {
    pub node: &'a Node,
    pub step: &'a Step,
    pub prior: &'a Value,
    pub is_tainted: bool,
    /// Whether the object was imported, and has not been updated since.
    pub is_imported: bool,
    pub changes_sensitivity: bool,
    /// At plan.
    pub early: Wish,
    /// At apply.
    pub last: Wish,
    pub change: &'a Change,
}

impl Planning<'_> {
    pub fn check(&self) -> Outcome<()> {
        let Self { node, prior, change, .. } = *self;
        let planned = &change.planned.value;
        let shown = [("prior", prior), ("asked", &self.early.hooked), ("planned", planned)];
        expect(
            "the plan has twins",
            !has_twins(node, planned)
                || has_twins(node, prior)
                || !is_input(node, &self.early.plain),
            &shown,
        )?;
        if change.is_replacement() {
            return expect("replaced without cause", self.may_replace(), &shown);
        }
        if change.action == Action::Create {
            return Ok(());
        }
        expect("not replaced", !self.must_replace(), &shown)?;
        let asked = without_unlearnt(node, &self.early.plain, prior);
        let is_kept = keeps_stable(node, &asked, prior, planned, self.is_ambiguous());
        expect("a stable value is unknown without cause", is_kept, &shown)?;
        let is_idle = self.is_met()
            && !self.changes_sensitivity
            && is_spelt_alike(node, &self.last.hooked, prior, false);
        expect("a needless update", !is_idle || change.action == Action::NoOp, &shown)
    }

    /// Whether the object is known to be all that is asked for.
    pub fn is_met(&self) -> bool {
        // A hook may copy the null that an import has left, which then is no omission.
        let hooked = rewritten(self.node, &self.last.hooked, &|attr, object| {
            let is_cleared = attr.hook == Some(Hook::CopyA) && get(object, attr.name).is_null();
            (self.is_imported && is_cleared).then_some(Value::UNKNOWN)
        });
        !self.step.replace
            && !self.is_tainted
            && !self.early.hooked.has_unknown()
            && same(self.node, &hooked, self.prior, Ignore::Omitted)
    }

    /// Whether all that is new to state is either no news to the API, or cannot change in place.
    pub fn may_store_without_call(&self) -> bool {
        let Self { node, prior, .. } = *self;
        let replaces = |attr: &Attr| attr.is(Words::REPLACE) || attr.replace_if;
        let (asked, learnt) = self.comparable(&self.last.hooked);
        same(node, &self.last.hooked, prior, Ignore::Omitted)
            || node.any(&|attr| replaces(attr) && !attr.is(Words::IDENTITY))
                && (self.is_imported || same(node, &asked, &learnt, Ignore::Omitted))
    }

    /// Whether a configured element may fit several prior ones, or the reverse.
    fn is_ambiguous(&self) -> bool {
        self.node.any(&|attr| attr.hook.is_some())
    }

    /// `asked` and the prior state, without what state has not learnt.
    fn comparable(&self, asked: &Value) -> (Value, Value) {
        let mut asked = without_unlearnt(self.node, asked, self.prior);
        let mut prior = self.prior.clone();
        if self.is_imported {
            set_aside_unlearnt(self.node, &mut asked, &mut prior);
        }
        (asked, prior)
    }

    fn may_replace(&self) -> bool {
        let node = self.node;
        let (plain, prior) = self.comparable(&self.early.plain);
        let (hooked, _) = self.comparable(&self.early.hooked);
        self.step.replace
            || self.is_tainted
            || !is_input(node, &self.early.plain)
            || cause(node, &plain, &prior) != Cause::No
            || cause(node, &hooked, &prior) != Cause::No
            || self.is_demanded(&self.early.plain, self.prior)
            || hook_may_differ(node, &hooked, &prior)
            || self.is_imported && self.adds_cause_to_import()
            || !needs_update(node) && !same(node, &plain, &prior, Ignore::Omitted)
    }

    /// An element that the import did not find sets its `replace` fields like any new one.
    fn adds_cause_to_import(&self) -> bool {
        let mut asked = self.early.plain.clone();
        let mut imported = self.prior.clone();
        set_aside_unlearnt(self.node, &mut asked, &mut imported);
        cause(self.node, &asked, &imported) != Cause::No
    }

    fn must_replace(&self) -> bool {
        let node = self.node;
        if self.may_find_cause_late() {
            return false;
        }
        let (mut plain, mut prior) = self.comparable(&self.last.plain);
        let (hooked, _) = self.comparable(&self.last.hooked);
        if hook_changes_replace_field(node, &hooked, &prior) {
            return true;
        }
        if self.is_imported {
            // In a list without a key, the SDK pairs more elements than are sure to belong together.
            plain = without_kept(node, &plain);
            prior = without_kept(node, &prior);
        }
        cause(node, &plain, &prior) == Cause::Yes || self.is_demanded(&plain, &prior)
    }

    /// Whether a provider that is configured only at apply may find a cause for replacement then.
    /// Terraform refuses that apply, which the SDK prefers to replacing on suspicion.
    pub fn may_find_cause_late(&self) -> bool {
        self.step.run.is_provider_unknown
            && matches!(self.change.action, Action::Update | Action::NoOp)
            && self.early.hooked != self.last.hooked
            && self.node.any(&|attr| attr.is_set_by_hook() || attr.source == Source::DefaultFrom)
            && (cause(self.node, &self.last.hooked, self.prior) != Cause::No
                || hook_may_differ(self.node, &self.last.hooked, self.prior))
    }

    fn is_demanded(&self, asked: &Value, prior: &Value) -> bool {
        let attrs = self.node.attrs();
        attrs.iter().any(|attr| attr.hook == Some(Hook::ReplaceWithA))
            && !same_field(&attrs[0], asked, prior, Ignore::Omitted)
    }
}

/// Whether some element, were it to prove another than it seems, would get a new value from a hook
/// in a field that replaces.
fn hook_may_differ(node: &Node, hooked: &Value, prior: &Value) -> bool {
    match &node.kind {
        _ if hooked.is_null() || hooked.is_unknown() || prior.is_null() => false,
        Kind::Leaf(_) | Kind::Tuple(_) => false,
        Kind::Object(attrs) => attrs.iter().any(|attr| {
            let is_hooked =
                |attr: &Attr| attr.is_set_by_hook() && attr.source == Source::OptionalComputed;
            let may_replace = attr.is(Words::REPLACE) || attr.replace_if;
            let [new, old] = [hooked, prior].map(|object| get(object, attr.name));
            may_replace && (is_hooked(attr) && new != old || attr.node.any(&is_hooked))
                || hook_may_differ(&attr.node, new, old)
        }),
        _ => children(hooked).enumerate().any(|(at, new)| match partner(node, hooked, at, prior) {
            Value::Null => children(prior).any(|old| hook_may_differ(node.child(0), new, old)),
            old => hook_may_differ(node.child(0), new, old),
        }),
    }
}

/// Looks at the objects that surely have a prior self.
fn hook_changes_replace_field(node: &Node, hooked: &Value, prior: &Value) -> bool {
    match &node.kind {
        _ if hooked.is_null() || prior.is_null() => false,
        Kind::Leaf(_) => false,
        Kind::Object(attrs) => attrs.iter().any(|attr| {
            attr.is_set_by_hook()
                && attr.is(Words::REPLACE)
                && !same_field(attr, hooked, prior, Ignore::Omitted)
                || hook_changes_replace_field(
                    &attr.node,
                    get(hooked, attr.name),
                    get(prior, attr.name),
                )
        }),
        _ => children(hooked).enumerate().any(|(at, item)| {
            hook_changes_replace_field(node.child(at), item, partner(node, hooked, at, prior))
        }),
    }
}

/// Whether each `stable` value whose object stays is known in the plan.
fn keeps_stable(
    node: &Node,
    asked: &Value,
    prior: &Value,
    planned: &Value,
    is_ambiguous: bool,
) -> bool {
    match &node.kind {
        _ if asked.is_null() || asked.is_unknown() || prior.is_null() => true,
        Kind::Leaf(_) => true,
        Kind::Object(attrs) => attrs.iter().all(|attr| {
            let [asked, prior, planned] = [asked, prior, planned].map(|v| get(v, attr.name));
            if attr.is_computed() && asked.is_null() {
                keeps_computed(attr, prior, planned)
            } else {
                keeps_stable(&attr.node, asked, prior, planned, is_ambiguous)
            }
        }),
        // Without a key, it is sure that elements stay only if they all do.
        Kind::List(element) | Kind::Set(element) if !node.is_keyed() => {
            let is_lost = |attr: &Attr| {
                let is_stable = attr.is_computed() && attr.is(Words::STABLE);
                let is_learnt = !attr.node.has_history()
                    && children(prior).all(|old| !get(old, attr.name).is_null());
                is_stable
                    && is_learnt
                    && children(planned).any(|new| get(new, attr.name).is_unknown())
            };
            is_ambiguous
                || asked.has_unknown()
                || !same(node, asked, prior, Ignore::Omitted)
                || !element.attrs().iter().any(is_lost)
        }
        _ => children(asked).enumerate().all(|(at, item)| {
            let [prior, planned] = [prior, planned].map(|other| partner(node, asked, at, other));
            keeps_stable(node.child(at), item, prior, planned, is_ambiguous)
        }),
    }
}

/// The same for a field whose value the server decides.
fn keeps_computed(attr: &Attr, prior: &Value, planned: &Value) -> bool {
    if prior.is_null() || attr.is_set_by_hook() {
        true
    } else if attr.is(Words::STABLE) {
        // What state has not learnt yet has to be unknown in it.
        planned == prior || attr.node.has_history() && planned.has_unknown()
    } else {
        attr.node.attrs().iter().all(|inner| {
            let part = if planned.is_unknown() { planned } else { get(planned, inner.name) };
            keeps_computed(inner, get(prior, inner.name), part)
        })
    }
}

/// Whether `asked`, which means the same as `prior`, differs from it only where a plan can always
/// keep the prior spelling: in a field that holds a single scalar.
fn is_spelt_alike(node: &Node, asked: &Value, prior: &Value, is_in_set: bool) -> bool {
    if asked.is_null() || prior.is_null() {
        return asked.is_null() && prior.is_null();
    }
    match &node.kind {
        Kind::Object(attrs) => attrs.iter().all(|attr| {
            let [asked, prior] = [asked, prior].map(|object| get(object, attr.name));
            match attr.node.kind {
                _ if attr.source == Source::WriteOnly => true,
                _ if attr.is_computed() && asked.is_null() => true,
                _ if attr.is_set_by_hook() || attr.is(Words::TIMEOUTS | Words::CREATE_ONLY) => {
                    asked == prior
                }
                // A hook would copy the prior spelling.
                _ if attr.name == "a"
                    && attrs.iter().any(|other| other.hook == Some(Hook::CopyA)) =>
                {
                    asked == prior
                }
                // In a set, the spellings have to hash alike.
                Kind::Leaf(Leaf::Caseless) if is_in_set => asked == prior,
                Kind::Leaf(leaf) if leaf != Leaf::Dynamic => {
                    same(&attr.node, asked, prior, Ignore::Nothing)
                }
                _ if attr.is_nested() => is_spelt_alike(&attr.node, asked, prior, is_in_set),
                _ => asked == prior,
            }
        }),
        _ if items(asked).len() != items(prior).len() || !keys(asked).eq(keys(prior)) => false,
        Kind::Set(element) => can_match(items(asked).len(), &|i, j| {
            is_spelt_alike(element, &items(asked)[i], &items(prior)[j], true)
        }),
        _ => (children(asked).zip(children(prior)))
            .all(|(asked, prior)| is_spelt_alike(node.child(0), asked, prior, is_in_set)),
    }
}

/// Whether `remote` has the write-only values of `config`, in each element that both have.
pub fn has_secrets(node: &Node, config: &Value, remote: &Value) -> bool {
    match &node.kind {
        _ if config.is_null() || remote.is_null() => true,
        Kind::Leaf(_) | Kind::Set(_) => true,
        Kind::Object(attrs) => attrs.iter().all(|attr| {
            let [config, remote] = [config, remote].map(|object| get(object, attr.name));
            match attr.source {
                Source::WriteOnly => same(&attr.node, config, remote, Ignore::Nothing),
                _ => has_secrets(&attr.node, config, remote),
            }
        }),
        Kind::List(element) if !node.is_keyed() => (children(config).zip(children(remote)))
            .all(|(config, remote)| has_secrets(element, config, remote)),
        _ => children(config)
            .enumerate()
            .all(|(at, item)| has_secrets(node.child(at), item, partner(node, config, at, remote))),
    }
}
