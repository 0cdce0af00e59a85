//! Every validator.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use provider_sdk::Model;
use provider_sdk::prelude::*;
use provider_sdk::validate::Validator;

use super::nesting::Endpoint;
use super::types::{Color, Host};
use super::{Lang, echo};

#[derive(Resource)]
pub struct Checked {
    #[tf(validate(range(1..=10)))]
    between: Option<u8>,
    #[tf(validate(range(0.0..1.0)))]
    fraction: Option<f64>,
    #[tf(validate(range(Number::from(5)..)))]
    number: Option<Number>,
    #[tf(validate(range(..=Duration::from_secs(60))))]
    wait: Option<Duration>,
    #[tf(validate(length(2..=3)))]
    characters: Option<String>,
    #[tf(validate(byte_length(..4)))]
    bytes: Option<String>,
    #[tf(validate(one_of(["a", "b"])))]
    choice: Option<String>,
    #[tf(validate(none_of(["root"]).ignore_case()))]
    user: Option<String>,
    #[tf(validate(one_of([80, 443])))]
    port: Option<u16>,
    #[tf(validate(one_of([true])))]
    agreed: Option<bool>,
    #[tf(validate(none_of([Color::DarkBlue])))]
    color: Option<Color>,
    #[tf(validate(regex("^[a-z]+$"), length(..=3)))]
    word: Option<String>,
    #[tf(validate(any((one_of(["auto"]), all((regex("^[0-9]+$"), length(2..)))))))]
    either: Option<String>,
    #[tf(validate(any((discouraged, length(1..))).with_all_warnings()))]
    warned: Option<String>,
    #[tf(validate(lower_case))]
    function: Option<String>,
    #[tf(validate(|n: &i32| if *n == 13 { Err("must not be unlucky") } else { Ok(()) }))]
    closure: Option<i32>,
    #[tf(validate(MultipleOf(5)))]
    own: Option<u32>,
    #[tf(validate(length(1..=3), unique()), each(length(1..)))]
    hosts: Option<Vec<String>>,
    #[tf(validate(unique()))]
    spellings: Option<VecDeque<Host>>,
    #[tf(validate(no_nulls()), each(range(1..)))]
    sparse: Option<Vec<Option<u8>>>,
    #[tf(validate(length(..=2)), each(lower_case))]
    set: Option<BTreeSet<String>>,
    #[tf(keys(lower_case), each(length(1..), each(range(..100))))]
    map: Option<BTreeMap<String, Vec<u8>>>,
    #[tf(block)]
    rule: Vec<Rule>,
    rules: Option<BTreeMap<String, Rule>>,
    #[tf(block)]
    rule_set: Set<Rule>,
}

#[derive(Object)]
pub struct Rule {
    #[tf(validate(range(1..)))]
    port: u16,
}

fn lower_case(text: &str) -> Result<()> {
    if text == text.to_lowercase() {
        return Ok(());
    }
    Err(Error::new(format!("{text:?} must be in lower case")))
}

fn discouraged(_: &str) -> Diagnostics {
    let mut found = Diagnostics::from(Diagnostic::warning("Discouraged", "Leave it out."));
    found.push(Error::new("never passes"));
    found
}

struct MultipleOf(u32);

impl Validator<u32> for MultipleOf {
    fn validate(&self, value: &u32) -> Diagnostics {
        if value.is_multiple_of(self.0) {
            return Diagnostics::new();
        }
        Error::new(format!("must be a multiple of {}", self.0)).into()
    }

    fn describe(&self) -> Option<String> {
        Some(format!("be a multiple of {}", self.0))
    }
}

#[derive(Resource)]
#[tf(validate(ordered, not_reserved, at_most_one_of(["first.port", "others[*].port"])))]
#[tf(validate(at_most_one_of(["groups", "password"])))]
pub struct Related {
    name: Option<String>,
    low: Option<u8>,
    high: Option<u8>,
    first: Option<Endpoint>,
    others: Option<Vec<Endpoint>>,
    #[tf(flatten)]
    pair: Pair,
    #[tf(block)]
    pairs: Vec<Pair>,
    pair_set: Option<Set<Pair>>,
    pair_map: Option<BTreeMap<String, Pair>>,
    #[tf(block)]
    groups: Vec<Groups>,
    #[tf(block)]
    sums: Option<Sums>,
    #[tf(block)]
    twice: Option<Twice>,
    #[tf(prefer_write_only(password_wo))]
    password: Option<String>,
    password_wo: WriteOnly<Option<String>>,
}

