//! A provider over a mock API, in which one mistake can be planted. Its first apply hides each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use provider_sdk::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mistake {
    #[default]
    None,
    UpdateForgetsAField,
    UpdateOmitsNull,
    UpdateOmitsZero,
    UpdateOmitsFalse,
    UpdateOmitsAnEmptySet,
    UpdateOnlyAddsKeys,
    UpdateOnlyAddsElements,
    UpdateKeepsARemovedObject,
    UpdateKeepsTheOldVariant,
    UpdateIgnoresOrder,
    UpdateResetsAnotherField,
    UpdateReturnsAStaleRevision,
    UpdatePanicsOnAnEmptyList,
    UpdateFailsHalfway,
    CreateForgetsAField,
    NestedFieldIsNotSent,
    ChoiceIsMisspelt,
    NumberOverflows,
    TextIsCutShort,
    SecretIsNotUpdated,
    ApiCannotChangeAField,
    ApiSortsAList,
    ApiLowersCase,
    ReadTakesAFieldFromState,
    ReadFailsOnAnEmptyText,
    ReadFailsWhenGone,
    ReadKeepsWhatIsGone,
    DeleteDoesNothing,
}

#[derive(Clone, Default)]
pub struct Api {
    mistake: Mistake,
    data: Arc<Mutex<Data>>,
}

#[derive(Default)]
pub struct Data {
    pub networks: BTreeSet<String>,
    pub services: BTreeMap<String, Service>,
    /// Each URL that the API was ever given.
    pub urls: BTreeSet<String>,
    /// Each service that it ever stored.
    pub writes: usize,
    reads: u64,
}

pub fn server(mistake: Mistake) -> (Server<Api>, Api) {
    let api = Api { mistake, ..Api::default() };
    let server = Server::new::<Mesh>().resource::<Network>().resource::<Service>();
    (server.with_client(api.clone()), api)
}

#[derive(Provider)]
struct Mesh {}

impl Configure for Mesh {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Ok(Api::default())
    }
}

#[derive(Resource)]
struct Network {
    #[tf(identity)]
    name: String,
    /// Changes when another resource is applied.
    #[tf(computed)]
    services: usize,
    /// Changes by itself.
    #[tf(computed)]
    reads: u64,
}

#[derive(Resource, Clone)]
pub struct Service {
    #[tf(identity)]
    name: String,
    #[tf(replace)]
    network: String,
    #[tf(validate(range(1..=1000)))]
    replicas: u32,
    #[tf(validate(length(..=64)))]
    description: Option<String>,
    priority: Option<u8>,
    owner_id: Option<u64>,
    #[tf(default = false)]
    public: bool,
    #[tf(default = Tier::Hot)]
    tier: Tier,
    #[tf(optional)]
    labels: BTreeMap<String, String>,
    #[tf(optional)]
    zones: BTreeSet<String>,
    command: Vec<String>,
    source: Source,
    health: Option<Health>,
    #[tf(block)]
    rule: Vec<Rule>,
    #[tf(sensitive)]
    password: String,
    #[tf(sensitive, unreturned)]
    token: Option<String>,
    #[tf(computed)]
    revision: usize,
}

#[derive(Object, Clone, Copy, PartialEq)]
enum Tier {
    Hot,
    Warm,
    Cold,
    Frozen,
}

#[derive(Object, Clone, PartialEq)]
enum Source {
    Image(String),
    Script(String),
}

#[derive(Object, Clone, PartialEq)]
struct Health {
    url: String,
    every: Option<std::time::Duration>,
}

#[derive(Object, Clone, PartialEq)]
struct Rule {
    #[tf(validate(range(1..=65535)))]
    port: u32,
    from: Option<std::net::IpAddr>,
    comment: Option<String>,
}

