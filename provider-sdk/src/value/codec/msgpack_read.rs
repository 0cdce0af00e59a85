//! Reads Terraform's msgpack.

use super::budget::{Budget, deeper};
use super::cursor::Cursor;
use super::msgpack_token::{Token, Tokens, invalid};
use super::refinement;
use super::type_json::read_type;
use crate::value::map::Key;
use crate::value::{
    Dynamic, Error, Map, Number, ObjectType, Refinements, Result, Step, Type, Unknown, Value,
};

/// The most elements that get room before they have been seen.
const MOST_RESERVED: usize = 1024;

impl Value {
    /// Reads a value of type `ty` from Terraform's msgpack. Missing attributes become null.
    ///
    /// # Errors
    /// If the bytes are invalid, do not fit `ty`, or are past the [limits](crate::value::limits).
    pub fn from_msgpack(bytes: &[u8], ty: &Type) -> Result<Self> {
        Self::from_msgpack_within(bytes, ty, &mut Budget::default())
    }

    pub(crate) fn from_msgpack_within(
        bytes: &[u8],
        ty: &Type,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut reader =
            Reader { tokens: Tokens(bytes), budget: budget.rest(), skips_others: false };
        let value = reader.value(ty, 0)?;
        *budget = reader.budget;
        if reader.tokens.0.is_empty() { Ok(value) } else { Err(invalid("bytes follow the value")) }
    }

    /// Reads the attributes that `ty` has, at any depth, and skips the others.
    pub(crate) fn from_msgpack_subset(bytes: &[u8], ty: &Type) -> Result<Self> {
        Reader { tokens: Tokens(bytes), budget: Budget::default(), skips_others: true }.value(ty, 0)
    }
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    budget: Budget,
    /// Whether an attribute that the type lacks is skipped, instead of refused.
    skips_others: bool,
}

impl<'a> Reader<'a> {
    fn value(&mut self, ty: &Type, depth: usize) -> Result<Value> {
        let token = self.tokens.next()?;
        self.value_from(token, ty, depth)
    }

    /// The value that starts with `token`.
    fn value_from(&mut self, token: Token<'a>, ty: &Type, depth: usize) -> Result<Value> {
        match (token, ty) {
            (Token::Nil, _) => Ok(Value::Null),
            (Token::Ext(code, payload), _) => self.unknown(code, payload).map(Value::Unknown),
            (Token::Bool(value), Type::Bool) => Ok(Value::Bool(value)),
            (Token::Str(text), Type::String) => self.budget.string(utf8(text)?).map(Value::String),
            (token, Type::Number) => self.budget.number(number(token)?),
            (Token::Array(length), Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                self.items(ty, length, deeper(depth)?)
            }
            (Token::Map(length), Type::Map(element)) => self.map(element, length, deeper(depth)?),
            (Token::Map(length), Type::Object(object)) => {
                self.object(object, length, deeper(depth)?)
            }
            (Token::Array(2), Type::Dynamic) => self.dynamic(deeper(depth)?),
            (token, _) => Err(ty.mismatch(token.name())),
        }
    }

    fn items(&mut self, ty: &Type, length: usize, depth: usize) -> Result<Value> {
        ty.check_length(length)?;
        self.budget.values(length)?;
        let mut items = Vec::with_capacity(length.min(MOST_RESERVED));
        for (index, item) in ty.items().take(length).enumerate() {
            items.push(self.value(item, depth).map_err(|error| error.at(ty.item_step(index)))?);
        }
        items.shrink_to_fit();
        Ok(ty.sequence(items))
    }

    fn map(&mut self, element: &Type, length: usize, depth: usize) -> Result<Value> {
        self.budget.values(length)?;
        let mut entries = Vec::with_capacity(length.min(MOST_RESERVED));
        for _ in 0..length {
            let key = utf8(self.key()?)?;
            let at_key = |error: Error| error.at(Step::quoted_key(key));
            self.budget.allocation(key.len())?;
            // Most large maps hold strings, which are quicker built in place than returned.
            match (self.tokens.next().map_err(at_key)?, element) {
                (Token::Str(text), Type::String) => {
                    let text = utf8(text).map_err(at_key)?;
                    self.budget.allocation(text.len()).map_err(at_key)?;
                    entries.push((Key::new(key), Value::String(text.into())));
                }
                (token, _) => {
                    let value = self.value_from(token, element, depth).map_err(at_key)?;
                    entries.push((Key::new(key), value));
                }
            }
        }
        Ok(Value::Map(Map::from_entries(entries)))
    }

