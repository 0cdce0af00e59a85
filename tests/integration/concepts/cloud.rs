//! An API in memory, with a provider, a resource and a data source for it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use provider_sdk::prelude::*;
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Cloud {
    /// Each machine's size.
    machines: Arc<Mutex<BTreeMap<String, u32>>>,
    events: watch::Sender<Vec<String>>,
}

impl Cloud {
    pub fn server(&self) -> Server<Cloud> {
        Server::new::<Settings>()
            .with_client(self.clone())
            .provider_meta::<Meta>()
            .resource::<Machine>()
            .data_source::<Quota>()
    }

    pub fn machines(&self) -> MutexGuard<'_, BTreeMap<String, u32>> {
        self.machines.lock().unwrap()
    }

    pub fn note(&self, event: impl Into<String>) {
        self.events.send_modify(|events| events.push(event.into()));
    }

    /// Notes `event` when the result is dropped.
    pub fn note_on_drop(&self, event: &'static str) -> impl Drop + use<> {
        struct Guard(Cloud, &'static str);
        impl Drop for Guard {
            fn drop(&mut self) {
                self.0.note(self.1);
            }
        }
        Guard(self.clone(), event)
    }

    /// The events that start with `prefix`.
    pub fn events(&self, prefix: &str) -> Vec<String> {
        self.events.borrow().iter().filter(|event| event.starts_with(prefix)).cloned().collect()
    }

    pub fn forget_events(&self) {
        self.events.send_replace(Vec::new());
    }

    /// Waits for an event that starts with `prefix`.
    pub async fn until(&self, prefix: &str) {
        let mut events = self.events.subscribe();
        let found = events.wait_for(|events| events.iter().any(|e| e.starts_with(prefix)));
        let patience = std::time::Duration::from_secs(120);
        tokio::time::timeout(patience, found).await.expect(prefix).unwrap();
    }

    fn note_meta(&self, call: &str, context: &Context) -> Result<()> {
        let meta = context.provider_meta::<Meta>()?;
        let module = meta.map_or("none".into(), |meta| format!("{} {}", meta.module, meta.release));
        self.note(format!("meta of {call}: {module}"));
        Ok(())
    }
}

#[derive(Provider)]
#[tf(name = "cloud")]
pub struct Settings {
    pub region: Option<String>,
}

impl Configure for Settings {
    type Client = Cloud;

    async fn configure(_: Setup<Self>) -> Result<Cloud> {
        Ok(Cloud::default())
    }
}

#[derive(Object)]
pub struct Meta {
    module: String,
    #[tf(default = 1)]
    release: u32,
}

#[derive(Resource)]
pub struct Machine {
    #[tf(identity)]
    pub name: String,
    #[tf(default = 1)]
    pub size: u32,
    #[tf(computed, stable)]
    pub url: String,
}

impl Machine {
    pub fn new(name: String, size: u32) -> Self {
        Self { url: format!("cloud://{name}"), name, size }
    }

    fn store(cloud: &Cloud, input: MachineInput) -> Self {
        cloud.machines().insert(input.name.clone(), input.size);
        Self::new(input.name, input.size)
    }
}

impl Lifecycle for Machine {
    type Client = Cloud;

    async fn create(cloud: &Cloud, req: Create<Self>) -> Result<Self> {
        cloud.note_meta(&format!("create {}", req.input.name), &req.context)?;
        if let Some(event) = req.input.name.strip_prefix("after ") {
            cloud.until(event).await;
        }
        Ok(Self::store(cloud, req.input))
    }

    async fn read(cloud: &Cloud, req: Read<Self>) -> Result<Option<Self>> {
        let name = req.identity.name;
        cloud.note_meta(&format!("read {name}"), &req.context)?;
        Ok(cloud.machines().get(&name).map(|size| Self::new(name.clone(), *size)))
    }

    async fn update(cloud: &Cloud, req: Update<Self>) -> Result<Self> {
        Ok(Self::store(cloud, req.input))
    }

    async fn delete(cloud: &Cloud, req: Delete<Self>) -> Result<()> {
        cloud.machines().remove(&req.prior.name);
        Ok(())
    }

    async fn plan(cloud: Option<&Cloud>, req: Plan<Self>) -> Result<()> {
        cloud.map_or(Ok(()), |cloud| cloud.note_meta("plan", &req.context))
    }

    fn move_from(req: Move<Self>) -> Result<Option<Self>> {
        (req.type_name == "cloud_server").then(|| req.state.read()).transpose()
    }
}

#[derive(DataSource)]
pub struct Quota {
    pub project: String,
    #[tf(computed)]
    pub machines: u32,
}

impl Lookup for Quota {
    type Client = Cloud;

    async fn read(cloud: &Cloud, req: Fetch<Self>) -> Result<Self> {
        cloud.note_meta("quota", &req.context)?;
        if req.input.project == "future" {
            return Err(Error::new("The project does not exist yet.").deferrable());
        }
        Ok(req.input.with(QuotaComputed { machines: 8 }))
    }
}
