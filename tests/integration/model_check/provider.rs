//! The provider `model`, which serves any number of generated and derived resource types.

use std::sync::Arc;

use provider_sdk::schema::{Field, Schema, Shape};
use provider_sdk::value::Value;
use provider_sdk::{
    Create, Delete, Read, Result, Server, Setup, Untyped, UntypedLifecycle, Update, Upgrades,
};

use super::api::Api;
use super::derived::Derived;
use super::releases::{Release, upgrade};
use super::spec::Node;
use super::terraform::values::get;
use super::terraform::{Connection, Provider, Session, Target, Walk};

/// A resource type over both releases of its provider.
#[derive(Clone)]
pub struct Model {
    pub node: Node,
    /// The struct that `node` describes. Without one, the schema is built at run time.
    pub derived: Option<&'static Derived>,
}

/// A resource type as one release has it.
#[derive(Clone)]
pub struct Served {
    /// Without the provider's name.
    name: String,
    derived: Option<&'static Derived>,
    version: u32,
    pub node: Arc<Node>,
    pub api: Api,
}

pub struct Client {
    region: Value,
    types: Arc<[Served]>,
}

impl Client {
    pub fn region(&self) -> Value {
        self.region.clone()
    }

    pub fn served(&self, name: &str) -> &Served {
        self.types.iter().find(|served| served.name == name).unwrap()
    }
}

/// The provider block.
pub fn provider_config(region: Value) -> Value {
    Value::Object([("region", region)].into_iter().collect())
}

impl From<Node> for Model {
    fn from(node: Node) -> Self {
        Self { node, derived: None }
    }
}

impl Model {
    /// `index` tells the generated types of one provider apart.
    pub fn serve(&self, index: usize, release: Release, api: &Api) -> Served {
        Served {
            name: self.derived.map_or_else(|| format!("t{index}"), |derived| derived.name.into()),
            derived: self.derived,
            version: (release == Release::New && self.node.has_renamed_field()).into(),
            node: Arc::new(self.node.in_release(release)),
            api: api.clone(),
        }
    }

    /// Whether the SDK's own rules accept the schema.
    pub fn is_accepted(&self) -> bool {
        let is_accepted =
            |release| server(&[self.serve(0, release, &Api::default())]).check().is_ok();
        is_accepted(Release::New) && (!self.node.has_history() || is_accepted(Release::Old))
    }
}

impl Served {
    pub fn type_name(&self) -> String {
        format!("model_{}", self.name)
    }

    /// Terraform's view of this type, in a provider that has no other.
    pub fn install(&self) -> Installed {
        let direct = server(std::slice::from_ref(self)).direct();
        Installed::new(move || direct.connect(), &self.type_name())
    }
}

/// One resource type of a provider that Terraform can start.
pub struct Installed {
    connect: Box<dyn Fn() -> Connection>,
    provider_block: Target,
    pub target: Arc<Target>,
}

impl Installed {
    /// `connect` starts an instance of the provider.
    pub fn new(connect: impl Fn() -> Connection + 'static, type_name: &str) -> Self {
        let Provider { config, resources, .. } = Provider::new(&connect());
        let target = Arc::clone(&resources[type_name]);
        Self { connect: Box::new(connect), provider_block: config, target }
    }

    /// Starts and configures an instance, as Terraform does for each walk of its graph.
    pub fn walk(&self, provider_config: &Value) -> Walk<'_> {
        let session = Session::new((self.connect)());
        let mut configuring = session.walk(&self.provider_block);
        configuring.refuses_warnings = true;
        configuring.configure(provider_config).unwrap();

        let mut walk = session.walk(&self.target);
        // A provider whose configuration is unknown may warn that it cannot refresh.
        walk.refuses_warnings = !provider_config.has_unknown();
        walk
    }
}

/// Of several types with one name, the first is served.
pub fn server(types: &[Served]) -> Server<Client> {
    let shared: Arc<[Served]> = types.into();
    let schema = Schema::new([Field::new("region", Shape::STRING.or_null())]);
    let mut server = Server::untyped("model", schema, async move |setup: Setup<Untyped>| {
        Ok(Client { region: get(&setup.input.0, "region").clone(), types: Arc::clone(&shared) })
    });
    for (at, served) in types.iter().enumerate() {
        if types[..at].iter().any(|earlier| earlier.name == served.name) {
            continue;
        }
        server = match served.derived {
            Some(derived) => (derived.register)(server),
            None => {
                let schema = served.node.resource(&served.name).version(served.version);
                server.untyped_resource(schema, served.clone())
            }
        };
    }
    server
}

impl UntypedLifecycle for Served {
    type Client = Client;

    async fn create(&self, _: &Client, req: Create<Untyped>) -> Result<Untyped> {
        self.api.create(&self.node, &req.input.0, req.planned.value()).map(Untyped)
    }

    async fn read(&self, _: &Client, req: Read<Untyped>) -> Result<Option<Untyped>> {
        let name = get(&req.identity.0, "name").as_str().unwrap();
        Ok(self.api.read(&self.node, name).map(Untyped))
    }

    async fn update(&self, _: &Client, req: Update<Untyped>) -> Result<Untyped> {
        self.api.update(&self.node, &req.input.0, req.planned.value()).map(Untyped)
    }

    async fn delete(&self, _: &Client, req: Delete<Untyped>) -> Result<()> {
        self.api.delete(get(&req.prior.0, "name").as_str().unwrap());
        Ok(())
    }

    fn upgrades(&self) -> Upgrades<Untyped> {
        match self.version {
            0 => Upgrades::new(),
            _ => Upgrades::new().raw_step(0, |old| Ok(upgrade(old.value()?))),
        }
    }
}
