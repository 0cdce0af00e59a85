//! A provider over a mock API, which can be given one fault.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    /// The API changes the case of what it is given, so the plan never empties.
    Shouts,
    /// The plan is empty only after a `read`, which leaves a note in private data.
    NeedsRefresh,
    ImportDropsPorts,
    FailsWhenGone,
    DeleteDoesNothing,
}

#[derive(Clone, Default)]
pub struct Api {
    fault: Fault,
    pub users: Arc<Mutex<BTreeMap<String, User>>>,
}

impl Api {
    fn store(&self, mut user: User) {
        if self.fault == Fault::Shouts {
            user.team = user.team.to_uppercase();
            user.password = user.password.to_uppercase();
        }
        self.users.lock().unwrap().insert(user.name.clone(), user);
    }
}

pub const ADA: &str = r#"
resource "demo_user" "ada" {
  name     = "ada"
  team     = "engines"
  password = "hunter2"
  ports    = [80, 443]
}"#;

pub fn server(fault: Fault) -> (Server<Api>, Api) {
    let api = Api { fault, ..Api::default() };
    let server = Server::new::<Demo>().resource::<User>().list::<User>().action::<Greet>();
    (server.with_client(api.clone()), api)
}

pub fn workspace(fault: Fault) -> (Workspace, Api) {
    let (server, api) = server(fault);
    let mut tf = Workspace::new(server);
    tf.config(ADA);
    (tf, api)
}

#[derive(Provider)]
#[tf(name = "demo")]
struct Demo {}

impl Configure for Demo {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Err("the tests bring their own client".into())
    }
}

#[derive(Clone, Resource)]
pub struct User {
    #[tf(identity)]
    pub name: String,
    pub team: String,
    #[tf(sensitive)]
    pub password: String,
    pub ports: Option<Vec<u16>>,
    #[tf(computed)]
    pub revision: u32,
}

impl Lifecycle for User {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let user = req.input.with(UserComputed { revision: 1 });
        api.store(user.clone());
        Ok(user)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        provider_sdk::tracing::info!("looking for {}", req.identity.name);
        let mut user = api.users.lock().unwrap().get(&req.identity.name).cloned();
        let importing = req.stored.value().get(&"team".into())?.is_null();
        match (api.fault, &mut user) {
            (Fault::FailsWhenGone, None) => return Err("404 Not Found".into()),
            (Fault::ImportDropsPorts, Some(user)) if importing => user.ports = None,
            (Fault::NeedsRefresh, _) => req.context.set_private("read", &true)?,
            _ => {}
        }
        Ok(user)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let user = req.input.with(UserComputed { revision: req.prior.revision + 1 });
        api.store(user.clone());
        Ok(user)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        if api.fault != Fault::DeleteDoesNothing {
            api.users.lock().unwrap().remove(&req.prior.name);
        }
        Ok(())
    }

    async fn plan(api: Option<&Api>, req: Plan<Self>) -> Result<()> {
        let faulty = api.is_some_and(|api| api.fault == Fault::NeedsRefresh);
        if faulty && req.context.private::<bool>("read")?.is_none() {
            req.set_unknown(Self::REVISION)?;
        }
        Ok(())
    }
}

#[derive(Object)]
pub struct Filter {
    team: String,
}

impl Search for User {
    type Filter = Filter;

    async fn list(api: &Api, req: List<Self>) -> Result<()> {
        let users = api.users.lock().unwrap().clone();
        for user in users.values().filter(|user| user.team == req.filter.team) {
            req.results.send(format!("{} of {}", user.name, user.team), user).await;
        }
        Ok(())
    }
}

#[derive(Action)]
struct Greet {
    name: String,
}

impl Perform for Greet {
    type Client = Api;

    async fn invoke(_: &Api, req: Invoke<Self>) -> Result<()> {
        req.progress.send(format!("hello, {}", req.input.name)).await;
        req.progress.send("goodbye").await;
        Ok(())
    }
}
