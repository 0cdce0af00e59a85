//! Cuts a failing case down to one that a person can read.

use std::fmt;

use provider_sdk::__private::Words;
use provider_sdk::value::Value;
use provider_sdk_testing::Action;

use super::api::{Api, server};
use super::meaning::has_twins;
use super::sequence::{Sequence, Step};
use super::spec::{Attr, Kind, Node, Source};
use super::values::{children_mut, get};
use super::walk::{Fault, Outcome, Target};

/// A schema, and the life of one object.
#[derive(Clone)]
pub struct Case {
    pub node: Node,
    pub steps: Vec<Step>,
}

impl Case {
    pub fn name(&self) -> &str {
        get(&self.steps[0].config, "name").as_str().unwrap()
    }

    /// The action of each step.
    pub fn run(&self) -> Outcome<Vec<Action>> {
        let api = Api::new(self.node.clone());
        let connect = server(std::slice::from_ref(&api)).direct();
        let target = Target::new(&connect, 0, &api.node);
        let mut sequence = Sequence::new(&target, &api, self.name().into());
        self.steps.iter().try_for_each(|step| sequence.run(step.clone()))?;
        Ok(sequence.actions)
    }

    /// Takes things away for as long as the same kind of fault shows.
    pub fn shrink(mut self, mut fault: Fault) -> (Self, Fault) {
        let mut at = 0;
        let mut has_shrunk = false;
        loop {
            let Some(smaller) = self.without(at) else {
                if !std::mem::take(&mut has_shrunk) {
                    return (self, fault);
                }
                at = 0;
                continue;
            };
            let is_smaller = smaller.to_string().len() < self.to_string().len();
            match (is_smaller && smaller.is_sound()).then(|| smaller.run()) {
                Some(Err(found)) if found.kind == fault.kind => {
                    (self, fault, has_shrunk) = (smaller, found, true);
                }
                _ => at += 1,
            }
        }
    }

    fn is_sound(&self) -> bool {
        let is_sound = |step: &Step| {
            step.unsound_config(&self.node).is_none()
                && step.drift.iter().all(|drift| !has_twins(&self.node, drift))
        };
        self.steps.first().is_some_and(|first| first.drift.is_none() && !first.import)
            && self.steps.iter().all(is_sound)
            && server(&[Api::new(self.node.clone())]).check().is_ok()
    }

    /// The case after the `choice`th of all possible cuts.
    fn without(&self, choice: usize) -> Option<Self> {
        let mut left = choice + 1;
        let is_chosen = &mut || {
            left = left.wrapping_sub(1);
            left == 0
        };
        let mut case = self.clone();
        case.steps.retain(|_| !is_chosen());
        cut_schema(&mut case.node, is_chosen);
        for step in &mut case.steps {
            step.import &= !is_chosen();
            step.drift.take_if(|_| is_chosen());
            cut_values(&case.node, &mut step.config, &mut step.early, is_chosen);
            if let Some(drift) = &mut step.drift {
                cut_values(&case.node, drift, &mut drift.clone(), is_chosen);
            }
        }
        (left == 0 || left > choice + 1).then_some(case)
    }
}

fn cut_schema(node: &mut Node, is_chosen: &mut dyn FnMut() -> bool) {
    match &mut node.kind {
        Kind::Leaf(_) => {}
        Kind::Tuple(nodes) => nodes.iter_mut().for_each(|node| cut_schema(node, is_chosen)),
        Kind::List(n) | Kind::Set(n) | Kind::Map(n) | Kind::One(n) => cut_schema(n, is_chosen),
        Kind::Object(attrs) => {
            let is_last = attrs.iter().filter(|attr| attr.name != "name").count() == 1;
            let needs_a = attrs.iter().any(|attr| attr.source == Source::DefaultWith);
            let stays = |attr: &Attr| is_last || attr.name == "name" || needs_a && attr.name == "a";
            attrs.retain(|attr| stays(attr) || !is_chosen());
            for attr in attrs.iter_mut().filter(|attr| attr.name != "name") {
                for word in [Words::REPLACE, Words::STABLE, Words::KEY, Words::SENSITIVE] {
                    attr.words &= if is_chosen() { !word } else { u32::MAX };
                }
                attr.replace_if &= !is_chosen();
                attr.depends_on.retain(|_| !is_chosen());
                cut_schema(&mut attr.node, is_chosen);
                if let Source::Default(default) = &mut attr.source {
                    cut_values(&attr.node, default, &mut default.clone(), &mut || false);
                }
            }
        }
    }
}

/// Also drops the attributes that `node` no longer has.
fn cut_values(
    node: &Node,
    value: &mut Value,
    early: &mut Value,
    is_chosen: &mut dyn FnMut() -> bool,
) {
    if early.is_unknown() {
        let mut known = value.clone();
        cut_values(node, value, &mut known, is_chosen);
        if is_chosen() {
            *early = known;
        }
        return;
    }
    match (&node.kind, &mut *value, &mut *early) {
        (Kind::Leaf(_), ..) => return,
        (Kind::Object(attrs), Value::Object(fields), Value::Object(early)) => {
            let cut = attrs.iter().map(|attr| {
                let [mut value, mut early] =
                    [&mut *fields, &mut *early].map(|map| map.remove(attr.name).unwrap());
                cut_values(&attr.node, &mut value, &mut early, is_chosen);
                ((attr.name, value), (attr.name, early))
            });
            let (values, earlies): (Vec<_>, Vec<_>) = cut.unzip();
            (*fields, *early) = (values.into_iter().collect(), earlies.into_iter().collect());
            return;
        }
        (
            Kind::List(_) | Kind::Set(_),
            Value::List(items) | Value::Set(items),
            Value::List(early) | Value::Set(early),
        ) => {
            if let Some(at) = (0..items.len()).find(|_| is_chosen()) {
                items.remove(at);
                early.remove(at);
            }
        }
        (_, Value::Map(entries), Value::Map(early)) => {
            let key = entries.iter().map(|(key, _)| key.to_owned()).find(|_| is_chosen());
            key.iter().for_each(|key| drop((entries.remove(key), early.remove(key))));
        }
        _ => {}
    }
    for (at, (item, early)) in children_mut(value).into_iter().zip(children_mut(early)).enumerate()
    {
        cut_values(node.child(at), item, early, is_chosen);
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  schema   {}", self.node)?;
        self.steps.iter().try_for_each(|step| write!(f, "\n  step     {step}"))
    }
}
