//! A provider of networks and hosts, over a mock API that keeps a list of its writes.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use provider_sdk::prelude::*;

#[derive(Clone, Default)]
pub struct Api(Arc<Mutex<Data>>);

#[derive(Default)]
pub struct Data {
    pub networks: BTreeMap<String, Network>,
    pub hosts: BTreeMap<String, Host>,
    /// Such as `create net-1`.
    pub writes: Vec<String>,
    /// The write that fails.
    pub refused: Option<&'static str>,
    /// How long a new host takes to start.
    pub boot_time: Duration,
    created: u32,
}

impl Api {
    pub fn data(&self) -> MutexGuard<'_, Data> {
        self.0.lock().unwrap()
    }

    pub fn server(&self) -> Server<Api> {
        Server::new::<Lab>()
            .resource::<Network>()
            .resource::<Host>()
            .data_source::<Census>()
            .function::<join>()
            .with_client(self.clone())
    }

    fn write(&self, verb: &str, name: &str) -> Result<MutexGuard<'_, Data>> {
        let mut data = self.data();
        let write = format!("{verb} {name}");
        if data.refused == Some(&write) {
            return Err(format!("the API refuses to {write}").into());
        }
        data.writes.push(write);
        Ok(data)
    }
}

#[derive(Provider)]
#[tf(name = "lab")]
struct Lab {
    #[tf(env = "LAB_REGION", validate(length(2..)))]
    region: Option<String>,
}

impl Configure for Lab {
    type Client = Api;

    async fn configure(req: Setup<Self>) -> Result<Api> {
        Err(format!("the tests bring their own client for {:?}", req.input.region).into())
    }
}

#[derive(Clone, Resource)]
pub struct Network {
    #[tf(identity, computed)]
    pub id: String,
    #[tf(replace)]
    pub zone: String,
    pub gateway: Option<IpAddr>,
    #[tf(optional)]
    pub tags: BTreeMap<String, String>,
    #[tf(block)]
    pub rule: Set<Rule>,
    #[tf(computed, stable, sensitive)]
    pub key: String,
}

#[derive(Clone, Object, PartialEq)]
pub struct Rule {
    #[tf(validate(range(1..)))]
    port: u16,
    #[tf(default = "tcp")]
    protocol: String,
}

impl Lifecycle for Network {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let id = format!("net-{}", api.data().created + 1);
        let mut data = api.write("create", &id)?;
        data.created += 1;
        let network =
            req.input.with(NetworkComputed { id: id.clone(), key: format!("key-of-{id}") });
        req.context.set_private("etag", &[1])?;
        data.networks.insert(id, network.clone());
        Ok(network)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        provider_sdk::tracing::debug!("looking for {}", req.identity.id);
        Ok(api.data().networks.get(&req.identity.id).cloned())
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let Self { id, key, .. } = req.prior;
        let network = req.input.with(NetworkComputed { id: id.clone(), key });
        api.write("update", &id)?.networks.insert(id, network.clone());
        Ok(network)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.write("delete", &req.prior.id)?.networks.remove(&req.prior.id);
        Ok(())
    }
}

#[derive(Clone, Resource)]
#[tf(version = 1, timeouts(create = "20m"))]
pub struct Host {
    #[tf(identity)]
    pub name: String,
    #[tf(replace)]
    pub network: Option<String>,
    pub note: Option<String>,
    #[tf(deprecated = "Use `note`.")]
    pub comment: Option<String>,
    pub facts: Option<Dynamic>,
}

#[derive(Object)]
struct HostV0 {
    label: String,
}

impl Lifecycle for Host {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let host = req.input;
        api.write("create", &host.name)?.hosts.insert(host.name.clone(), host.clone());
        req.checkpoint.set(Self::NAME, &host.name)?;
        let ready_at = tokio::time::Instant::now() + api.data().boot_time;
        let is_ready = async || Ok((tokio::time::Instant::now() >= ready_at).then_some(()));
        req.context.wait_for("the host to start", is_ready).await?;
        Ok(host)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        Ok(api.data().hosts.get(&req.identity.name).cloned())
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let host = req.input;
        assert_ne!(host.note.as_deref(), Some("panic"), "a bug");
        let boot_time = api.data().boot_time;
        tokio::time::sleep(boot_time).await;
        api.write("update", &host.name)?.hosts.insert(host.name.clone(), host.clone());
        Ok(host)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.write("delete", &req.prior.name)?.hosts.remove(&req.prior.name);
        Ok(())
    }

    fn upgrades() -> Upgrades<Self> {
        Upgrades::new().step(0, |old: HostV0| {
            Ok(Self { name: old.label, network: None, note: None, comment: None, facts: None })
        })
    }
}

/// Counts the hosts in a network.
#[derive(DataSource)]
struct Census {
    network: String,
    #[tf(computed)]
    hosts: usize,
}

impl Lookup for Census {
    type Client = Api;

    async fn read(api: &Api, req: Fetch<Self>) -> Result<Self> {
        let is_inside = |host: &&Host| host.network.as_ref() == Some(&req.input.network);
        let hosts = api.data().hosts.values().filter(is_inside).count();
        Ok(req.input.with(CensusComputed { hosts }))
    }
}

/// Joins numbers.
#[function]
fn join(#[tf(validate(length(1..)))] glue: String, #[tf(variadic)] numbers: Vec<u64>) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(&glue)
}
