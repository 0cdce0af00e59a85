//! The `tutorial_firewall` resource and its list.

use std::net::IpAddr;

use provider_sdk_rest::prelude::*;

/// A firewall, which lets in only what its rules name.
#[derive(Resource)]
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
    #[tf(computed, stable, api = "network.address")]
    address: Option<IpAddr>,
}

#[derive(Object)]
struct Rule {
    /// The port to open.
    port: u16,
    /// The only address that may connect. Without it, any may.
    source: Option<IpAddr>,
}

impl Rest for Firewall {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "firewalls",
        item = "firewalls/{id}",
        list = "firewalls",
        ready = Status::at("status", &["ready"]).failed(&["failed"]),
        refresh_in_bulk,
    };

    fn adjust_request(step: Step, _: &Partial<Self>, request: Request) -> Request {
        match step {
            Step::Delete => request.query("force", true),
            _ => request,
        }
    }
}

/// Lists firewalls.
#[derive(Object)]
#[tf(timeouts(list = "5m"))]
pub struct Filter {
    /// Only the firewalls whose names start with this.
    prefix: Option<String>,
}

impl RestSearch for Firewall {
    type Filter = Filter;
}
