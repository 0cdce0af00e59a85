//! The contents of `#[tf(...)]`.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, LitInt, LitStr, Token, Type};

use super::Role;
use super::vocabulary::{Entry, Form, HINTS, Place, VOCABULARY};
use crate::errors::Errors;
use crate::names::closest;

#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) name: &'static str,
    pub(crate) span: Span,
    pub(crate) argument: Argument,
}

#[derive(Clone)]
pub(crate) enum Argument {
    None,
    Text(LitStr),
    Count(u32),
    Expression(Box<Expr>),
    Type(Box<Type>),
    Names(Vec<Ident>),
    Validators(Vec<Expr>),
    Timeouts(Vec<(Ident, Option<LitStr>)>),
}

/// The words on one item, each allowed there and with an argument of the right form.
#[derive(Clone, Default)]
pub(crate) struct Words(Vec<Word>);

impl Words {
    pub(super) fn from_attributes(
        attributes: &[Attribute],
        place: Place,
        role: Role,
        errors: &Errors,
    ) -> Self {
        let mut words = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("tf")) {
            match attribute.meta.require_list() {
                Ok(list) => words.parse(list.tokens.clone(), place, role, errors),
                Err(error) => {
                    errors.add(error.span(), "write the words in parentheses: `#[tf(...)]`")
                }
            }
        }
        words
    }

    pub(super) fn parse(&mut self, tokens: TokenStream, place: Place, role: Role, errors: &Errors) {
        let all = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if let Err(error) = self.parse_word(input, place, role, errors) {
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

    fn parse_word(
        &mut self,
        input: ParseStream<'_>,
        place: Place,
        role: Role,
        errors: &Errors,
    ) -> syn::Result<()> {
        let ident = Ident::parse_any(input)
            .map_err(|e| syn::Error::new(e.span(), "expected a word, such as `computed`"))?;
        let (entry, span) = (look_up(&ident, place, role, errors)?, ident.span());
        // A fork keeps syn from adding an error of its own for what a failed parse left over.
        let fork = input.fork();
        let argument = parse_argument(&fork, entry.form)
            .ok()
            .filter(|_| fork.is_empty() || fork.peek(Token![,]));
        let argument = argument.ok_or_else(|| {
            syn::Error::new(span, format!("write {}", entry.form.example(entry.word)))
        })?;
        syn::parse::discouraged::Speculative::advance_to(input, &fork);
        if self.has(entry.word) && !entry.may_repeat() {
            return Err(syn::Error::new(
                span,
                format!("`{}` is given twice: remove one", entry.word),
            ));
        }
        self.0.push(Word { name: entry.word, span, argument });
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Word> {
        self.0.iter()
    }

    pub(crate) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Word> {
        self.iter().filter(move |word| word.name == name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Word> {
        self.iter().find(|word| word.name == name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(crate) fn text(&self, name: &str) -> Option<&LitStr> {
        self.get(name)?.text()
    }

    pub(crate) fn count(&self, name: &str) -> Option<u32> {
        if let Argument::Count(count) = self.get(name)?.argument { Some(count) } else { None }
    }

    pub(crate) fn ty(&self, name: &str) -> Option<&Type> {
        if let Argument::Type(ty) = &self.get(name)?.argument { Some(ty) } else { None }
    }

    pub(crate) fn timeouts(&self) -> &[(Ident, Option<LitStr>)] {
        match self.get("timeouts") {
            Some(Word { argument: Argument::Timeouts(operations), .. }) => operations,
            _ => &[],
        }
    }

    pub(crate) fn only(&self, name: &str) -> Self {
        Self(self.all(name).cloned().collect())
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.retain(|word| word.name != name);
    }
}

impl Word {
    pub(crate) fn text(&self) -> Option<&LitStr> {
        if let Argument::Text(text) = &self.argument { Some(text) } else { None }
    }

    pub(crate) fn expression(&self) -> Option<&Expr> {
        if let Argument::Expression(expression) = &self.argument { Some(expression) } else { None }
    }

    pub(crate) fn names(&self) -> &[Ident] {
        if let Argument::Names(names) = &self.argument { names } else { &[] }
    }

    pub(crate) fn validators(&self) -> &[Expr] {
        if let Argument::Validators(validators) = &self.argument { validators } else { &[] }
    }
}

/// A misspelt word is reported, and then taken for the one it resembles, so that code which relies
/// on it gets no further errors.
fn look_up(
    ident: &Ident,
    place: Place,
    role: Role,
    errors: &Errors,
) -> syn::Result<&'static Entry> {
    let name = ident.to_string();
    let here =
        || VOCABULARY.iter().filter(|entry| entry.place == place && entry.roles.contains(&role));
    if let Some(entry) = here().find(|entry| entry.word == name) {
        return Ok(entry);
    }
    let known = || VOCABULARY.iter().filter(|entry| entry.word == name);
    let message = if let Some(entry) = known().find(|entry| entry.place == place) {
        let roles: Vec<_> = entry.roles.iter().map(|role| role.macro_name()).collect();
        format!(
            "`{name}` has no meaning with {}: remove it; it is for {}",
            role.macro_name(),
            roles.join(", ")
        )
    } else if let Some(entry) = known().next() {
        let home = if entry.place == Place::Type { "the struct" } else { "a field" };
        format!("`{name}` belongs on {home}: move it there")
    } else if let Some((_, hint)) = HINTS.iter().find(|(word, _)| *word == name) {
        format!("unknown word `{name}`: {hint}")
    } else if let Some(guess) = closest(&name, here().map(|entry| entry.word))
        && let Some(entry) = here().find(|entry| entry.word == guess)
    {
        errors.add(ident.span(), format!("unknown word `{name}`: did you mean `{guess}`?"));
        return Ok(entry);
    } else {
        let words: Vec<_> = here().map(|entry| entry.word).collect();
        format!("unknown word `{name}`: use one of {}", words.join(", "))
    };
    Err(syn::Error::new(ident.span(), message))
}

fn parse_argument(input: ParseStream<'_>, form: Form) -> syn::Result<Argument> {
    fn value<T: Parse>(input: ParseStream<'_>) -> syn::Result<T> {
        input.parse::<Token![=]>()?;
        input.parse()
    }
    fn list<T>(
        input: ParseStream<'_>,
        item: fn(ParseStream<'_>) -> syn::Result<T>,
    ) -> syn::Result<Vec<T>> {
        let content;
        syn::parenthesized!(content in input);
        let items = Punctuated::<T, Token![,]>::parse_terminated_with(&content, item)?;
        if items.is_empty() { Err(content.error("empty")) } else { Ok(items.into_iter().collect()) }
    }
    Ok(match form {
        Form::Flag => Argument::None,
        Form::FlagOrText if !input.peek(Token![=]) => Argument::None,
        Form::Text | Form::FlagOrText => Argument::Text(value(input)?),
        Form::Count => Argument::Count(value::<LitInt>(input)?.base10_parse()?),
        Form::Expression => Argument::Expression(value(input)?),
        Form::Type => Argument::Type(value(input)?),
        Form::Names => Argument::Names(list(input, Ident::parse_any)?),
        Form::Validators => Argument::Validators(list(input, Expr::parse)?),
        Form::Timeouts => Argument::Timeouts(list(input, |input| {
            Ok((input.parse()?, input.peek(Token![=]).then(|| value(input)).transpose()?))
        })?),
    })
}
