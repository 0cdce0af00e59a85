//! The moves that are made with one argument by itself.

use std::collections::VecDeque;

use provider_sdk::value::Value;

use super::resource::Trial;
use super::{Flow, Session};
use crate::exercise::argument::Argument;
use crate::exercise::compare::is_within;
use crate::exercise::config::{as_expression, is_blank};
use crate::exercise::shape::{Collection, Kind, Shape};
use crate::exercise::subject::Subject;
use crate::exercise::values::{self, Element};
use crate::exercise::{Move, Refusal};

/// How many values to have at hand, and after how many refusals in a row to give a move up.
const SAMPLES: usize = 6;
const MOST_REFUSALS: usize = 3;

/// One argument's turn.
struct Turn<'s, 'a, S> {
    session: &'s mut Session<'a, S>,
    resource: usize,
    trial: usize,
    argument: Argument<'a>,
    /// The starting configuration, with each object that the argument lies in.
    start: Value,
    /// The argument's value there.
    original: Value,
    /// A value that is known to work, or null.
    like: Value,
}

/// The values that are left to try.
struct Pool<'a> {
    shape: &'a Shape,
    waiting: VecDeque<Value>,
    used: Vec<Value>,
}

enum Tried {
    Passed,
    Refused(String),
    /// The object is like that already.
    Needless,
}

impl<'a, S: Subject> Session<'a, S> {
    pub(super) fn try_usual_moves(&mut self, resource: usize, trial: usize) -> Flow<()> {
        let mut turn = Turn::new(self, resource, trial);
        let shape = &turn.argument.field().shape;
        if values::is_numeric_id(shape, &turn.like) {
            let reason = "a guessed number could be the ID of a real object; supply values";
            turn.trial().argument.left_alone = Some(reason);
            return Ok(());
        }
        if !turn.session.go_to(resource, &turn.start)? {
            turn.trial().argument.left_alone = Some("the object around it was not accepted");
            return Ok(());
        }
        match &shape.kind {
            _ if !shape.supplied.is_empty() => turn.vary_whole()?,
            Kind::Collection(collection, element) => turn.vary_elements(*collection, element)?,
            // Its fields have turns of their own.
            Kind::Object(_) if !turn.original.is_null() => {}
            _ => turn.vary_whole()?,
        }
        turn.go_back()?;
        turn.clear_and_set_again()?;
        turn.trial().is_done = true;
        Ok(())
    }

    /// The empty value, the limits of validators, and the values that have not had a turn.
    pub(super) fn try_extremes(&mut self, resource: usize, trial: usize) -> Flow<()> {
        let is_described = self.resources[resource].resource_type.is_described;
        let mut turn = Turn::new(self, resource, trial);
        let field = turn.argument.field();
        let accepted = turn.trial().accepted.clone();
        let full = accepted.iter().find(|value| !is_blank(value) && as_expression(value).is_none());
        // An empty name could make a request address the whole collection.
        let may_be_name = field.is_required && (field.replaces || !is_described);
        let empty = values::empty(field).filter(|_| !may_be_name && full.is_some());
        let mut extremes = values::extremes(&field.shape, full.unwrap_or(&turn.like));
        extremes.retain(|(step, value)| *step == Move::Bound || !accepted.contains(value));
        let has_work = empty.is_some() || !extremes.is_empty();
        if !has_work || !turn.session.go_to(resource, &turn.start)? {
            return Ok(());
        }

        if let Some((empty, full)) = empty.zip(full) {
            if is_blank(&turn.original) {
                turn.try_value(Move::Set, full)?;
            }
            turn.try_value(Move::Empty, &empty)?;
        }
        let mut refusals = 0;
        for (step, value) in extremes {
            refusals += usize::from(matches!(turn.try_value(step, &value)?, Tried::Refused(_)));
            if refusals == MOST_REFUSALS && field.shape.supplied.is_empty() {
                break;
            }
        }
        turn.go_back()
    }
}

