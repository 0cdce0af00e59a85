//! Nothing here may rely on a name of the prelude.

#![no_implicit_prelude]

use ::std::collections::BTreeMap;
use ::std::option::Option as Optional;
use ::std::result::Result as Outcome;
use ::std::string::String as Text;
use ::std::vec::Vec as Several;

macro_rules! shadow {
    ($($name:ident)+) => {$(
        #[allow(dead_code, non_camel_case_types)]
        struct $name;
    )+};
}

shadow!(Option Some None Result Ok Err String Vec Box Clone Copy Default From Into Sized Send);
shadow!(Debug PartialEq ToString Iterator Fn Value Model Field str usize u16 u32);

mod core {}
mod diagnostic {}
mod std {}

#[allow(unused_macros)]
macro_rules! panic {
    ($($any:tt)*) => {
        ::std::compile_error!("generated code used the crate's own `panic!`")
    };
}

/// A provider.
#[derive(::sdk::Provider)]
#[tf(crate = ::sdk)]
pub struct Strict {
    /// From the environment.
    #[tf(env = "STRICT_TOKEN", sensitive)]
    pub token: Optional<Text>,
}

/// A resource.
#[derive(::sdk::Resource)]
#[tf(crate = ::sdk, import_id = "{name}", timeouts(create = "1m"), at_most_one_of(level, source))]
#[tf(validate(at_least_one_of(["name"])))]
pub struct Thing {
    /// An identity.
    #[tf(identity, validate(length(1..)))]
    pub name: Text,
    /// A default.
    #[tf(default = 1, replace_if = |prior, new| new < prior)]
    pub size: u8,
    /// A derived default.
    #[tf(default_with = |config| config.get(Self::NAME))]
    pub title: Text,
    /// Validators below the field.
    #[tf(optional, keys(length(1..)), each(range(1..)), conflicts_with(level))]
    pub weights: BTreeMap<Text, u8>,
    /// A custom type.
    pub level: Optional<Level>,
    /// An enum with data.
    pub source: Optional<Source>,
    /// A block.
    #[tf(block, max_items = 1)]
    pub part: Optional<Part>,
    /// More fields.
    #[tf(flatten)]
    pub more: Part,
    /// A write-only value.
    pub password: ::sdk::WriteOnly<Optional<Text>>,
    /// The server's choice.
    #[tf(optional, computed)]
    pub zone: Text,
    /// A computed value.
    #[tf(computed, depends_on(size), plan = async |plan, id| plan.set(id, &1))]
    pub id: u8,
}

/// A resource with an identity of its own.
#[derive(::sdk::Resource)]
#[tf(crate = ::sdk, identity = Key)]
pub struct Keyed {}

/// An identity.
#[derive(::sdk::Identity)]
#[tf(crate = ::sdk)]
pub struct Key {
    /// A part.
    pub account: Text,
}

/// A nested struct.
#[derive(::sdk::Object)]
#[tf(crate = ::sdk)]
pub struct Part {
    /// An enum of strings.
    #[tf(default = "red")]
    pub color: Color,
}

/// An enum of strings.
#[derive(::sdk::Object)]
#[tf(crate = ::sdk)]
pub enum Color {
    /// One value.
    Red,
    /// Another.
    Blue,
}

/// An enum with data.
#[derive(::sdk::Object)]
#[tf(crate = ::sdk)]
pub enum Source {
    /// One value.
    Host(Host),
    /// Named fields.
    Inline {
        /// A field.
        lines: Several<Text>,
    },
    /// No value.
    Absent,
}

/// A custom type over a string.
#[derive(::std::cmp::PartialEq, ::sdk::CustomType)]
#[tf(crate = ::sdk)]
pub struct Host(::std::net::IpAddr);

impl ::std::str::FromStr for Host {
    type Err = ::std::net::AddrParseError;

    fn from_str(text: &::std::primitive::str) -> Outcome<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl ::std::fmt::Display for Host {
    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
        ::std::fmt::Display::fmt(&self.0, f)
    }
}

/// A custom type over a number.
#[derive(::std::clone::Clone, ::std::cmp::PartialEq, ::sdk::CustomType)]
#[tf(crate = ::sdk, via = u8)]
pub struct Level(u8);

impl ::std::convert::From<u8> for Level {
    fn from(level: u8) -> Self {
        Self(level)
    }
}

impl ::std::convert::From<Level> for u8 {
    fn from(level: Level) -> Self {
        level.0
    }
}

/// A data source.
#[derive(::sdk::DataSource)]
#[tf(crate = ::sdk)]
pub struct Found {
    /// A computed value.
    #[tf(computed)]
    pub parts: Several<Part>,
}

/// An ephemeral resource.
#[derive(::sdk::Ephemeral)]
#[tf(crate = ::sdk)]
pub struct Token {
    /// A computed value.
    #[tf(computed, sensitive)]
    pub secret: Text,
}

/// An action.
#[derive(::sdk::Action)]
#[tf(crate = ::sdk)]
pub struct Restart {
    /// An argument.
    pub force: bool,
}

/// A function.
#[::sdk::function(crate = ::sdk)]
#[must_use]
pub fn double(#[tf(validate(range(..100)))] number: u8) -> u8 {
    number * 2
}
