//! What the CLIs print as JSON, as types.
//!
//! Unknown fields are ignored and numbers lose no digit. Sensitive values print masked.

mod change;
mod diagnostic;
mod event;
mod observed;
mod plan;
mod schema;
mod state;

pub use change::{Action, ActionReason, Change, Importing, ResourceChange};
pub use diagnostic::{Diagnostic, Position, Severity, Snippet, SourceRange, Validation};
pub(crate) use diagnostic::{find_diagnostic, parse_text_diagnostics};
pub(crate) use event::Event;
pub use event::Found;
pub use observed::{Difference, Observed};
pub use plan::{ActionInvocation, DeferredChange, Plan, RelevantAttribute};
pub use schema::{
    AttributeSchema, BlockSchema, FunctionSchema, IdentityAttribute, IdentitySchema, NestedBlock,
    NestedType, Nesting, Parameter, ProviderSchema, Schema, Schemas,
};
pub use state::{Mode, ResourceState, State};

/// Splits `files_file.a.content` into the item that has the address and the path below it.
fn split_reference<'a, 'r, T>(
    items: impl Iterator<Item = &'a T>,
    address: impl Fn(&T) -> &str,
    reference: &'r str,
) -> Option<(&'a T, &'r str)> {
    let below = |item: &'a T| {
        let rest = reference.strip_prefix(address(item))?;
        let whole = rest.is_empty() || rest.starts_with('[');
        Some((item, if whole { rest } else { rest.strip_prefix('.')? }))
    };
    items.filter_map(below).min_by_key(|(_, rest)| rest.len())
}

#[track_caller]
fn missing<'a>(holder: &str, wanted: &str, present: impl Iterator<Item = &'a String>) -> ! {
    let present: Vec<&str> = present.map(String::as_str).collect();
    let present = if present.is_empty() { "none".to_owned() } else { present.join(", ") };
    panic!("{holder} `{wanted}`; it has {present}")
}
