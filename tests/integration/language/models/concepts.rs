//! The derives other than `Resource`.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;

use super::Lang;
use super::nesting::Endpoint;
use super::rules::not_reserved;
use super::types::{Host, Policy};

/// Shows what the provider was configured with.
#[derive(DataSource)]
#[tf(validate(not_reserved), timeouts(read = "1m"))]
pub struct Zone {
    name: Host,
    #[tf(default = 60)]
    ttl: u32,
    #[tf(optional, computed)]
    region: String,
    #[tf(block)]
    filter: Vec<Endpoint>,
    #[tf(computed)]
    settings: Settings,
    #[tf(computed, sensitive)]
    token: Option<String>,
    #[tf(computed)]
    policy: Dynamic,
}

#[derive(Object)]
pub struct Settings {
    retries: u8,
    tags: BTreeMap<String, String>,
    login: Option<String>,
}

impl Lookup for Zone {
    type Client = Lang;

    async fn read(client: &Lang, Fetch { input, .. }: Fetch<Self>) -> Result<Self> {
        if input.name.0 == "missing" {
            return Err(Error::new("there is no such zone").at(Self::NAME));
        }
        let login = client.login.as_ref().map(|l| format!("{} for {:?}", l.user, l.lifetime));
        let computed = ZoneComputed {
            region: input.region.clone().unwrap_or_else(|| client.region.clone()),
            settings: Settings { retries: client.retries, tags: client.tags.clone(), login },
            token: client.token.clone(),
            policy: Dynamic::from_serde(&Policy { allow: vec!["read".into()], weight: 2 })?,
        };
        Ok(input.with(computed))
    }
}

#[derive(Ephemeral)]
#[tf(timeouts(open))]
pub struct Ticket {
    user: String,
    #[tf(computed, sensitive)]
    secret: String,
}

impl Lease for Ticket {
    type Client = Lang;

    async fn open(_: &Lang, req: Open<Self>) -> Result<Self> {
        let secret = format!("ticket of {}", req.input.user);
        Ok(req.input.with(TicketComputed { secret }))
    }
}

#[derive(Action)]
#[tf(timeouts(invoke))]
pub struct Ping {
    #[tf(default = 1, validate(range(1..)))]
    times: u8,
    key: WriteOnly<Option<String>>,
}

impl Perform for Ping {
    type Client = Lang;

    async fn invoke(_: &Lang, req: Invoke<Self>) -> Result<()> {
        req.context.warn("Pinged", format!("{} times", req.input.times));
        Ok(())
    }
}

/// Joins words.
#[function]
pub fn join(
    /// What goes between them.
    #[tf(validate(length(..=1)))]
    separator: Option<String>,
    #[tf(variadic)] words: Vec<String>,
) -> String {
    words.join(&separator.unwrap_or_default())
}
