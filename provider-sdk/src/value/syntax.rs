//! The parts of Terraform's language that paths are written in: names, quoted text and indexes.

use std::fmt::{self, Write};

use super::step::parse_index;
use super::{Error, Result, Step};

impl Step {
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, first: bool) -> fmt::Result {
        match self {
            Self::Attribute(name) if is_name(name) => {
                write!(f, "{}{name}", if first { "" } else { "." })
            }
            Self::Attribute(_) | Self::Key(_) => write!(f, "[{}]", Quoted(&self.as_key())),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Element(_) => f.write_str("[*]"),
        }
    }
}

/// Whether `text` can stand without quotes.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Prints as a string literal in which nothing is a template.
pub(super) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for (at, c) in self.0.char_indices() {
            let before = &self.0[..at];
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default())?,
                // `${` is written `$${`. But Terraform misreads the `$$${` that this would make of
                // `$${`, so there the brace is escaped instead.
                '{' if before.ends_with("$$") || before.ends_with("%%") => {
                    f.write_str("\\u007b")?
                }
                '{' if before.ends_with('$') => f.write_str("${")?,
                '{' if before.ends_with('%') => f.write_str("%{")?,
                _ if c.is_control() => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}

/// Reads the steps of a path from byte `start` on, with `None` for `[*]`.
pub(super) fn parse_steps(text: &str, start: usize) -> Result<Vec<Option<Step>>> {
    let mut parser = Parser { rest: &text[start..] };
    let mut steps = Vec::new();
    while !parser.rest.is_empty() {
        steps.push(parser.step(steps.is_empty()).map_err(|error| {
            let column = text[..text.len() - parser.rest.len()].chars().count() + 1;
            Error::new(format_args!("invalid path at character {column}: {error}"))
        })?);
    }
    Ok(steps)
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn step(&mut self, first: bool) -> Result<Option<Step>> {
        if self.eat("[") {
            self.take_while(char::is_whitespace);
            let step = self.subscript()?;
            self.take_while(char::is_whitespace);
            return if self.eat("]") { Ok(step) } else { Err(Error::new("expected `]`")) };
        }
        if !first && !self.eat(".") {
            return Err(Error::new("expected `.` or `[`"));
        }
        match self.take_while(is_name_char) {
            name if is_name(name) => Ok(Some(Step::Attribute(name.to_owned().into()))),
            _ => Err(Error::new(r#"expected a name; write an index as [0] and a key as ["a b"]"#)),
        }
    }

    fn subscript(&mut self) -> Result<Option<Step>> {
        if self.eat("*") {
            Ok(None)
        } else if self.eat("\"") {
            Ok(Some(Step::Key(self.quoted()?)))
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            let number = self.take_while(|c| c != ']' && !c.is_whitespace());
            Ok(Some(Step::Index(parse_index(number)?)))
        } else {
            Err(Error::new("expected an index, or a key in double quotes"))
        }
    }

    fn quoted(&mut self) -> Result<String> {
        let mut text = String::new();
        loop {
            match self.next().ok_or("expected a closing `\"`")? {
                '"' => return Ok(text),
                '\\' => text.push(self.escape().ok_or(
                    r#"expected one of the escapes \n, \r, \t, \", \\, \uNNNN and \UNNNNNNNN"#,
                )?),
                '$' if self.eat("${") => text.push_str("${"),
                '%' if self.eat("%{") => text.push_str("%{"),
                c => text.push(c),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let digits = match self.next()? {
            'n' => return Some('\n'),
            'r' => return Some('\r'),
            't' => return Some('\t'),
            c @ ('"' | '\\') => return Some(c),
            'u' => 4,
            'U' => 8,
            _ => return None,
        };
        let code = (0..digits).try_fold(0, |code, _| Some(code << 4 | self.next()?.to_digit(16)?));
        char::from_u32(code?)
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }
}
