//! A provider with every concept, whose operations are never called.

#![allow(dead_code, reason = "only the schemas are read")]

use std::collections::BTreeMap;

use provider_sdk::prelude::*;

/// Implements `Lifecycle`, with any further methods.
macro_rules! never_managed {
    ($resource:ty $(, $($method:item)*)?) => {
        impl Lifecycle for $resource {
            type Client = ();

            async fn create(_: &(), _: Create<Self>) -> Result<Self> {
                unreachable!()
            }
            async fn read(_: &(), _: Read<Self>) -> Result<Option<Self>> {
                unreachable!()
            }
            async fn update(_: &(), _: Update<Self>) -> Result<Self> {
                unreachable!()
            }
            async fn delete(_: &(), _: Delete<Self>) -> Result<()> {
                unreachable!()
            }
            $($($method)*)?
        }
    };
}
pub(super) use never_managed;

/// Runs a shop.
#[derive(Provider)]
#[tf(name = "shop")]
struct Shop {
    /// The API's token.
    #[tf(env = "SHOP_TOKEN", sensitive, default = "open sesame")]
    token: String,
}

impl Configure for Shop {
    type Client = ();

    async fn configure(_: Setup<Self>) -> Result<()> {
        Ok(())
    }
}

/// Something "for sale": see <nowhere>, `{{ schema }}` and */.
///
/// ```hcl
/// never = "closed"
#[derive(Resource)]
#[tf(import_id = "{aisle}/{code}", import_id = "{code}")]
struct Item {
    /// The number on the label.
    #[tf(identity)]
    code: u32,
    /// Where it is.
    #[tf(identity, default = "front")]
    aisle: String,
    /// How big it is.
    #[tf(default = Size::Small)]
    size: Size,
    /// What it is called.
    ///
    /// # Not a heading of the page
    #[tf(validate(length(1..=20)), deprecated = "Use `code`.")]
    label: Option<String>,
    pin: WriteOnly<Option<String>>,
    prices: Option<BTreeMap<String, Price>>,
    #[tf(block, min_items = 1, max_items = 3)]
    part: Vec<Part>,
    #[tf(computed)]
    sold: Vec<u32>,
}

#[derive(Object)]
enum Size {
    Small,
    Large,
}

#[derive(Object)]
struct Price {
    /// In cents.
    amount: u64,
}

#[derive(Object)]
struct Part {
    #[tf(object_type)]
    cost: Option<Price>,
}

never_managed!(Item);

#[derive(Object)]
struct Filter {
    /// Only those in this aisle.
    aisle: Option<String>,
}

impl Search for Item {
    type Filter = Filter;

    async fn list(_: &(), _: List<Self>) -> Result<()> {
        unreachable!()
    }
}

/// What is in stock.
#[derive(DataSource)]
#[tf(deprecated = "List `shop_item` instead.")]
struct Stock {
    #[tf(computed)]
    items: u32,
}

impl Lookup for Stock {
    type Client = ();

    async fn read(_: &(), _: Fetch<Self>) -> Result<Self> {
        unreachable!()
    }
}

/// A key to the door.
#[derive(Ephemeral)]
struct Key {
    #[tf(computed, sensitive)]
    secret: String,
}

impl Lease for Key {
    type Client = ();

    async fn open(_: &(), _: Open<Self>) -> Result<Self> {
        unreachable!()
    }
}

/// Fills the shelves.
#[derive(Action)]
struct Restock {
    aisle: String,
}

impl Perform for Restock {
    type Client = ();

    async fn invoke(_: &(), _: Invoke<Self>) -> Result<()> {
        unreachable!()
    }
}

/// Adds up prices.
#[function]
fn total(
    /// Taken off the sum.
    discount: Option<u64>,
    #[tf(variadic)] prices: Vec<Price>,
) -> u64 {
    prices.iter().map(|price| price.amount).sum::<u64>().saturating_sub(discount.unwrap_or(0))
}

pub fn empty() -> Server<()> {
    Server::new::<Shop>()
}

pub fn full() -> Server<()> {
    empty()
        .resource::<Item>()
        .list::<Item>()
        .data_source::<Stock>()
        .ephemeral::<Key>()
        .action::<Restock>()
        .function::<total>()
}
