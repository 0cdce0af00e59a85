//! What may follow a word.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, LitInt, LitStr, Token, Type};

pub(crate) trait Argument: Sized {
    /// Reads what follows the word's name.
    fn parse(input: ParseStream<'_>) -> syn::Result<Self>;

    /// What might follow `word`, for an error to show.
    fn example(word: &str) -> &'static str;
}

pub(crate) type Flag = ();
pub(crate) type Text = LitStr;
pub(crate) type FlagOrText = Option<LitStr>;
pub(crate) type Count = u32;
pub(crate) type Expression = Expr;
pub(crate) type Names = Vec<Ident>;
pub(crate) type Validators = Vec<Expr>;
pub(crate) type Derives = Vec<syn::Path>;
pub(crate) type Attributes = Vec<syn::Meta>;
pub(crate) type Timeouts = Vec<(Ident, FlagOrText)>;

impl Argument for Flag {
    fn parse(_: ParseStream<'_>) -> syn::Result<Self> {
        Ok(())
    }

    fn example(_: &str) -> &'static str {
        ""
    }
}

impl Argument for Text {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        after_equals(input)
    }

    fn example(_: &str) -> &'static str {
        " = \"...\""
    }
}

impl Argument for FlagOrText {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        input.peek(Token![=]).then(|| after_equals(input)).transpose()
    }

    fn example(word: &str) -> &'static str {
        Text::example(word)
    }
}

impl Argument for Count {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        after_equals::<LitInt>(input)?.base10_parse()
    }

    fn example(_: &str) -> &'static str {
        " = 1"
    }
}

impl Argument for Expression {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        after_equals(input)
    }

    fn example(word: &str) -> &'static str {
        if word == "default" { " = value" } else { " = function" }
    }
}

impl Argument for Type {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        after_equals(input)
    }

    fn example(_: &str) -> &'static str {
        " = Type"
    }
}

impl Argument for Names {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        in_parentheses(input, Ident::parse_any)
    }

    fn example(word: &str) -> &'static str {
        if matches!(word, "fields" | "except") { "(word, ...)" } else { "(field, ...)" }
    }
}

impl Argument for Validators {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        in_parentheses(input, <Expr as Parse>::parse)
    }

    fn example(_: &str) -> &'static str {
        "(validator, ...)"
    }
}

impl Argument for Derives {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        in_parentheses(input, syn::Path::parse_mod_style)
    }

    fn example(_: &str) -> &'static str {
        "(Trait, ...)"
    }
}

impl Argument for Attributes {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        in_parentheses(input, <syn::Meta as Parse>::parse)
    }

    fn example(_: &str) -> &'static str {
        "(serde(...), ...)"
    }
}

impl Argument for Timeouts {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        in_parentheses(input, |input| Ok((input.parse()?, <FlagOrText as Argument>::parse(input)?)))
    }

    fn example(_: &str) -> &'static str {
        "(create = \"20m\", ...)"
    }
}

fn after_equals<T: Parse>(input: ParseStream<'_>) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

/// One item or more, with commas between them.
fn in_parentheses<T>(
    input: ParseStream<'_>,
    item: fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let content;
    syn::parenthesized!(content in input);
    let items = Punctuated::<T, Token![,]>::parse_terminated_with(&content, item)?;
    if items.is_empty() { Err(content.error("empty")) } else { Ok(items.into_iter().collect()) }
}
