//! A provider with every shape and word. Its objects exist only in state.

use std::collections::BTreeMap;
use std::time::Duration;

use provider_sdk::prelude::*;

use super::models::concepts::{Ping, Ticket, Zone, join};
use super::models::nesting::{Blocks, Mounts, Nested};
use super::models::rules::{Checked, Legacy, Related, Secretive};
use super::models::types::{Collections, Customs, Scalars};
use super::models::words::{Account, Words};

/// Offers every shape.
#[derive(Clone, Provider)]
#[tf(at_most_one_of(token, login))]
pub struct Lang {
    #[tf(env = "SHAPES_REGION", default = "north", validate(one_of(["north", "south"])))]
    pub region: String,
    #[tf(env = "SHAPES_TOKEN", sensitive)]
    pub token: Option<String>,
    #[tf(env = "SHAPES_RETRIES", default = 3, validate(range(..=10)))]
    pub retries: u8,
    #[tf(optional)]
    pub tags: BTreeMap<String, String>,
    #[tf(block)]
    pub login: Option<Login>,
}

#[derive(Clone, Object)]
pub struct Login {
    #[tf(env = "SHAPES_USER")]
    pub user: String,
    #[tf(default = "1m")]
    pub lifetime: Duration,
}

impl Configure for Lang {
    type Client = Self;

    async fn configure(req: Setup<Self>) -> Result<Self> {
        Ok(req.input)
    }
}

pub fn server() -> Server<Lang> {
    Server::new::<Lang>()
        .resource::<Scalars>()
        .resource::<Collections>()
        .resource::<Customs>()
        .resource::<Nested>()
        .resource::<Blocks>()
        .resource::<Mounts>()
        .resource::<Words>()
        .resource::<Account>()
        .resource::<Checked>()
        .resource::<Related>()
        .resource::<Secretive>()
        .resource::<Legacy>()
        .data_source::<Zone>()
        .ephemeral::<Ticket>()
        .action::<Ping>()
        .function::<join>()
}

/// A `Lifecycle` whose object is its input, or what `$complete` makes of that.
macro_rules! echo {
    ($($model:ty),+) => {$(echo!($model => Into::into);)+};
    ($model:ty => $complete:expr $(, $($items:item)+)?) => {
        impl Lifecycle for $model {
            type Client = Lang;

            async fn create(_: &Lang, req: Create<Self>) -> Result<Self> {
                Ok($complete(req.input))
            }

            async fn read(_: &Lang, req: Read<Self>) -> Result<Option<Self>> {
                req.prior().map(Some)
            }

            async fn update(_: &Lang, req: Update<Self>) -> Result<Self> {
                Ok($complete(req.input))
            }

            async fn delete(_: &Lang, _: Delete<Self>) -> Result<()> {
                Ok(())
            }

            $($($items)+)?
        }
    };
}
pub(super) use echo;
