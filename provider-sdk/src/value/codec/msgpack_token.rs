//! Splits msgpack into tokens that borrow from the input.

use rmp::Marker;

use crate::value::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Nil,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    /// Not yet checked to be UTF-8.
    Str(&'a [u8]),
    Bin(&'a [u8]),
    Ext(i8, &'a [u8]),
    /// Followed by this many values.
    Array(usize),
    /// Followed by this many keys, each with its value.
    Map(usize),
}

impl Token<'_> {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Nil => "null",
            Self::Bool(_) => "a bool",
            Self::Int(_) | Self::Uint(_) | Self::Float(_) => "a number",
            Self::Str(_) => "a string",
            Self::Bin(_) => "binary data",
            Self::Ext(..) => "an unknown value",
            Self::Array(_) => "an array",
            Self::Map(_) => "a map",
        }
    }
}

pub(super) struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    #[inline]
    pub(super) fn next(&mut self) -> Result<Token<'a>> {
        let [marker] = self.fixed()?;
        Ok(match Marker::from_u8(marker) {
            Marker::Null => Token::Nil,
            Marker::False => Token::Bool(false),
            Marker::True => Token::Bool(true),
            Marker::FixPos(value) => Token::Int(value.into()),
            Marker::FixNeg(value) => Token::Int(value.into()),
            Marker::U8 => Token::Int(u8::from_be_bytes(self.fixed()?).into()),
            Marker::U16 => Token::Int(u16::from_be_bytes(self.fixed()?).into()),
            Marker::U32 => Token::Int(u32::from_be_bytes(self.fixed()?).into()),
            Marker::U64 => Token::Uint(u64::from_be_bytes(self.fixed()?)),
            Marker::I8 => Token::Int(i8::from_be_bytes(self.fixed()?).into()),
            Marker::I16 => Token::Int(i16::from_be_bytes(self.fixed()?).into()),
            Marker::I32 => Token::Int(i32::from_be_bytes(self.fixed()?).into()),
            Marker::I64 => Token::Int(i64::from_be_bytes(self.fixed()?)),
            Marker::F32 => Token::Float(f32::from_be_bytes(self.fixed()?).into()),
            Marker::F64 => Token::Float(f64::from_be_bytes(self.fixed()?)),
            Marker::FixStr(length) => Token::Str(self.take(length.into())?),
            Marker::Str8 => Token::Str(self.sized(1)?),
            Marker::Str16 => Token::Str(self.sized(2)?),
            Marker::Str32 => Token::Str(self.sized(4)?),
            Marker::Bin8 => Token::Bin(self.sized(1)?),
            Marker::Bin16 => Token::Bin(self.sized(2)?),
            Marker::Bin32 => Token::Bin(self.sized(4)?),
            Marker::FixArray(length) => Token::Array(length.into()),
            Marker::Array16 => Token::Array(self.length(2)?),
            Marker::Array32 => Token::Array(self.length(4)?),
            Marker::FixMap(length) => Token::Map(length.into()),
            Marker::Map16 => Token::Map(self.length(2)?),
            Marker::Map32 => Token::Map(self.length(4)?),
            Marker::FixExt1 => self.extension(1)?,
            Marker::FixExt2 => self.extension(2)?,
            Marker::FixExt4 => self.extension(4)?,
            Marker::FixExt8 => self.extension(8)?,
            Marker::FixExt16 => self.extension(16)?,
            Marker::Ext8 => self.length(1).and_then(|length| self.extension(length))?,
            Marker::Ext16 => self.length(2).and_then(|length| self.extension(length))?,
            Marker::Ext32 => self.length(4).and_then(|length| self.extension(length))?,
            Marker::Reserved => return Err(invalid("it holds a reserved marker")),
        })
    }

    /// Steps over whatever belongs to `token`.
    pub(super) fn skip_contents(&mut self, mut token: Token<'a>) -> Result<()> {
        let mut pending = 0;
        loop {
            match token {
                Token::Array(length) => pending += length,
                Token::Map(length) => pending += 2 * length,
                _ => {}
            }
            if pending == 0 {
                return Ok(());
            }
            pending -= 1;
            token = self.next()?;
        }
    }

    fn extension(&mut self, length: usize) -> Result<Token<'a>> {
        Ok(Token::Ext(i8::from_be_bytes(self.fixed()?), self.take(length)?))
    }

    fn sized(&mut self, width: usize) -> Result<&'a [u8]> {
        self.length(width).and_then(|length| self.take(length))
    }

    /// Whatever a length counts takes a byte at least, so it cannot exceed the rest of the input.
    fn length(&mut self, width: usize) -> Result<usize> {
        let bytes = self.take(width)?.iter();
        let length = bytes.fold(0, |length, byte| length << 8 | usize::from(*byte));
        if length > self.0.len() { Err(cut_short()) } else { Ok(length) }
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(cut_short)
    }

    fn fixed<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(cut_short)?;
        self.0 = rest;
        Ok(*bytes)
    }
}

fn cut_short() -> Error {
    invalid("it is cut short")
}

#[cold]
pub(super) fn invalid(reason: &str) -> Error {
    Error::new(format_args!("invalid msgpack: {reason}"))
}
