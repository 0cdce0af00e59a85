//! A `tracing` subscriber whose events inherit the fields of the spans around them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, iter};

use serde_json::Value;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{self, Attributes, Id};
use tracing::{Event, Metadata, Subscriber};
use tracing_core::span::Current;

use super::filter::{self, Filter};
use super::record::Record;

/// Shared by all loggers, so that none mistakes another's span in [`ENTERED`] for its own.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

thread_local! {
    /// The spans that this thread is inside, outermost first.
    static ENTERED: RefCell<Vec<Id>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Logger {
    filter: Filter,
    sink: Box<dyn Fn(Record<'_>) + Send + Sync>,
    /// Each open span, with the number of its handles.
    spans: Mutex<HashMap<Id, (Arc<Span>, usize)>>,
}

struct Span {
    id: Id,
    metadata: &'static Metadata<'static>,
    parent: Option<Arc<Span>>,
    fields: Mutex<Fields>,
}

impl Logger {
    pub(super) fn new(filter: Filter, sink: impl Fn(Record<'_>) + Send + Sync + 'static) -> Self {
        Self { filter, sink: Box::new(sink), spans: Mutex::default() }
    }

    fn span(&self, id: &Id) -> Option<Arc<Span>> {
        lock(&self.spans).get(id).map(|(span, _)| span.clone())
    }

    fn innermost(&self) -> Option<Arc<Span>> {
        ENTERED.try_with(|ids| ids.borrow().iter().rev().find_map(|id| self.span(id))).ok()?
    }

    fn parent(&self, is_contextual: bool, explicit: Option<&Id>) -> Option<Arc<Span>> {
        if is_contextual { self.innermost() } else { self.span(explicit?) }
    }
}

impl Subscriber for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // The provider's records name their call even where the SDK's own records are off.
        (metadata.is_span() && filter::is_sdk(metadata.target()))
            || *metadata.level() <= self.filter.module(metadata.target()).1
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.filter.most_verbose())
    }

    fn new_span(&self, attributes: &Attributes<'_>) -> Id {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        let id = Id::from_u64(NEXT_ID.fetch_add(1, Ordering::Relaxed));
        let span = Span {
            id: id.clone(),
            metadata: attributes.metadata(),
            parent: self.parent(attributes.is_contextual(), attributes.parent()),
            fields: Mutex::new(fields),
        };
        lock(&self.spans).insert(id.clone(), (Arc::new(span), 1));
        id
    }

    fn record(&self, id: &Id, values: &span::Record<'_>) {
        // Formatting runs the author's code, which may log, so no lock is held meanwhile.
        let mut added = Fields::default();
        values.record(&mut added);
        if let Some(span) = self.span(id) {
            let mut fields = lock(&span.fields);
            added.0.into_iter().for_each(|(name, value)| fields.set(name, value));
        }
    }

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, event: &Event<'_>) {
        let parent = self.parent(event.is_contextual(), event.parent());
        let spans: Vec<_> =
            iter::successors(parent.as_deref(), |span| span.parent.as_deref()).collect();
        let inherited = spans.iter().rev().flat_map(|span| lock(&span.fields).0.clone());
        let mut fields = Fields(inherited.collect());
        event.record(&mut fields);

        let metadata = event.metadata();
        let (module, _) = self.filter.module(metadata.target());
        let caller = metadata.file().zip(metadata.line());
        (self.sink)(Record::new(*metadata.level(), module, caller, fields.0));
    }

    fn enter(&self, id: &Id) {
        let _ = ENTERED.try_with(|ids| ids.borrow_mut().push(id.clone()));
    }

    fn exit(&self, id: &Id) {
        let _ = ENTERED.try_with(|ids| {
            let mut ids = ids.borrow_mut();
            ids.iter().rposition(|entered| entered == id).map(|at| ids.remove(at))
        });
    }

    fn current_span(&self) -> Current {
        self.innermost()
            .map_or_else(Current::none, |span| Current::new(span.id.clone(), span.metadata))
    }

    fn clone_span(&self, id: &Id) -> Id {
        if let Some((_, handles)) = lock(&self.spans).get_mut(id) {
            *handles += 1;
        }
        id.clone()
    }

    fn try_close(&self, id: Id) -> bool {
        let mut spans = lock(&self.spans);
        let Some((_, handles)) = spans.get_mut(&id) else { return false };
        *handles -= 1;
        *handles == 0 && spans.remove(&id).is_some()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Fields(Vec<(&'static str, Value)>);

impl Fields {
    fn set(&mut self, name: &'static str, value: impl Into<Value>) {
        self.0.retain(|(other, _)| *other != name);
        self.0.push((name, value.into()));
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.set(field.name(), format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.set(field.name(), value);
    }

    fn record_bytes(&mut self, field: &Field, value: &[u8]) {
        // As hex, which is the default, a secret would escape masking.
        self.set(field.name(), String::from_utf8_lossy(value));
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.set(field.name(), value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.set(field.name(), value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.set(field.name(), value);
    }

    fn record_error(&mut self, field: &Field, error: &(dyn Error + 'static)) {
        let causes = iter::successors(Some(error), |&error| error.source());
        self.set(field.name(), causes.map(ToString::to_string).collect::<Vec<_>>().join(": "));
    }
}

#[cfg(test)]
impl Logger {
    pub(super) fn open_spans(&self) -> usize {
        lock(&self.spans).len()
    }
}
