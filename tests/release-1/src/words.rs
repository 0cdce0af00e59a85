//! Every `#[tf]` word in every role that takes it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use provider_sdk::prelude::*;

pub fn server() -> Server<()> {
    let server = Server::new::<WordsProvider>()
        .address("example.com/acme/words")
        .provider_meta::<Part>()
        .resource::<WordsResource>()
        .list::<WordsResource>()
        .resource::<ExactResource>()
        .resource::<OwnIdentity>()
        .data_source::<WordsDataSource>()
        .data_source::<ExactDataSource>()
        .ephemeral::<WordsEphemeral>()
        .ephemeral::<ExactEphemeral>()
        .action::<WordsAction>()
        .action::<ExactAction>()
        .function::<words_function>()
        .function::<exact_function>();
    crate::traits::register(server)
}

/// A struct with the words that all six kinds of configuration take, and then its own.
macro_rules! configuration {
    ($derive:ident $name:ident ($($words:tt)*) { $($fields:tt)* }) => {
        /// One line.
        /// Another line.
        #[derive($derive)]
        #[tf(crate = provider_sdk, deprecated = "Use another.", docs = "plain", verbatim)]
        #[tf(exactly_one_of(a, b), at_least_one_of(a, c), at_most_one_of(b, c), all_or_none_of(c, d))]
        #[tf(validate(any_configuration, at_most_one_of(["a", "parts[*].part"])))]
        #[tf($($words)*)]
        pub struct $name {
            #[tf(conflicts_with(b), requires(c, d))]
            pub a: Option<u8>,
            #[tf(at_least_sum_of(c, d), at_most_sum_of(c, d))]
            pub b: Option<u8>,
            #[tf(equals_sum_of(a, d), equals_product_of(a, d))]
            pub c: Option<u8>,
            #[tf(deprecated)]
            pub d: Option<u8>,
            #[tf(rename = "renamed", sensitive, deprecated = "Use `a`.")]
            pub e: Option<String>,
            /// One line.
            /// Another line.
            #[tf(exact_name = "Exact", docs = "markdown", verbatim)]
            pub f: Option<String>,
            #[tf(optional, validate(length(..9)), each(range(1..)), keys(regex("^[a-z]+$")))]
            pub g: BTreeMap<String, u8>,
            #[tf(block, min_items = 1, max_items = 2)]
            pub parts: Vec<Part>,
            #[tf(object_type)]
            pub plain: Option<Part>,
            #[tf(flatten)]
            pub flattened: Part,
            #[tf(default = 3)]
            pub h: u8,
            #[tf(default = "30s")]
            pub i: std::time::Duration,
            #[tf(default_with = |config| config.get(Self::H))]
            pub j: u8,
            $($fields)*
        }
    };
}

fn any_configuration<M>(_: &Config<M>) -> Result<()> {
    Ok(())
}

#[derive(Object)]
pub struct Part {
    pub part: Option<String>,
}

configuration!(Provider WordsProvider (name = "words") {
    #[tf(env = "WORDS_TOKEN")]
    pub token: String,
    pub proxy: Option<Proxy>,
});

#[derive(Object)]
pub struct Proxy {
    #[tf(env = "WORDS_PROXY")]
    pub host: String,
}

configuration!(Resource WordsResource (
    name = "resource",
    version = 2,
    identity_version = 1,
    import_id = "{zone}/{name}",
    import_id = "{name}",
    mutable_identity,
    timeouts(create = "20m", read = "1.5s", update = "1h30m", delete),
) {
    #[tf(identity, default = "north")]
    pub zone: String,
    #[tf(identity)]
    pub name: String,
    #[tf(replace)]
    pub image: String,
    #[tf(replace_if = |prior, new| new < prior)]
    pub size: u8,
    #[tf(prefer_write_only(password_wo))]
    pub password: Option<String>,
    pub password_wo: WriteOnly<Option<String>>,
    #[tf(optional, computed, replace)]
    pub rack: String,
    #[tf(computed, stable)]
    pub id: String,
    #[tf(computed, depends_on(size, image), plan = leave_unknown, plan = async |_, _| Ok(()))]
    pub etag: String,
    #[tf(computed, keep_flags)]
    pub status: Part,
    #[tf(block)]
    pub nested: Vec<WordsObject>,
    pub choice: Option<Choice>,
    pub cases: Option<Cases>,
    pub secret: Option<Secret>,
    pub host: Option<Host>,
    pub level: Option<Level>,
});

async fn leave_unknown<M: provider_sdk::Model>(plan: Plan<M>, field: Attr<M, String>) -> Result<()> {
    plan.set_unknown(field)
}