impl<'s, 'a, S: Subject> Turn<'s, 'a, S> {
    fn new(session: &'s mut Session<'a, S>, resource: usize, trial: usize) -> Self {
        let known = &session.resources[resource];
        let argument = known.trials[trial].argument.clone();
        let mut start = known.base.clone();
        for outer in
            known.trials[..trial].iter().filter(|t| is_within(&argument.path, &t.argument.path))
        {
            let accepted = outer.accepted.iter().find(|value| !is_blank(value));
            if let Some(value) = accepted.filter(|_| is_blank(outer.argument.value_in(&start))) {
                start = outer.argument.assigned(&start, value, 0);
            }
        }
        let start = argument.surrounded(&start);
        let original = argument.value_in(&start).clone();

        let is_written_out = !original.is_null() && as_expression(&original).is_none();
        let is_secret =
            |path: &String| is_within(&argument.path, path) || is_within(path, &argument.path);
        let like = match &known.first_instance {
            _ if is_written_out => original.clone(),
            // The state has whole objects, computed values included, which no configuration may.
            _ if argument.field().shape.fields().is_some() => Value::Null,
            Some(first) if !first.secrets.iter().any(is_secret) => {
                argument.value_in(&first.values).clone()
            }
            _ => Value::Null,
        };
        Self { session, resource, trial, argument, start, original, like }
    }

