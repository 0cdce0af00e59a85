//! An API of things in groups, which each test makes odd in its own way.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use provider_sdk_rest::prelude::*;
use provider_sdk_testing::Workspace;
use serde_json::{Value, json};

use crate::server::{Answer, Mock, Received, empty, json};

pub const TOKEN: &str = "open-sesame";

#[derive(Provider)]
#[tf(name = "demo")]
struct Demo {
    #[tf(sensitive)]
    token: String,
    #[tf(flatten)]
    settings: provider_sdk_rest::Settings,
}

impl Configure for Demo {
    type Client = Client;

    async fn configure(req: Setup<Self>) -> Result<Client> {
        let pause = std::time::Duration::from_millis(1);
        Client::builder("https://api.invalid")
            .user_agent(user_agent!(req))
            .auth(Auth::bearer(req.input.token))
            .settings(req.input.settings)
            .backoff(pause, pause)
            .build()
    }
}

pub fn server() -> Server<Client> {
    Server::new::<Demo>()
}

pub struct Api {
    pub mock: Mock,
    store: Arc<Mutex<Store>>,
}

#[derive(Default)]
pub struct Store {
    pub things: BTreeMap<u64, Value>,
    /// Answers all requests in the API's place.
    pub outage: Option<Answer>,
    pub page_size: usize,
    /// For a test's own use.
    pub countdown: u32,
    created: u64,
}

impl Api {
    pub fn plain() -> Self {
        Self::odd(Store::answer)
    }

    pub fn odd(answer: impl Fn(&mut Store, &Received) -> Answer + Send + Sync + 'static) -> Self {
        let store = Arc::new(Mutex::new(Store { page_size: 2, ..Store::default() }));
        let shared = store.clone();
        let mock = Mock::new(move |request| {
            let mut store = shared.lock().unwrap();
            store.outage.clone().unwrap_or_else(|| answer(&mut store, request))
        });
        Self { mock, store }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap()
    }

    pub fn workspace(&self, server: Server<Client>) -> Workspace {
        let mut tf = Workspace::new(server);
        let block =
            format!("provider demo {{\n endpoint = {:?}\n token = {TOKEN:?}\n}}", self.mock.url());
        tf.file("provider.tf", block);
        tf
    }

    /// Each request but the GETs, with its body.
    pub fn writes(&self) -> Vec<String> {
        let writes = self.mock.received().into_iter().filter(|request| request.method != "GET");
        writes.map(|it| format!("{} {}", it.line(), it.body).trim().to_owned()).collect()
    }

    /// The requests that `step` causes.
    pub fn during<T>(&self, step: impl FnOnce() -> T) -> Vec<String> {
        let before = self.mock.received().len();
        step();
        self.mock.lines().split_off(before)
    }
}

impl Store {
    pub fn create(&mut self, group: &str, mut thing: Value) -> Value {
        self.created += 1;
        thing["id"] = json!(self.created);
        thing["group"] = json!(group);
        thing["revision"] = json!(1);
        self.things.insert(self.created, thing.clone());
        thing
    }

    pub fn thing(&mut self, id: u64) -> &mut Value {
        self.things.get_mut(&id).unwrap()
    }

    /// `groups/GROUP/things`, and below that a thing's ID or name.
    pub fn answer(&mut self, request: &Received) -> Answer {
        let path: Vec<_> = request.path().split('/').skip(1).collect();
        match (&*request.method, &path[..]) {
            ("POST", ["groups", group, "things"]) => json(201, self.create(group, request.json())),
            ("GET", ["groups", group, "things"]) => self.page(group, request),
            (_, ["groups", _, "things", key]) => {
                let key = percent_encoding::percent_decode_str(key).decode_utf8().unwrap();
                let mut things = self.things.iter();
                match things.find(|(id, thing)| id.to_string() == key || thing["name"] == *key) {
                    Some((&id, _)) => self.answer_about(id, request),
                    None => json(404, json!({ "message": "no such thing" })),
                }
            }
            _ => json(400, json!({ "message": "no such route" })),
        }
    }

    fn answer_about(&mut self, id: u64, request: &Received) -> Answer {
        if request.method == "DELETE" {
            self.things.remove(&id);
            return empty(204);
        }
        let thing = self.thing(id);
        if request.method == "PUT" {
            let is_own = |key: &str| ["id", "group", "revision"].contains(&key);
            thing.as_object_mut().unwrap().retain(|key, _| is_own(key));
        }
        if let Value::Object(changes) = request.json() {
            thing.as_object_mut().unwrap().extend(changes);
            thing["revision"] = json!(thing["revision"].as_u64().unwrap() + 1);
        }
        json(200, thing.clone())
    }

    fn page(&self, group: &str, request: &Received) -> Answer {
        let prefix = request.parameter("namePrefix").unwrap_or_default();
        let from = request.number("from").unwrap_or(0);
        let things = self.things.values().filter(|thing| thing["group"] == group);
        let things = things.filter(|thing| thing["name"].as_str().unwrap().starts_with(&prefix));
        let mut rest = things.skip(from);
        let answer = json(200, rest.by_ref().take(self.page_size).cloned().collect());
        if rest.next().is_none() {
            return answer;
        }
        let next = format!("?namePrefix={prefix}&from={}", from + self.page_size);
        answer.header("Link", format!("<{next}>; rel=next"))
    }
}