configuration!(Object WordsObject () {
    #[tf(key)]
    pub name: String,
    #[tf(replace)]
    pub image: String,
    #[tf(replace_if = |prior, new| new < prior)]
    pub size: u8,
    #[tf(prefer_write_only(password_wo))]
    pub password: Option<String>,
    pub password_wo: WriteOnly<Option<String>>,
    #[tf(computed, stable)]
    pub id: String,
    #[tf(computed, depends_on(size), plan = leave_unknown)]
    pub etag: String,
    #[tf(computed, keep_flags)]
    pub status: Part,
});

configuration!(DataSource WordsDataSource (name = "data", version = 1, timeouts(read = "1m")) {
    #[tf(computed, keep_flags)]
    pub status: Part,
});

configuration!(Ephemeral WordsEphemeral (name = "ephemeral", timeouts(open = "500ms")) {
    #[tf(computed, keep_flags)]
    pub status: Part,
});

configuration!(Action WordsAction (name = "action", timeouts(invoke)) {});

#[derive(Resource)]
#[tf(exact_name = "exact_resource", deprecated, timeouts(attribute, create, undescribed))]
pub struct ExactResource {}

#[derive(DataSource)]
#[tf(exact_name = "exact_data", deprecated = "")]
pub struct ExactDataSource {}

#[derive(Ephemeral)]
#[tf(exact_name = "exact_ephemeral", deprecated)]
pub struct ExactEphemeral {}

#[derive(Action)]
#[tf(exact_name = "exact_action", deprecated)]
pub struct ExactAction {}

#[derive(Object)]
#[tf(timeouts(list = "5m"))]
pub struct Filter {
    pub prefix: Option<String>,
}

#[derive(Resource)]
#[tf(identity = WordsIdentity)]
pub struct OwnIdentity {}

/// An identity holds no map, so `keys` has no use here.
#[derive(Identity)]
#[tf(crate = provider_sdk, verbatim)]
pub struct WordsIdentity {
    #[tf(rename = "renamed", validate(length(1..)), verbatim)]
    pub a: String,
    #[tf(exact_name = "Exact", default = 1)]
    pub b: u8,
    #[tf(each(length(1..)))]
    pub c: Option<Vec<String>>,
    #[tf(flatten)]
    pub flattened: Part,
}

#[derive(Object)]
#[tf(sensitive)]
pub struct Secret {
    pub text: String,
}

#[derive(Object)]
#[tf(rename_all = "snake_case", deprecated)]
pub enum Choice {
    #[tf(rename = "renamed", deprecated = "Use another.", sensitive, replace)]
    Text(String),
    #[tf(validate(length(1..)), each(range(1..)), keys(length(1..)))]
    Weights(BTreeMap<String, u8>),
    #[tf(object_type)]
    Plain(Part),
    Fields { #[tf(default = 1)] size: u8 },
    #[tf(deprecated)]
    NoValue,
}

#[derive(Object)]
pub enum BlockChoice {
    #[tf(block)]
    Part(Part),
    NoValue,
}

macro_rules! cases {
    ($($field:ident: $name:ident $case:literal,)+) => {
        $(
            #[derive(Object)]
            #[tf(rename_all = $case)]
            pub enum $name { ColdStorage, #[tf(rename = "Hot!")] Hot }
        )+

        #[derive(Object)]
        pub struct Cases { $(pub $field: $name,)+ }
    };
}

cases! {
    snake: Snake "snake_case",
    screaming: Screaming "SCREAMING_SNAKE_CASE",
    kebab: Kebab "kebab-case",
    lower: Lower "lowercase",
    upper: Upper "UPPERCASE",
    camel: Camel "camelCase",
    pascal: Pascal "PascalCase",
}

/// A name in any case.
#[derive(Clone, CustomType, Debug, PartialEq)]
#[tf(crate = provider_sdk, verbatim)]
pub struct Host(String);

impl FromStr for Host {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.to_lowercase()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, CustomType, Debug, PartialEq)]
#[tf(via = u8, sensitive)]
pub struct Level(u8);

impl From<u8> for Level {
    fn from(level: u8) -> Self {
        Self(level)
    }
}

impl From<Level> for u8 {
    fn from(level: Level) -> Self {
        level.0
    }
}

/// One line.
/// Another line.
#[function(crate = provider_sdk, name = "function", deprecated = "Use another.", verbatim, summary = "Counts.")]
pub fn words_function(
    /// One line.
    /// Another line.
    #[tf(rename = "renamed", sensitive, verbatim, validate(length(1..)))]
    text: String,
    #[tf(exact_name = "Exact", each(range(1..)), keys(length(1..)))] weights: BTreeMap<String, u8>,
    part: Part,
    #[tf(variadic)] rest: Vec<Option<Dynamic>>,
) -> Result<usize> {
    if rest.is_empty() {
        return Err(Error::new("is empty").at(words_function::REST.index(0)));
    }
    Ok(text.len() + weights.len())
}

#[function(exact_name = "Exact", deprecated)]
pub async fn exact_function(text: String) -> Result<u8, std::num::ParseIntError> {
    text.parse()
}