    fn trial(&mut self) -> &mut Trial<'a> {
        &mut self.session.resources[self.resource].trials[self.trial]
    }

    /// Sets or changes the value. One that was not set is then changed, and changed back.
    fn vary_whole(&mut self) -> Flow<()> {
        let shape = &self.argument.field().shape;
        let mut samples = values::samples(shape, &self.like, SAMPLES);
        // To write the default out changes nothing, so that comes last.
        samples.sort_by_key(|sample| *sample == self.like);
        let mut pool = Pool::new(shape, samples);
        let Some(first) = self.try_pool(self.first_move(Move::Change), &mut pool, Value::clone)?
        else {
            return Ok(());
        };
        if self.original.is_null()
            && self.try_pool(Move::Change, &mut pool, Value::clone)?.is_some()
        {
            self.try_value(Move::ChangeBack, &first)?;
        }
        Ok(())
    }

    /// Adds elements until there are two, reorders them, removes the first and changes the last.
    fn vary_elements(&mut self, collection: Collection, element: &'a Shape) -> Flow<()> {
        let shape = &self.argument.field().shape;
        let limits = &shape.rules.length;
        let mut elements = values::elements_of(&self.original);
        let missing = limits.fewest().unwrap_or(0).saturating_sub(elements.len() + 1);
        let mut fresh = values::new_elements(shape, &self.like, &elements, SAMPLES + missing);
        elements.extend(fresh.drain(..missing.min(fresh.len())));
        let mut pool = Pool::new(element, fresh.iter().map(|fresh| fresh.value.clone()).collect());
        let with = |elements: &[Element], key: &str, value: &Value| {
            [elements, &[Element { key: key.to_owned(), value: value.clone() }]].concat()
        };

        let mut step = self.first_move(Move::Add);
        for Element { key, .. } in fresh.iter().take(if elements.is_empty() { 2 } else { 1 }) {
            if !limits.admit_count(elements.len() + 1) {
                break;
            }
            let whole = |value: &Value| values::collect(collection, &with(&elements, key, value));
            let Some(value) = self.try_pool(step, &mut pool, whole)? else { break };
            elements = with(&elements, key, &value);
            step = Move::Add;
        }
        if collection == Collection::List {
            let reversed = elements.iter().rev().cloned().collect();
            self.try_elements(Move::Reorder, collection, reversed, &mut elements)?;
        }
        if elements.len() > 1 && limits.admit_count(elements.len() - 1) {
            self.try_elements(Move::Remove, collection, elements[1..].to_vec(), &mut elements)?;
        }
        if let Some((last, others)) = elements.split_last() {
            let whole =
                |value: &Value| values::collect(collection, &with(others, &last.key, value));
            self.try_pool(Move::Change, &mut pool, whole)?;
        }
        Ok(())
    }

    /// The move that takes the argument away from its original value.
    fn first_move(&self, if_set: Move) -> Move {
        match self.original {
            Value::Null if self.argument.has_rival_in(&self.start) => Move::Switch,
            Value::Null => Move::Set,
            _ => if_set,
        }
    }

    fn go_back(&mut self) -> Flow<()> {
        let step = match self.first_move(Move::ChangeBack) {
            Move::Set => Move::Clear,
            other => other,
        };
        if let Tried::Passed = self.try_config(step, self.start.clone())?
            && step != Move::Switch
        {
            self.accept(self.original.clone());
        }
        Ok(())
    }

    fn clear_and_set_again(&mut self) -> Flow<()> {
        if self.original.is_null() || !self.argument.may_be_cleared_in(&self.start) {
            return Ok(());
        }
        if let Tried::Passed = self.try_value(Move::Clear, &Value::Null)?
            && let Tried::Passed = self.try_config(Move::Set, self.start.clone())?
        {
            self.accept(self.original.clone());
        }
        Ok(())
    }

    /// Tries values from `pool` until one passes. `whole` makes the argument's value from each.
    fn try_pool(
        &mut self,
        step: Move,
        pool: &mut Pool<'_>,
        whole: impl Fn(&Value) -> Value,
    ) -> Flow<Option<Value>> {
        let mut refusals = 0;
        while refusals < MOST_REFUSALS
            && let Some(value) = pool.next()
        {
            match self.try_value(step, &whole(&value))? {
                Tried::Passed => return Ok(Some(value)),
                Tried::Refused(error) => {
                    refusals += 1;
                    pool.learn(&value, &error);
                }
                Tried::Needless => {}
            }
        }
        Ok(None)
    }

    /// If `wanted` passes, it becomes `elements`.
    fn try_elements(
        &mut self,
        step: Move,
        collection: Collection,
        wanted: Vec<Element>,
        elements: &mut Vec<Element>,
    ) -> Flow<()> {
        if wanted != *elements
            && let Tried::Passed = self.try_value(step, &values::collect(collection, &wanted))?
        {
            *elements = wanted;
        }
        Ok(())
    }

    fn try_value(&mut self, step: Move, value: &Value) -> Flow<Tried> {
        let tried = self.try_config(step, self.argument.assigned(&self.start, value, 0))?;
        // A value at a limit may be huge, so it is used once.
        if matches!(tried, Tried::Passed) && step != Move::Bound {
            self.accept(value.clone());
        }
        Ok(tried)
    }

    fn try_config(&mut self, step: Move, config: Value) -> Flow<Tried> {
        let resource = &self.session.resources[self.resource];
        if resource.last_good == config {
            return Ok(Tried::Needless);
        }
        // A refused replacement leaves no object, and these moves mean nothing without one.
        let needs_object = !matches!(step, Move::Set | Move::Change | Move::Bound);
        if resource.history.is_empty() && needs_object {
            self.session.go_to(self.resource, &resource.last_good.clone())?;
        }
        let doing = format!(".{}: {step}", self.argument.path);
        Ok(match self.session.step(self.resource, &config, &doing)? {
            None => {
                self.trial().passed.push(step);
                Tried::Passed
            }
            Some(message) => {
                self.trial().refused.push(Refusal { tried: step, message: message.clone() });
                Tried::Refused(message)
            }
        })
    }

    fn accept(&mut self, value: Value) {
        let accepted = &mut self.trial().accepted;
        if !accepted.contains(&value) {
            accepted.push(value);
        }
    }
}

impl<'a> Pool<'a> {
    fn new(shape: &'a Shape, samples: Vec<Value>) -> Self {
        Self { shape, waiting: samples.into(), used: Vec::new() }
    }

    fn next(&mut self) -> Option<Value> {
        let value = self.waiting.pop_front()?;
        self.used.push(value.clone());
        Some(value)
    }

    /// Puts what the error suggests in place of the values that are like the refused one.
    fn learn(&mut self, refused: &Value, error: &str) {
        let mut suggested = values::mended(self.shape, refused, error);
        suggested.retain(|value| !self.used.contains(value));
        if !suggested.is_empty() {
            self.waiting = suggested.into();
        }
    }
}
