//! Every trait that authors implement: once with all its methods, and once with the fewest.

use std::rc::Rc;
use std::time::Duration;

use provider_sdk::prelude::*;
use provider_sdk::schema::{Field, ResourceSchema, Schema, Shape};
use provider_sdk::validate::{Validator, range};
use provider_sdk::value::Value;
use provider_sdk::{Function, Model, Untyped, UntypedLifecycle, UntypedLookup};

use crate::words::*;

pub fn register(server: Server<()>) -> Server<()> {
    let schema = Schema::new([
        Field::new("name", Shape::STRING).identity(),
        Field::new("ttl", Shape::NUMBER.or_null()).validate::<u32, _>(range(60..)),
    ]);
    server
        .resource::<WholeLogical>()
        .resource::<LeastLogical>()
        .untyped_resource(ResourceSchema::new("whole_untyped", schema).import_id("{name}"), Whole)
        .untyped_resource(ResourceSchema::new("least_untyped", schema), Least)
        .untyped_data_source("untyped", Schema::new([]), Least)
}

/// Fails after an await across a value that is not `Send`, which any call may hold.
async fn refuse<T>() -> Result<T> {
    let reason = Rc::new("this provider has no API");
    std::future::ready(()).await;
    Err(Error::new(&reason)).context("calling")
}

impl Configure for WordsProvider {
    type Client = ();
    async fn configure(_: Setup<Self>) -> Result<()> { refuse().await }
}

impl Lifecycle for WordsResource {
    type Client = ();
    async fn create(_: &(), _: Create<Self>) -> Result<Self> { refuse().await }
    async fn read(_: &(), _: Read<Self>) -> Result<Option<Self>> { refuse().await }
    async fn update(_: &(), _: Update<Self>) -> Result<Self> { refuse().await }
    async fn delete(_: &(), _: Delete<Self>) -> Result<()> { refuse().await }
    async fn import(_: &(), _: Import<Self>) -> Result<Self> { refuse().await }
    async fn plan(_: Option<&()>, _: Plan<Self>) -> Result<()> { refuse().await }
    fn move_from(_: Move<Self>) -> Result<Option<Self>> { Ok(None) }

    fn upgrades() -> Upgrades<Self> {
        Upgrades::new().step(0, |old: Part| Ok(old)).raw_step(1, |raw| raw.value())
    }

    fn identity_upgrades() -> Upgrades<Self::Identity> {
        Upgrades::new().raw_step(0, |raw| raw.value())
    }
}

impl Search for WordsResource {
    type Filter = Filter;

    async fn list(_: &(), req: List<Self>) -> Result<()> {
        let name = req.filter.prefix.unwrap_or_default();
        req.results.send_identity("a", &WordsResourceIdentity { zone: "north".into(), name }).await;
        refuse().await
    }
}

impl Lifecycle for ExactResource {
    type Client = ();
    async fn create(_: &(), req: Create<Self>) -> Result<Self> { Ok(req.input) }
    async fn read(_: &(), req: Read<Self>) -> Result<Option<Self>> { req.prior().map(Some) }
    async fn delete(_: &(), _: Delete<Self>) -> Result<()> { Ok(()) }
}

impl Lifecycle for OwnIdentity {
    type Client = ();
    async fn create(_: &(), req: Create<Self>) -> Result<Self> { Ok(req.input) }
    async fn read(_: &(), req: Read<Self>) -> Result<Option<Self>> { req.prior().map(Some) }
    async fn delete(_: &(), _: Delete<Self>) -> Result<()> { Ok(()) }
    fn identity(_: &(), _: &Self) -> Result<WordsIdentity> { Err("no identity".into()) }
}

#[derive(Resource)]
struct WholeLogical {
    #[tf(validate(Even, Positive))]
    size: u8,
}

impl Logical for WholeLogical {
    type Client = ();
    async fn create(_: &(), _: Create<Self>) -> Result<Self> { refuse().await }
    async fn update(_: &(), _: Update<Self>) -> Result<Self> { refuse().await }
    async fn import(_: &(), _: Import<Self>) -> Result<Self> { refuse().await }
    async fn plan(_: Option<&()>, _: Plan<Self>) -> Result<()> { refuse().await }
    fn move_from(_: Move<Self>) -> Result<Option<Self>> { Ok(None) }
    fn upgrades() -> Upgrades<Self> { Upgrades::default() }
}

