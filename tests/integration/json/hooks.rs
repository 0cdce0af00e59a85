//! A provider of webhooks, and its JSON API in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use provider_sdk::Partial;
use provider_sdk::api::{self, Document};
use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

pub fn json(text: &str) -> Document {
    text.parse().unwrap()
}

#[derive(Default)]
pub struct Remote {
    pub hooks: BTreeMap<u128, Document>,
    /// The body of the last create or update.
    pub body: Document,
    pub mask: Vec<String>,
    /// Merged into each answer.
    pub distortion: Option<Document>,
    pub has_empty_answers: bool,
}

#[derive(Clone, Default)]
pub struct Api(Arc<Mutex<Remote>>);

/// Past what a float or a `u64` holds.
pub const FIRST_ID: u128 = 18_446_744_073_709_551_617;
pub const TOKEN: &str = "token-that-only-the-api-knew";

impl Api {
    pub fn remote(&self) -> MutexGuard<'_, Remote> {
        self.0.lock().unwrap()
    }

    pub fn server(&self) -> Server<Self> {
        Server::new::<Hooks>().with_client(self.clone()).resource::<Hook>()
    }

    pub fn workspace() -> (Workspace, Self) {
        let api = Self::default();
        (Workspace::new(api.server()), api)
    }

    /// Secrets are not shown, and an empty array is null.
    fn answer(&self, id: u128) -> Option<Document> {
        let remote = self.remote();
        let mut hook = remote.hooks.get(&id)?.clone();
        hook.remove("config.secret");
        hook.remove("password");
        hook.set("id", id);
        if hook.get("events").is_none_or(|events| events.items().is_empty()) {
            hook.set("events", Document::Null);
        }
        if let Some(distortion) = remote.distortion.clone() {
            hook.merge(distortion);
        }
        Some(Document::Object([("hook".into(), hook)].into()))
    }
}

#[derive(Provider)]
pub struct Hooks {}

impl Configure for Hooks {
    type Client = Api;

    async fn configure(_: Setup<Self>) -> Result<Api> {
        Ok(Api::default())
    }
}

#[derive(Resource)]
#[tf(api(rename_all = "camelCase", envelope = "hook"))]
pub struct Hook {
    #[tf(identity, api(skip))]
    owner: String,
    #[tf(identity, computed)]
    id: u128,
    #[tf(api = "config.url")]
    url: String,
    #[tf(sensitive, unreturned, api(write = "config.secret"))]
    secret: Option<String>,
    password: WriteOnly<Option<String>>,
    branch_filter: Option<String>,
    #[tf(optional)]
    events: Set<Event>,
    #[tf(default = 30, api(string))]
    timeout_seconds: u32,
    #[tf(optional, computed)]
    region: String,
    #[tf(computed, sensitive)]
    token: String,
    #[tf(block)]
    header: Vec<Header>,
    auth: Option<Auth>,
}

#[derive(Object)]
#[tf(api(rename_all = "SCREAMING_SNAKE_CASE"))]
enum Event {
    Push,
    PullRequest,
}

#[derive(Object)]
struct Header {
    name: String,
    #[tf(sensitive)]
    value: String,
}

#[derive(Object)]
#[tf(api(tag = "type"))]
enum Auth {
    Basic { user: String },
    Oidc { issuer: String },
}

impl Lifecycle for Hook {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let mut hook = json(&format!(r#"{{"region": "north", "token": "{TOKEN}"}}"#));
        hook.merge(req.body());
        let id = FIRST_ID + api.remote().hooks.len() as u128;
        api.remote().hooks.insert(id, hook);
        api.remote().body = req.body();
        let hook = req.answer(&api.answer(id).unwrap())?;
        provider_sdk::tracing::info!("created a hook with the token {}", hook.token);
        Ok(hook)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let Some(answer) = api.answer(req.identity.id) else { return Ok(None) };
        api::hide_secrets::<Self>(&answer, &req.context);
        provider_sdk::tracing::info!("received {answer}");
        req.answer(&answer).map(Some)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let mut remote = api.remote();
        remote.hooks.get_mut(&req.prior.id).unwrap().merge(req.patch());
        remote.body = req.patch();
        remote.mask = req.changed_paths();
        if remote.has_empty_answers {
            return req.answer(&Document::Null);
        }
        drop(remote);
        req.answer(&api.answer(req.prior.id).unwrap())
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remote().hooks.remove(&req.prior.id);
        Ok(())
    }
}

#[derive(Object)]
pub struct HookFilter {
    owner: String,
    #[tf(default = true)]
    whole: bool,
}

impl Search for Hook {
    type Filter = HookFilter;

    async fn list(api: &Api, req: List<Self>) -> Result<()> {
        let mut known = Partial::<Self>::new(provider_sdk::value::Value::Null);
        known.set(Self::OWNER, &req.filter.owner)?;
        let ids: Vec<_> = api.remote().hooks.keys().copied().collect();
        for answer in ids.into_iter().filter_map(|id| api.answer(id)) {
            if req.filter.whole {
                req.results.send("hook", &api::decode(&answer, &known)?).await;
            } else {
                let identity = api::identity(&api::reveal(&answer, &known))?;
                req.results.send_identity("hook", &identity).await;
            }
        }
        Ok(())
    }
}

pub fn hook(arguments: &str) -> String {
    format!("resource hooks_hook a {{\n owner = \"ada\"\n {arguments}\n}}\n")
}
