//! JSON and YAML as one tree of values.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// This holds for all files together too, with YAML's aliases written out.
pub const MOST_VALUES: usize = 2_000_000;
/// JSON's parser has the same limit.
const DEEPEST: usize = 128;
const MOST_ALIASED_VALUES: usize = 250_000;

pub fn parse(text: &str) -> Result<Value> {
    match text.trim_start().chars().next() {
        None => Ok(Value::Null),
        Some('<') => bail!("it is HTML or XML: save the raw JSON or YAML, not the page around it"),
        // YAML may start with a brace too.
        Some('{' | '[') => serde_json::from_str(text)
            .or_else(|error| yaml(text).map_err(|_| error))
            .context("it is not JSON, or is nested more than 128 deep"),
        Some(_) => yaml(text).context(
            "it is not YAML, or is past a limit: 128 levels, or 250,000 values through aliases",
        ),
    }
}

fn yaml(text: &str) -> Result<Value> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST,
            max_nodes: MOST_VALUES,
            max_events: 2 * MOST_VALUES,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_ALIASED_VALUES },
        // As in JSON's parser.
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::PassThrough,
        // `no` and `off` are more often the values of an enum.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        // An example such as `1234e567` is a hash.
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    let Yaml(value) =
        serde_saphyr::from_str_with_options(text, options).map_err(|it| anyhow!("{it}"))?;
    Ok(value)
}

/// `Value` itself refuses a whole number past 64 bits, which descriptions have as a `maximum`.
struct Yaml(Value);

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

macro_rules! visit {
    ($($method:ident($value:ident: $ty:ty) => $json:expr,)*) => {
        $(fn $method<E: Error>(self, $value: $ty) -> Result<Value, E> {
            Ok($json.into())
        })*
    };
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    visit! {
        visit_bool(flag: bool) => flag,
        visit_i64(number: i64) => number,
        visit_u64(number: u64) => number,
        visit_i128(number: i128) => number as f64,
        visit_u128(number: u128) => number as f64,
        visit_f64(number: f64) => number,
        visit_str(text: &str) => text,
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut elements = Vec::new();
        while let Some(Yaml(element)) = access.next_element()? {
            elements.push(element);
        }
        Ok(elements.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut members = serde_json::Map::new();
        while let Some((Yaml(key), Yaml(member))) = access.next_entry()? {
            // An unquoted status code is a number.
            members.insert(key.as_str().map_or_else(|| key.to_string(), str::to_owned), member);
        }
        Ok(members.into())
    }
}