#[derive(Resource)]
struct LeastLogical {}

impl Logical for LeastLogical {
    type Client = ();
    async fn create(_: &(), req: Create<Self>) -> Result<Self> { Ok(req.input) }
}

impl Lookup for WordsDataSource {
    type Client = ();
    async fn read(_: &(), _: Fetch<Self>) -> Result<Self> { refuse().await }
}

impl Lookup for ExactDataSource {
    type Client = ();
    async fn read(_: &(), req: Fetch<Self>) -> Result<Self> { Ok(req.input) }
}

impl Lease for WordsEphemeral {
    type Client = ();
    async fn open(_: &(), _: Open<Self>) -> Result<Self> { refuse().await }
    async fn close(_: &(), _: Close<Self>) -> Result<()> { refuse().await }

    async fn renew(_: &(), req: Renew<Self>) -> Result<()> {
        req.renewal.after(Duration::from_secs(1));
        refuse().await
    }
}

impl Lease for ExactEphemeral {
    type Client = ();
    async fn open(_: &(), req: Open<Self>) -> Result<Self> { Ok(req.input) }
}

impl Perform for WordsAction {
    type Client = ();
    async fn plan(_: Option<&()>, _: Preview<Self>) -> Result<()> { refuse().await }
    async fn invoke(_: &(), _: Invoke<Self>) -> Result<()> { refuse().await }
}

impl Perform for ExactAction {
    type Client = ();
    async fn invoke(_: &(), req: Invoke<Self>) -> Result<()> { Ok(req.progress.send("done").await) }
}

struct Whole;

impl UntypedLifecycle for Whole {
    type Client = ();
    async fn create(&self, _: &(), _: Create<Untyped>) -> Result<Untyped> { refuse().await }
    async fn read(&self, _: &(), _: Read<Untyped>) -> Result<Option<Untyped>> { refuse().await }
    async fn update(&self, _: &(), _: Update<Untyped>) -> Result<Untyped> { refuse().await }
    async fn delete(&self, _: &(), _: Delete<Untyped>) -> Result<()> { refuse().await }
    async fn plan(&self, _: Option<&()>, _: Plan<Untyped>) -> Result<()> { refuse().await }
    fn upgrades(&self) -> Upgrades<Untyped> { Upgrades::new() }
}

pub struct Least;

impl UntypedLifecycle for Least {
    type Client = ();
    async fn create(&self, _: &(), req: Create<Untyped>) -> Result<Untyped> { Ok(req.input) }
    async fn read(&self, _: &(), req: Read<Untyped>) -> Result<Option<Untyped>> { req.prior().map(Some) }
    async fn update(&self, _: &(), req: Update<Untyped>) -> Result<Untyped> { Ok(req.input) }
    async fn delete(&self, _: &(), _: Delete<Untyped>) -> Result<()> { Ok(()) }
}

impl UntypedLookup for Least {
    type Client = ();
    async fn read(&self, _: &(), req: Fetch<Untyped>) -> Result<Untyped> { Ok(req.input) }
}

struct Even;

impl Validator<u8> for Even {
    fn validate(&self, value: &u8) -> Diagnostics {
        if value % 2 == 0 { Diagnostics::new() } else { Error::new("must be even").into() }
    }

    fn describe(&self) -> Option<String> { Some("be even".into()) }
    fn faults(&self) -> Vec<String> { Vec::new() }
}

struct Positive;

impl Validator<u8> for Positive {
    fn validate(&self, value: &u8) -> Diagnostics { range(1..).validate(value) }
}

/// The traits that only the macros implement serve as bounds.
fn derived_traits() {
    fn all<P: Provider, R: Resource, D: DataSource, E: Ephemeral, A: Action, I: Identity, O: Object, M: Model, F: Function>() {}
    all::<WordsProvider, WordsResource, WordsDataSource, WordsEphemeral, WordsAction, WordsIdentity, Part, Host, words_function>();

    fn lifecycle<R: Lifecycle<Client = ()>>() {}
    lifecycle::<LeastLogical>();
}

/// One author's call may call another's.
async fn calls<R: Lifecycle>(client: &R::Client, create: Create<R>, read: Read<R>) -> Result<Option<R>> {
    R::create(client, create).await?;
    R::read(client, read).await
}

/// An author's own macro or function may use the SDK's `tracing`.
fn logs() {
    provider_sdk::tracing::info!(size = 1, "logged");
}