    fn object(&mut self, object: &ObjectType, length: usize, depth: usize) -> Result<Value> {
        let mut map = self.budget.null_attributes(object)?;
        self.budget.values(length.saturating_sub(map.len()))?;
        for expected in 0..length {
            let name = self.key()?;
            let Some(index) = object.position(name, expected) else {
                if self.skips_others {
                    let token = self.tokens.next()?;
                    self.tokens.skip_contents(token)?;
                    continue;
                }
                return Err(ObjectType::no_attribute(utf8(name)?));
            };
            let (name, ty) = &object.attributes[index];
            map.entries[index].1 =
                self.value(ty, depth).map_err(|error| error.at(Step::Attribute(name.clone())))?;
        }
        Ok(Value::Object(map))
    }

    fn key(&mut self) -> Result<&'a [u8]> {
        match self.tokens.next()? {
            Token::Str(key) => Ok(key),
            _ => Err(invalid("a key is not a string")),
        }
    }

    fn dynamic(&mut self, depth: usize) -> Result<Value> {
        let (Token::Bin(json) | Token::Str(json)) = self.tokens.next()? else {
            return Err(invalid("a dynamic value does not start with its type"));
        };
        self.budget.allocation(size_of::<Dynamic>())?;
        let ty = read_type(&mut Cursor::new(json)?, &mut self.budget, 0)?;
        let value = self.value(&ty, depth)?;
        self.budget.count_element_types(&ty, &value)?;
        Ok(Dynamic { value, ty }.into())
    }

    fn unknown(&mut self, code: i8, payload: &[u8]) -> Result<Unknown> {
        if code != refinement::EXTENSION || payload.len() <= 1 {
            return Ok(Unknown::default());
        }
        if payload.len() > refinement::MAX_BYTES {
            return Err(invalid(&format!("refinements exceed {} bytes", refinement::MAX_BYTES)));
        }
        let unknown = refined(Tokens(payload), &mut self.budget)?;
        if unknown.refinements.is_some() {
            self.budget.allocation(size_of::<Refinements>() + payload.len())?;
        }
        Ok(unknown)
    }
}

fn refined(mut tokens: Tokens, budget: &mut Budget) -> Result<Unknown> {
    let malformed = || invalid("an unknown value has malformed refinements");
    let Token::Map(length) = tokens.next()? else { return Err(malformed()) };
    let mut null = None;
    let mut bounds = Refinements::default();
    for _ in 0..length {
        let key = match tokens.next()? {
            Token::Int(key) => u8::try_from(key).unwrap_or(u8::MAX),
            Token::Uint(key) => u8::try_from(key).unwrap_or(u8::MAX),
            _ => return Err(malformed()),
        };
        match (key, tokens.next()?) {
            (refinement::NULL, Token::Bool(value)) => null = Some(value),
            (refinement::PREFIX, Token::Str(text)) => bounds.prefix = Some(utf8(text)?.to_owned()),
            (refinement::LOWER_BOUND | refinement::UPPER_BOUND, Token::Array(2)) => {
                let number = number(tokens.next()?)?;
                budget.allocation(number.heap_size())?;
                let Token::Bool(inclusive) = tokens.next()? else { return Err(malformed()) };
                match key {
                    refinement::LOWER_BOUND => bounds.lower_bound = Some((number, inclusive)),
                    _ => bounds.upper_bound = Some((number, inclusive)),
                }
            }
            (refinement::MIN_LENGTH | refinement::MAX_LENGTH, token) => {
                let length = match token {
                    Token::Int(length @ 0..) => length.unsigned_abs(),
                    Token::Uint(length) => length,
                    _ => return Err(malformed()),
                };
                match key {
                    refinement::MIN_LENGTH => bounds.min_length = Some(length),
                    _ => bounds.max_length = Some(length),
                }
            }
            (refinement::NULL..=refinement::UPPER_BOUND, _) => return Err(malformed()),
            (_, token) => tokens.skip_contents(token)?,
        }
    }
    Ok(Unknown { null, refinements: (bounds != Refinements::default()).then(|| Box::new(bounds)) })
}

fn number(token: Token) -> Result<Number> {
    match token {
        Token::Int(value) => Ok(value.into()),
        Token::Uint(value) => Ok(value.into()),
        Token::Float(value) => Number::from_wire_float(value),
        Token::Str(text) => utf8(text)?.parse(),
        _ => Err(Type::Number.mismatch(token.name())),
    }
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| invalid("a string is not UTF-8"))
}
