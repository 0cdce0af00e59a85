//! The `tutorial_firewall` resource and its list.

use std::net::IpAddr;

use provider_sdk::prelude::*;
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::client::{Client, call, unless_gone};

/// A firewall, which lets in only what its rules name.
#[derive(Resource, Deserialize)]
#[tf(timeouts(create = "10m", read = "2m", update = "2m", delete = "2m"))]
pub struct Firewall {
    /// The ID that the server assigned.
    #[tf(identity, computed)]
    id: String,
    /// A name for people to read.
    #[tf(validate(length(1..=63)))]
    name: String,
    /// What the firewall is for.
    description: Option<String>,
    /// What to let in.
    #[tf(optional)]
    rules: Set<Rule>,
    /// The public address, once the firewall is ready.
    #[tf(computed, stable)]
    address: Option<IpAddr>,
}

#[derive(Object, Serialize, Deserialize)]
struct Rule {
    /// The port to open.
    port: u16,
    /// The only address that may connect. Without it, any may.
    source: Option<IpAddr>,
}

impl Lifecycle for Firewall {
    type Client = Client;

    async fn create(api: &Client, req: Create<Self>) -> Result<Self> {
        let FirewallInput { name, description, rules } = &req.input;
        let body = json!({ "name": name, "description": description, "rules": rules });
        let started: Self = call(api.request(Method::POST, &["firewalls"])?.json(&body)).await?;
        req.checkpoint.save(&started);

        let ready = async || Ok(get(api, &started.id).await?.filter(|it| it.address.is_some()));
        req.context.wait_for("the firewall to get its address", ready).await
    }

    async fn read(api: &Client, req: Read<Self>) -> Result<Option<Self>> {
        get(api, &req.identity.id).await
    }

    async fn update(api: &Client, req: Update<Self>) -> Result<Self> {
        let mut patch = json!({});
        if req.changes.has(Self::NAME) {
            patch["name"] = json!(req.input.name);
        }
        if req.changes.has(Self::DESCRIPTION) {
            patch["description"] = json!(req.input.description);
        }
        if req.changes.has(Self::RULES) {
            patch["rules"] = json!(req.input.rules);
        }
        call(api.request(Method::PATCH, &["firewalls", &req.prior.id])?.json(&patch)).await
    }

    async fn delete(api: &Client, req: Delete<Self>) -> Result<()> {
        unless_gone(api.request(Method::DELETE, &["firewalls", &req.prior.id])?).await?;
        Ok(())
    }
}

async fn get(api: &Client, id: &str) -> Result<Option<Firewall>> {
    match unless_gone(api.request(Method::GET, &["firewalls", id])?).await? {
        Some(response) => Ok(response.json().await?),
        None => Ok(None),
    }
}

/// Lists firewalls.
#[derive(Object)]
#[tf(timeouts(list = "5m"))]
pub struct Filter {
    /// Only the firewalls whose names start with this.
    prefix: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    items: Vec<Firewall>,
    next: Option<String>,
}

impl Search for Firewall {
    type Filter = Filter;

    async fn list(api: &Client, req: List<Self>) -> Result<()> {
        let mut cursor = None;
        loop {
            let query = [("prefix", &req.filter.prefix), ("cursor", &cursor)];
            let page: Page = call(api.request(Method::GET, &["firewalls"])?.query(&query)).await?;
            for firewall in &page.items {
                req.results.send(&firewall.name, firewall).await;
            }
            let Some(next) = page.next else { return Ok(()) };
            cursor = Some(next);
        }
    }
}
