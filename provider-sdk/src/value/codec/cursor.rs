//! Walks JSON text that serde_json has found valid.
//!
//! A serde visitor gets a number only after it has been rounded, and nested `RawValue`s scan
//! their text once for each level. The cursor keeps every digit in a single pass.

use std::borrow::Cow;

use serde_json::value::RawValue;

use crate::value::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
    /// The end of an array, an object or the text.
    End,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool => "a bool",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Array => "an array",
            Self::Object => "an object",
            Self::End => "nothing",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> From<&'a RawValue> for Cursor<'a> {
    fn from(json: &'a RawValue) -> Self {
        Self { rest: json.get() }
    }
}

impl<'a> Cursor<'a> {
    pub(super) fn new(json: &'a [u8]) -> Result<Self> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        // A syntax error gives a position, and quotes nothing.
        serde_json::from_slice::<&RawValue>(json).map(Self::from).map_err(invalid)
    }

    /// The number of bytes that lie ahead.
    pub(super) fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Moves to the next token. The text is valid, so commas and colons say nothing.
    pub(super) fn peek(&mut self) -> Kind {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b',' | b':'));
        match self.rest.as_bytes().first() {
            Some(b'n') => Kind::Null,
            Some(b't' | b'f') => Kind::Bool,
            Some(b'"') => Kind::String,
            Some(b'[') => Kind::Array,
            Some(b'{') => Kind::Object,
            Some(b']' | b'}') | None => Kind::End,
            Some(_) => Kind::Number,
        }
    }

    /// Steps over the bracket that `peek` found.
    pub(super) fn bracket(&mut self) {
        self.rest = self.rest.get(1..).unwrap_or_default();
    }

    /// Whether the current array or object goes on. If not, leaves it.
    pub(super) fn more(&mut self) -> bool {
        let more = self.peek() != Kind::End;
        if !more {
            self.bracket();
        }
        more
    }

    /// The text of the null, bool or number that `peek` found.
    pub(super) fn literal(&mut self) -> &'a str {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'))
    }

    /// The string that `peek` found.
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        match self.quoted() {
            (quoted, true) => serde_json::from_str(quoted)
                .map(Cow::Owned)
                .map_err(|_| Error::new("a string holds half of a UTF-16 surrogate pair")),
            (quoted, false) => Ok(Cow::Borrowed(&quoted[1..quoted.len() - 1])),
        }
    }

    /// Steps over the next value.
    pub(super) fn skip(&mut self) {
        let mut depth = 0usize;
        loop {
            match self.peek() {
                Kind::Array | Kind::Object => {
                    self.bracket();
                    depth += 1;
                }
                Kind::End => {
                    self.bracket();
                    depth = depth.saturating_sub(1);
                }
                Kind::String => _ = self.quoted(),
                Kind::Null | Kind::Bool | Kind::Number => _ = self.literal(),
            }
            if depth == 0 {
                return;
            }
            self.take_while(|byte| !matches!(byte, b'"' | b'[' | b']' | b'{' | b'}'));
        }
    }

    /// A string with its quotes, and whether it has escapes.
    fn quoted(&mut self) -> (&'a str, bool) {
        let bytes = self.rest.as_bytes();
        let mut end = 1;
        let mut escapes = false;
        while bytes[end] != b'"' {
            if bytes[end] == b'\\' {
                escapes = true;
                end += 1;
            }
            end += 1;
        }
        (self.take(end + 1), escapes)
    }

    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(|byte| !keep(byte)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

fn invalid(error: serde_json::Error) -> Error {
    Error::new(format_args!("invalid JSON: {error}"))
}