impl Api {
    pub fn data(&self) -> MutexGuard<'_, Data> {
        self.data.lock().unwrap()
    }

    fn has(&self, mistake: Mistake) -> bool {
        self.mistake == mistake
    }

    fn network(&self, name: String) -> Option<Network> {
        let mut data = self.data();
        data.reads += 1;
        let services = data.services.values().filter(|service| service.network == name).count();
        data.networks.contains(&name).then_some(Network { name, services, reads: data.reads })
    }

    /// Stores a service, and answers with it.
    fn put(&self, mut service: Service) -> Result<Service> {
        if service.rule.iter().any(|rule| rule.port == 65535) {
            return Err("422: port 65535 is reserved".into());
        }
        if !service.zones.iter().all(|zone| zone.is_ascii()) {
            return Err("422: no such zone".into());
        }
        match self.mistake {
            Mistake::NestedFieldIsNotSent => service.rule.iter_mut().for_each(|r| r.comment = None),
            Mistake::ChoiceIsMisspelt if service.tier == Tier::Frozen => service.tier = Tier::Hot,
            Mistake::NumberOverflows => service.replicas %= 256,
            Mistake::TextIsCutShort => service.description.iter_mut().for_each(|d| d.truncate(32)),
            Mistake::ApiSortsAList => service.command.sort(),
            Mistake::ApiLowersCase => {
                service.labels.values_mut().for_each(|v| *v = v.to_lowercase())
            }
            _ => {}
        }
        let mut data = self.data();
        data.urls.extend(service.health.iter().map(|health| health.url.clone()));
        data.writes += 1;
        service.revision = data.writes;
        service.token = None;
        data.services.insert(service.name.clone(), service.clone());
        Ok(service)
    }

    /// Some providers return the API's answer, and some what they were asked for.
    fn result(&self, wanted: Service, answer: Service) -> Service {
        use Mistake::{ApiCannotChangeAField, ApiLowersCase, ApiSortsAList};
        match self.mistake {
            Mistake::None | ApiCannotChangeAField | ApiLowersCase | ApiSortsAList => answer,
            _ => Service { revision: answer.revision, ..wanted },
        }
    }
}

impl Lifecycle for Network {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        api.data().networks.insert(req.input.name.clone());
        Ok(api.network(req.input.name).unwrap())
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        Ok(api.network(req.identity.name))
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.data().networks.remove(&req.prior.name);
        Ok(())
    }
}

impl Lifecycle for Service {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let wanted = req.input.with(ServiceComputed { revision: 0 });
        let mut body = wanted.clone();
        if api.has(Mistake::CreateForgetsAField) {
            body.priority = None;
        }
        Ok(api.result(wanted, api.put(body)?))
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let found = api.data().services.get(&req.identity.name).cloned();
        match (found, api.mistake) {
            (None, Mistake::ReadFailsWhenGone) => Err("404: no such service".into()),
            (None, Mistake::ReadKeepsWhatIsGone) => req.prior().map(Some),
            (Some(service), Mistake::ReadTakesAFieldFromState) => {
                Ok(Some(Self { priority: req.stored.get(Self::PRIORITY)?.known(), ..service }))
            }
            (Some(service), Mistake::ReadFailsOnAnEmptyText)
                if service.description.as_deref() == Some("") =>
            {
                Err("missing field `description`".into())
            }
            (found, _) => Ok(found),
        }
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let old = req.prior;
        let wanted = req.input.with(ServiceComputed { revision: old.revision });
        let mut body = wanted.clone();
        let as_set = |words: &[String]| words.iter().cloned().collect::<BTreeSet<_>>();
        match api.mistake {
            Mistake::UpdateForgetsAField => body.replicas = old.replicas,
            Mistake::UpdateOmitsNull => body.description = body.description.or(old.description),
            Mistake::UpdateOmitsZero if body.priority == Some(0) => body.priority = old.priority,
            Mistake::UpdateOmitsFalse => body.public |= old.public,
            Mistake::UpdateOmitsAnEmptySet if body.zones.is_empty() => body.zones = old.zones,
            Mistake::UpdateOnlyAddsKeys => {
                body.labels = old.labels.into_iter().chain(body.labels).collect()
            }
            Mistake::UpdateOnlyAddsElements if !body.zones.is_empty() => {
                body.zones.extend(old.zones)
            }
            Mistake::UpdateKeepsARemovedObject => body.health = body.health.or(old.health),
            Mistake::UpdateKeepsTheOldVariant if matches!(body.source, Source::Image(_)) => {
                if let Source::Script(_) = old.source {
                    body.source = old.source;
                }
            }
            Mistake::UpdateIgnoresOrder if as_set(&body.command) == as_set(&old.command) => {
                body.command = old.command;
            }
            Mistake::UpdateResetsAnotherField if body.description == old.description => {
                body.description = None;
            }
            Mistake::UpdateReturnsAStaleRevision => return api.put(body).map(|_| wanted),
            Mistake::UpdatePanicsOnAnEmptyList => body.command[0].shrink_to_fit(),
            Mistake::UpdateFailsHalfway => drop(api.put(Self { rule: Vec::new(), ..old })?),
            Mistake::SecretIsNotUpdated => body.password = old.password,
            Mistake::ApiCannotChangeAField => body.tier = old.tier,
            _ => {}
        }
        Ok(api.result(wanted, api.put(body)?))
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        if !api.has(Mistake::DeleteDoesNothing) {
            api.data().services.remove(&req.prior.name);
        }
        Ok(())
    }
}
