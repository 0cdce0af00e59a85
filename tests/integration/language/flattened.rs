//! Words on and about flattened structs, and a resource's struct in a data source.

use std::sync::Mutex;

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Cli, Import as By, Workspace};
use serde_json::json;

#[derive(Provider)]
struct Flat {}

type Api = Mutex<Vec<Disk>>;

impl Configure for Flat {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Ok(Api::default())
    }
}

#[derive(Clone, Debug, Object, PartialEq)]
struct Place {
    region: String,
    zone: String,
}

#[derive(Clone, Object)]
struct Owner {
    #[tf(identity)]
    project: String,
    contact: Option<String>,
}

#[derive(Clone, Object)]
struct Capacity {
    #[tf(default = 10, validate(range(1..)))]
    size: u8,
    speed: Option<u8>,
}

#[derive(Clone, Object)]
struct Mount {
    path: String,
    key: WriteOnly<Option<String>>,
    #[tf(block)]
    option: Vec<Capacity>,
}

#[derive(Clone, Resource)]
#[tf(
    import_id = "{project}/{region}/{zone}/{name}",
    timeouts(create),
    at_least_one_of(contact, mount)
)]
struct Disk {
    #[tf(identity)]
    name: String,
    #[tf(flatten, identity)]
    place: Place,
    #[tf(flatten)]
    owner: Owner,
    #[tf(flatten)]
    capacity: Capacity,
    #[tf(block)]
    mount: Vec<Mount>,
    password: WriteOnly<Option<String>>,
    #[tf(computed, depends_on(capacity))]
    price: u16,
    #[tf(computed, depends_on(contact))]
    greeting: String,
}

fn store(api: &Api, input: DiskInput) -> Disk {
    let price = u16::from(input.capacity.size) + u16::from(input.capacity.speed.unwrap_or(0));
    let greeting = format!("Dear {}", input.owner.contact.as_deref().unwrap_or("all"));
    let disk = input.with(DiskComputed { price, greeting });
    *api.lock().unwrap() = vec![disk.clone()];
    disk
}

impl Lifecycle for Disk {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        Ok(store(api, req.input))
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let wanted = req.identity;
        let is_wanted = |disk: &&Self| {
            disk.name == wanted.name
                && disk.place == wanted.place
                && disk.owner.project == wanted.owner.project
        };
        Ok(api.lock().unwrap().iter().find(is_wanted).cloned())
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        Ok(store(api, req.input))
    }

    async fn delete(api: &Api, _: Delete<Self>) -> Result<()> {
        api.lock().unwrap().clear();
        Ok(())
    }
}

/// Its whole identity lies in a flattened struct, and may change.
#[derive(Resource)]
#[tf(mutable_identity)]
struct Budget {
    #[tf(flatten, identity)]
    owner: Box<Owner>,
}

impl Lifecycle for Budget {
    type Client = Api;

    async fn create(_: &Api, req: Create<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn read(_: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let BudgetIdentity { owner: OwnerIdentity { project } } = req.identity;
        Ok(Some(Self { owner: Box::new(Owner { project, contact: None }) }))
    }

    async fn update(_: &Api, req: Update<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn delete(_: &Api, _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}

#[derive(DataSource)]
struct NamedDisk {
    name: provider_sdk::CaseInsensitive,
    #[tf(flatten, computed)]
    disk: Disk,
}

impl Lookup for NamedDisk {
    type Client = Api;

    async fn read(api: &Api, req: Fetch<Self>) -> Result<Self> {
        let disks = api.lock().unwrap();
        let disk = disks.iter().find(|disk| req.input.name == &*disk.name).ok_or("no such disk")?;
        Ok(req.input.with(NamedDiskComputed { disk: disk.clone() }))
    }
}

#[derive(DataSource)]
struct Disks {
    #[tf(computed)]
    all: Vec<Disk>,
}

impl Lookup for Disks {
    type Client = Api;

    async fn read(api: &Api, _: Fetch<Self>) -> Result<Self> {
        Ok(Self { all: api.lock().unwrap().clone() })
    }
}

fn workspace(cli: Cli) -> Workspace {
    let server = Server::new::<Flat>().with_client(Api::default());
    let server = server.resource::<Disk>().resource::<Budget>();
    Workspace::on(cli, server.data_source::<NamedDisk>().data_source::<Disks>())
}

const DISK: &str = r#"resource flat_disk a {
  name    = "data"
  region  = "north"
  zone    = "n1"
  project = "shop"
  contact = "Ada"
  size    = 20
}"#;

#[test]
fn flattened_fields_are_part_of_the_identity() {
    let mut tf = workspace(Cli::terraform());
    let identity = json!({"name": "data", "region": "north", "zone": "n1", "project": "shop"});
    assert_eq!(tf.config(DISK).apply().find("flat_disk.a").unwrap().identity, identity);
    tf.check_contract("flat_disk.a", "shop/north/n1/data");
    for (old, action) in
        [("n1", Action::Replace), ("shop", Action::Replace), ("Ada", Action::Update)]
    {
        tf.config(DISK.replace(old, "other")).plan();
        assert_eq!(tf.action("flat_disk.a"), action, "{old}");
    }
}

#[test]
fn a_flattened_identity_may_be_mutable() {
    let mut tf = workspace(Cli::terraform());
    tf.config(r#"resource flat_budget a { project = "shop" }"#).apply();
    tf.config(r#"resource flat_budget a { project = "blog" }"#).apply();
    assert_eq!(tf.action("flat_budget.a"), Action::Update);
    tf.check_import("flat_budget.a", By::identity(json!({"project": "blog"})));
}

#[test]
fn words_name_a_flattened_struct_or_its_fields() {
    let mut tf = workspace(Cli::terraform());
    tf.config(DISK).apply();
    for (old, new, unknown) in
        [("20", "30", "price"), ("size ", "speed = 1\n size ", "price"), ("Ada", "Bo", "greeting")]
    {
        let plan = tf.config(DISK.replace(old, new)).plan();
        let after = &plan.resource_changes[0].change.after;
        for name in ["price", "greeting"] {
            assert_eq!(after.get(name).is_unknown(), name == unknown, "{name} after {new}");
        }
    }
    let failure = tf.config(DISK.replace("contact", "# contact")).try_validate().unwrap_err();
    failure.error("at least one of `contact` and `mount`");
    tf.config(DISK);
}

#[test]
fn a_data_source_returns_a_resources_struct() {
    let mounted = "mount {\n path = \"/mnt\"\n key = \"hidden\"\n option {}\n }\n}";
    let config = DISK.replace('}', mounted)
        + r#"
        data flat_named_disk a { name = upper(flat_disk.a.name) }
        data flat_disks all { depends_on = [flat_disk.a] }"#;
    for cli in Cli::both() {
        let state = workspace(cli).config(&config).apply();
        let mount = json!([{"path": "/mnt", "key": null, "option": [{"size": 10, "speed": null}]}]);
        let expected = json!({
            "name": "DATA", "region": "north", "zone": "n1", "project": "shop", "contact": "Ada",
            "size": 20, "speed": null, "mount": mount, "price": 20, "greeting": "Dear Ada",
        });
        assert_eq!(state.get("data.flat_named_disk.a"), expected);
        assert_eq!(state.get("data.flat_disks.all.all[0].mount"), mount);
    }
}
