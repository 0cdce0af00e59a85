//! A provider of lockers and shared rules, and its API, which is careless with secrets.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use provider_sdk_rest::OAuth2;
use provider_sdk_rest::prelude::*;
use serde_json::{Value, json};

use crate::server::{Answer, Mock, Received, empty, json, text};

pub const CLIENT_SECRET: &str = "client secret/1";
const ACCESS_TOKEN: &str = "bearer-of-news";

/// What the API makes up, and must not be found in any recording.
pub const API_SECRETS: [&str; 7] = [
    ACCESS_TOKEN,
    "issued-to",
    "7654321",
    "not-in-the-struct",
    "crumbs",
    "spare key",
    "signed-link",
];

#[derive(Provider)]
struct Vault {
    #[tf(env = "VAULT_ENDPOINT")]
    endpoint: Url,
    #[tf(env = "VAULT_SECRET", sensitive)]
    secret: String,
}

impl Configure for Vault {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        Client::builder(req.input.endpoint)
            .auth(OAuth2::new("/token", "me", req.input.secret))
            .backoff(Duration::from_millis(1), Duration::from_millis(1))
            .build()
    }
}

pub fn server() -> Server<Client> {
    Server::new::<Vault>().rest::<Locker>().resource::<Rule>().data_source::<Spare>()
}

#[derive(Resource)]
#[tf(timeouts(create = "12m"))]
struct Locker {
    #[tf(identity)]
    name: String,
    label: Option<String>,
    #[tf(sensitive)]
    phrase: Option<String>,
    #[tf(sensitive)]
    digits: Option<u16>,
    #[tf(computed, stable, sensitive)]
    code: String,
    #[tf(computed, stable, sensitive)]
    serial: u32,
    #[tf(computed, stable)]
    link: String,
}

impl Rest for Locker {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "lockers",
        item = "lockers/{name}",
        ready = Status::at("status", &["ready"]),
    };
}

/// One entry of a list that can only be read and written whole.
#[derive(Resource)]
struct Rule {
    #[tf(identity)]
    name: String,
}

async fn rules(client: &Client) -> Result<Vec<String>> {
    client.get("rules").send().await?.document()?.to_serde()
}

async fn edit_rules(
    client: &Client,
    call: &Context,
    edit: impl Fn(&mut Vec<String>),
) -> Result<()> {
    let _turn = call.lock("rules").await?;
    let mut all = rules(client).await?;
    edit(&mut all);
    let body = Document::from_serde(&all)?;
    client.put("rules").query("nonce", fastrand::u64(..)).json(&body).send().await.map(drop)
}

impl Lifecycle for Rule {
    type Client = Client;

    async fn create(client: &Client, req: Create<Self>) -> Result<Self> {
        edit_rules(client, &req.context, |all| all.push(req.input.name.clone())).await?;
        Ok(req.input)
    }

    async fn read(client: &Client, req: Read<Self>) -> Result<Option<Self>> {
        let name = req.identity.name;
        Ok(rules(client).await?.contains(&name).then_some(Self { name }))
    }

    async fn delete(client: &Client, req: Delete<Self>) -> Result<()> {
        edit_rules(client, &req.context, |all| all.retain(|name| *name != req.prior.name)).await
    }
}

/// Nothing says that its answer is a secret until `read` has returned.
#[derive(DataSource)]
struct Spare {
    #[tf(computed, sensitive)]
    value: String,
}

impl Lookup for Spare {
    type Client = Client;

    async fn read(client: &Client, _: Fetch<Self>) -> Result<Self> {
        let answer = client.get("spare").send().await?;
        Ok(Self { value: String::from_utf8(answer.bytes().to_vec())? })
    }
}

#[derive(Default)]
struct Store {
    lockers: BTreeMap<String, Value>,
    rules: Vec<Value>,
}

/// A locker with the label `stuck` never gets ready. The first request for one labelled `flaky`
/// gets a 429 that asks for a pause of ten minutes.
pub fn api() -> Mock {
    let store = Mutex::new(Store::default());
    Mock::new(move |request| {
        if request.path() == "/token" {
            return json(200, json!({"access_token": ACCESS_TOKEN}));
        }
        assert_eq!(request.header("authorization"), Some(&*format!("Bearer {ACCESS_TOKEN}")));
        let answer = store.lock().unwrap().answer(request);
        answer.header("Set-Cookie", "session=crumbs").header("X-Request-Id", request.index)
    })
}

impl Store {
    fn answer(&mut self, request: &Received) -> Answer {
        let path: Vec<_> = request.path().split('/').skip(2).collect();
        match (&*request.method, &path[..]) {
            ("GET", ["spare"]) => text(200, "spare key"),
            ("GET", ["rules"]) => json(200, json!(self.rules)),
            ("PUT", ["rules"]) => {
                self.rules = serde_json::from_str(&request.body).unwrap();
                empty(204)
            }
            ("POST", ["lockers"]) => self.create(request),
            (_, ["lockers", name]) if !self.lockers.contains_key(*name) => empty(404),
            ("DELETE", ["lockers", name]) => json(200, self.lockers.remove(*name).unwrap()),
            (_, ["lockers", name]) => {
                let locker = self.lockers.get_mut(*name).unwrap();
                let changes = request.json().as_object().cloned().unwrap_or_default();
                locker.as_object_mut().unwrap().extend(changes);
                if locker["label"] != "stuck" {
                    locker["status"] = json!("ready");
                }
                json(200, locker.clone())
            }
            _ => empty(400),
        }
    }

    fn create(&mut self, request: &Received) -> Answer {
        let mut locker = request.json();
        let name = locker["name"].as_str().unwrap().to_owned();
        if locker["label"] == "flaky" && self.rules.is_empty() {
            self.rules.push(json!("refused once"));
            return empty(429).header("Retry-After", 600);
        }
        let host = request.header("host").unwrap();
        locker["status"] = json!("starting");
        locker["code"] = json!(format!("issued-to-{name}"));
        locker["serial"] = json!(7_654_321);
        locker["link"] = json!(format!("http://{host}/v1/lockers/{name}"));
        locker["clientSecret"] = json!("not-in-the-struct");
        locker["download"] = json!("/files/1?X-Signature=signed-link&page=2");
        locker["echo"] = json!([request.header("authorization"), request.body]);
        self.lockers.insert(name, locker.clone());
        json(201, locker)
    }
}
