//! Collects errors, so that one build reports them all.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::{Span, TokenStream};

use crate::parse::AnyWord;

#[derive(Default)]
pub(crate) struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub(crate) fn add(&self, span: Span, message: impl Display) {
        self.push(syn::Error::new(span, message));
    }

    /// Blames `word`, if it is given.
    pub(crate) fn add_at(&self, word: &dyn AnyWord, message: impl Display) {
        if let Some(span) = word.span() {
            self.add(span, message);
        }
    }

    pub(crate) fn push(&self, error: syn::Error) {
        self.0.borrow_mut().push(error);
    }

    pub(crate) fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// The errors, followed by `output`.
    pub(crate) fn with(self, output: Option<TokenStream>) -> TokenStream {
        self.0.into_inner().into_iter().map(syn::Error::into_compile_error).chain(output).collect()
    }
}
