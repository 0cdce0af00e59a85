//! Reads the contents of `#[tf(...)]` into the struct of words for that place.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, Token};

use super::Role;
use super::vocabulary::{Entry, HINTS, ON_FIELD, ON_TYPE};
use crate::errors::Errors;
use crate::names::closest;

/// Collects the words of one item: each allowed there, and with an argument of the right form.
pub(super) struct WordReader<'a, W: 'static> {
    entries: &'static [Entry<W>],
    role: Role,
    errors: &'a Errors,
    words: W,
    count: usize,
}

impl<'a, W: Default> WordReader<'a, W> {
    pub(super) fn new(entries: &'static [Entry<W>], role: Role, errors: &'a Errors) -> Self {
        Self { entries, role, errors, words: W::default(), count: 0 }
    }

    pub(super) fn read_attributes(mut self, attributes: &[Attribute]) -> W {
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("tf")) {
            match attribute.meta.require_list() {
                Ok(list) => self.read_list(list.tokens.clone()),
                Err(error) => {
                    self.errors.add(error.span(), "write the words in parentheses: `#[tf(...)]`")
                }
            }
        }
        self.words
    }

    pub(super) fn read_tokens(mut self, tokens: TokenStream) -> W {
        self.read_list(tokens);
        self.words
    }

    fn read_list(&mut self, tokens: TokenStream) {
        let errors = self.errors;
        let all = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if let Err(error) = self.read_word(input) {
                    errors.push(error);
                    while !input.is_empty() && !input.peek(Token![,]) {
                        input.parse::<TokenTree>()?;
                    }
                }
                input.parse::<Option<Token![,]>>()?;
            }
            Ok(())
        };
        all.parse2(tokens).unwrap_or_else(|error| errors.push(error));
    }

    fn read_word(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let ident = Ident::parse_any(input)
            .map_err(|e| syn::Error::new(e.span(), "expected a word, such as `computed`"))?;
        let entry = self.look_up(&ident)?;
        let word = (entry.word)(&mut self.words);
        if word.is_given() && !entry.may_repeat {
            // The argument may hold commas, so it is read all the same.
            (entry.word)(&mut W::default()).parse_use(input, ident.span(), 0)?;
            let message = format!("`{}` is given twice: remove one", entry.name);
            return Err(syn::Error::new(ident.span(), message));
        }
        self.count += 1;
        word.parse_use(input, ident.span(), self.count)
    }

    /// A misspelt word is reported, and then taken for the one it resembles, so that code which
    /// relies on it gets no further errors.
    fn look_up(&self, ident: &Ident) -> syn::Result<&'static Entry<W>> {
        let name = ident.to_string();
        let allowed = || self.entries.iter().filter(|entry| entry.roles.contains(&self.role));
        if let Some(entry) = allowed().find(|entry| entry.name == name) {
            return Ok(entry);
        }
        let message = if let Some(entry) = self.entries.iter().find(|entry| entry.name == name) {
            let roles: Vec<_> = entry.roles.iter().map(|role| role.macro_name()).collect();
            format!(
                "`{name}` has no meaning with {}: remove it; it is for {}",
                self.role.macro_name(),
                roles.join(", ")
            )
        } else if ON_TYPE.iter().any(|entry| entry.name == name) {
            format!("`{name}` belongs on the struct: move it there")
        } else if ON_FIELD.iter().any(|entry| entry.name == name) {
            format!("`{name}` belongs on a field: move it there")
        } else if let Some((_, hint)) = HINTS.iter().find(|(word, _)| *word == name) {
            format!("unknown word `{name}`: {hint}")
        } else if let Some(guess) = closest(&name, allowed().map(|entry| entry.name))
            && let Some(entry) = allowed().find(|entry| entry.name == guess)
        {
            let message = format!("unknown word `{name}`: did you mean `{guess}`?");
            self.errors.add(ident.span(), message);
            return Ok(entry);
        } else {
            let words: Vec<_> = allowed().map(|entry| entry.name).collect();
            format!("unknown word `{name}`: use one of {}", words.join(", "))
        };
        Err(syn::Error::new(ident.span(), message))
    }
}
