//! One `#[tf]` word, as an item gives it.

use proc_macro2::Span;
use syn::Token;
use syn::parse::ParseStream;
use syn::parse::discouraged::Speculative;

use super::arguments::{Argument, Flag};

/// A word whose argument is a `T`, with each use of it on one item. Most have none or one.
#[derive(Clone)]
pub(crate) struct Word<T> {
    pub(crate) name: &'static str,
    pub(crate) uses: Vec<Use<T>>,
}

#[derive(Clone)]
pub(crate) struct Use<T> {
    pub(crate) span: Span,
    /// How many of the item's words come before it.
    position: usize,
    pub(crate) value: T,
}

impl<T> Word<T> {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, uses: Vec::new() }
    }

    pub(crate) fn is_given(&self) -> bool {
        !self.uses.is_empty()
    }

    pub(crate) fn value(&self) -> Option<&T> {
        self.values().next()
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> {
        self.uses.iter().map(|given| &given.value)
    }
}

impl Word<Flag> {
    /// Acts as if the word were written at `span`.
    pub(crate) fn give(&mut self, span: Span) {
        self.uses = vec![Use { span, position: 0, value: () }];
    }
}

/// The uses of several words in the order written, each with the label of its word.
pub(crate) fn in_written_order<'a, T, Label: Copy>(
    words: impl IntoIterator<Item = (&'a Word<T>, Label)>,
) -> Vec<(&'a Use<T>, Label)> {
    let mut uses = Vec::new();
    for (word, label) in words {
        uses.extend(word.uses.iter().map(|given| (given, label)));
    }
    uses.sort_by_key(|(given, _)| given.position);
    uses
}

/// A [`Word`], whatever its argument.
pub(crate) trait AnyWord {
    fn name(&self) -> &'static str;

    /// Where it is first given, if it is.
    fn span(&self) -> Option<Span>;

    /// Reads the argument of one more use, whose name stands at `span`.
    fn parse_use(&mut self, input: ParseStream<'_>, span: Span, position: usize)
    -> syn::Result<()>;

    fn is_given(&self) -> bool {
        self.span().is_some()
    }

    fn is_among(&self, words: &[&dyn AnyWord]) -> bool {
        words.iter().any(|word| word.name() == self.name())
    }
}

impl<T: Argument> AnyWord for Word<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn span(&self) -> Option<Span> {
        self.uses.first().map(|given| given.span)
    }

    fn parse_use(
        &mut self,
        input: ParseStream<'_>,
        span: Span,
        position: usize,
    ) -> syn::Result<()> {
        // A fork keeps syn from adding an error of its own for what a failed parse left over.
        let fork = input.fork();
        let value = T::parse(&fork).ok().filter(|_| fork.is_empty() || fork.peek(Token![,]));
        let value = value.ok_or_else(|| {
            syn::Error::new(span, format!("write `{}{}`", self.name, T::example(self.name)))
        })?;
        input.advance_to(&fork);
        self.uses.push(Use { span, position, value });
        Ok(())
    }
}
