//! A provider for the tests that need a process of its own: logs, `-debug` and old clients.
//!
//! `PROBE_VARIANT` gives it something that needs protocol 6.

use provider_sdk::prelude::*;
use provider_sdk::{Protocol, tracing};

#[derive(Provider)]
#[tf(name = "probe")]
struct Probe {
    #[tf(sensitive, env = "PROBE_TOKEN")]
    token: Option<String>,
}

impl Configure for Probe {
    type Client = String;

    async fn configure(req: Setup<Self>) -> Result<String> {
        Ok(req.input.token.unwrap_or_default())
    }
}

/// Logs at every level, prints, and gives its secrets away.
#[derive(Resource)]
struct Chatter {
    #[tf(replace)]
    name: String,
    #[tf(replace, sensitive)]
    key: Option<String>,
    password: WriteOnly<Option<String>>,
    #[tf(computed)]
    process: u32,
}

impl Lifecycle for Chatter {
    type Client = String;

    async fn create(token: &String, req: Create<Self>) -> Result<Self> {
        let ChatterInput { name, key, password } = &req.input;
        tracing::trace!("chatter at trace");
        tracing::debug!("chatter at debug");
        tracing::info!(attempt = 3, machine = name, "chatter at info");
        tracing::warn!("chatter at warn");
        tracing::error!("chatter at error");
        tracing::info!(?key, ?password, "careless with {token}");
        tracing::info!("the input is {:?}", req.input);
        // Terraform stops reading a pipe at a line like this one, and the pipe then fills up.
        println!("{}", "x".repeat(1 << 20));
        println!("printed in create");
        assert!(name != "panic", "cannot use {key:?} or {password:?} with {token}");
        req.context.warn("Chatter is noisy", "");
        Ok(req.input.with(ChatterComputed { process: std::process::id() }))
    }

    async fn read(_: &String, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn update(_: &String, req: Update<Self>) -> Result<Self> {
        Ok(req.prior)
    }

    async fn delete(_: &String, _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}

#[derive(Resource)]
#[tf(version = 2)]
struct Firewall {
    name: String,
    #[tf(block, min_items = 2, max_items = 3)]
    rule: Vec<Rule>,
    #[tf(block, max_items = 1)]
    fallback: Option<Rule>,
    #[tf(block)]
    zone: Set<Zone>,
}

#[derive(Object)]
struct Zone {
    #[tf(default = true)]
    enabled: bool,
    #[tf(block)]
    rule: Vec<Rule>,
}

#[derive(Object)]
struct Rule {
    port: u16,
    #[tf(default = "tcp")]
    protocol: String,
}

#[derive(Object)]
struct FirewallV0 {
    title: String,
    ports: Vec<u16>,
}

#[derive(Object)]
struct FirewallV1 {
    name: String,
    ports: Vec<u16>,
}

impl Lifecycle for Firewall {
    type Client = String;

    async fn create(_: &String, req: Create<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn read(_: &String, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn update(_: &String, req: Update<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn delete(_: &String, _: Delete<Self>) -> Result<()> {
        Ok(())
    }

    fn upgrades() -> Upgrades<Self> {
        Upgrades::new()
            .step(0, |old: FirewallV0| Ok(FirewallV1 { name: old.title, ports: old.ports }))
            .step(1, |old: FirewallV1| {
                let rules = old.ports.into_iter().map(|port| Rule { port, protocol: "tcp".into() });
                Ok(Self {
                    name: old.name,
                    rule: rules.collect(),
                    fallback: None,
                    zone: Set::default(),
                })
            })
    }
}

/// Has a nested attribute, but old clients know no actions and so need not mind.
#[derive(Action)]
struct Knock {
    rule: Rule,
}

impl Perform for Knock {
    type Client = String;

    async fn invoke(_: &String, req: Invoke<Self>) -> Result<()> {
        req.progress.send(req.input.rule.port).await;
        Ok(())
    }
}

#[derive(DataSource)]
struct Echo {
    rules: Vec<Rule>,
}

impl Lookup for Echo {
    type Client = String;

    async fn read(_: &String, req: Fetch<Self>) -> Result<Self> {
        Ok(req.input)
    }
}

fn main() -> ExitCode {
    println!("printed before serve");
    let server =
        Server::new::<Probe>().resource::<Chatter>().resource::<Firewall>().action::<Knock>();
    match std::env::var("PROBE_VARIANT").as_deref() {
        Ok("nested") => server.data_source::<Echo>(),
        Ok("pinned-5") => server.protocol(Protocol::V5),
        Ok("pinned-6") => server.protocol(Protocol::V6),
        _ => server,
    }
    .serve()
}
