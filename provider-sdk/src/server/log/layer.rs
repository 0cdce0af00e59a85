//! Makes a record of each event, with the fields of the spans around it.

use std::error::Error;
use std::{fmt, iter};

use serde_json::Value;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::span::{self, Attributes, Id};
use tracing::{Event, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, SubscriberExt};
use tracing_subscriber::{Layer, Registry};

use super::filter::{self, Filter};
use super::record::Record;

/// A subscriber that gives `sink` the records that `filter` lets through.
pub(super) fn subscriber(
    filter: Filter,
    sink: impl Fn(Record<'_>) + Send + Sync + 'static,
) -> impl Subscriber + Send + Sync {
    Registry::default().with(RecordLayer { filter, sink: Box::new(sink) })
}

struct RecordLayer {
    filter: Filter,
    sink: Box<dyn Fn(Record<'_>) + Send + Sync>,
}

impl Layer<Registry> for RecordLayer {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, Registry>) -> bool {
        // The provider's records name their call even where the SDK's own records are off.
        (metadata.is_span() && filter::is_sdk(metadata.target()))
            || *metadata.level() <= self.filter.module(metadata.target()).1
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.filter.most_verbose())
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, Registry>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(fields);
        }
    }

    fn on_record(&self, id: &Id, values: &span::Record<'_>, context: Context<'_, Registry>) {
        // Formatting runs the author's code, which may log, so no lock is held meanwhile.
        let mut added = Fields::default();
        values.record(&mut added);
        if let Some(span) = context.span(id)
            && let Some(fields) = span.extensions_mut().get_mut::<Fields>()
        {
            added.0.into_iter().for_each(|(name, value)| fields.set(name, value));
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, Registry>) {
        let mut fields = Fields::default();
        for span in context.event_scope(event).into_iter().flat_map(|spans| spans.from_root()) {
            if let Some(inherited) = span.extensions().get::<Fields>() {
                fields.0.extend_from_slice(&inherited.0);
            }
        }
        event.record(&mut fields);

        let metadata = event.metadata();
        let (module, _) = self.filter.module(metadata.target());
        let caller = metadata.file().zip(metadata.line());
        (self.sink)(Record::new(*metadata.level(), module, caller, fields.0));
    }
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