#[derive(Object)]
pub struct Twice {
    #[tf(block, min_items = 2)]
    rule: Set<Rule>,
}

#[derive(Object)]
pub struct Pair {
    #[tf(conflicts_with(b))]
    a: Option<String>,
    b: Option<String>,
    #[tf(requires(b))]
    c: Option<String>,
}

#[derive(Object)]
#[tf(exactly_one_of(a, b), at_least_one_of(c, d), at_most_one_of(e, f), all_or_none_of(g, h))]
pub struct Groups {
    a: Option<u8>,
    b: Option<u8>,
    c: Option<u8>,
    d: Option<u8>,
    e: Option<u8>,
    f: Option<u8>,
    g: Option<u8>,
    h: Option<u8>,
}

#[derive(Object)]
pub struct Sums {
    x: Number,
    y: Option<Number>,
    #[tf(at_least_sum_of(x, y))]
    ceiling: Option<Number>,
    #[tf(at_most_sum_of(x, y))]
    floor: Option<Number>,
    #[tf(equals_sum_of(x, y))]
    sum: Option<Number>,
    #[tf(equals_product_of(x, y))]
    product: Option<Number>,
}

fn ordered(config: &Config<Related>) -> Result<()> {
    match (config.get(Related::LOW)?, config.get(Related::HIGH)?) {
        (Maybe::Known(low), Maybe::Known(high)) if low > high => {
            Err(Error::new("must not be below `low`").at(Related::HIGH))
        }
        _ => Ok(()),
    }
}

/// Serves any struct with a `name`.
pub fn not_reserved<M: Model>(config: &Config<M>) -> Result<()> {
    match config.get_at::<String>(&"name".into())? {
        Maybe::Known(name) if name == "admin" => Err(Error::new("is reserved").at("name")),
        _ => Ok(()),
    }
}

#[derive(Resource)]
#[tf(validate(quotes_everything))]
pub struct Secretive {
    #[tf(sensitive, validate(lower_case))]
    password: Option<String>,
    #[tf(validate(lower_case))]
    write_only: WriteOnly<Option<String>>,
    #[tf(sensitive)]
    parsed: Option<Host>,
    #[tf(sensitive, keys(lower_case), each(lower_case))]
    map: Option<BTreeMap<String, String>>,
    #[tf(sensitive)]
    json: Option<Json<Vec<u8>>>,
    credentials: Option<Credentials>,
    #[tf(block, sensitive)]
    vault: Vec<Vault>,
    #[tf(sensitive)]
    whole: Option<String>,
}

#[derive(Object)]
#[tf(sensitive)]
pub struct Credentials {
    #[tf(validate(lower_case))]
    key: String,
}

#[derive(Object)]
pub struct Vault {
    #[tf(validate(lower_case))]
    key: String,
}

fn quotes_everything(config: &Config<Secretive>) -> Result<()> {
    match config.get(Secretive::WHOLE)? {
        Maybe::Known(text) => Err(Error::new(format!("{text} is refused")).at(Secretive::WHOLE)),
        _ => Ok(()),
    }
}

#[derive(Resource)]
#[tf(deprecated = "Use `lang_scalars`.")]
pub struct Legacy {
    #[tf(deprecated = "Use `new`.")]
    old: Option<String>,
    #[tf(block, deprecated)]
    old_block: Vec<Rule>,
    old_type: Option<OldType>,
}

#[derive(Object)]
#[tf(deprecated = "This type is going away.")]
pub struct OldType {
    #[tf(deprecated = "Nothing reads it.")]
    inner: Option<u8>,
}

echo!(Checked, Related, Secretive, Legacy);
