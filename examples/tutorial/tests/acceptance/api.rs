//! The REST API that the provider manages, on a loopback port.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use provider_sdk_rest::Url;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

pub const TOKEN: &str = "open-sesame";
const PAGE_SIZE: usize = 2;

/// Serves until it is dropped.
pub struct Api {
    server: Arc<Server>,
    data: Arc<Mutex<Data>>,
}

/// What a test may look at and change.
#[derive(Default)]
pub struct Data {
    pub firewalls: BTreeMap<String, Value>,
    /// The body of each PATCH.
    pub patches: Vec<Value>,
    /// How many of the next requests get a 429.
    pub throttle: u32,
    /// Whether new firewalls never get ready.
    pub stuck: bool,
    created: u32,
}

impl Api {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let data = Arc::<Mutex<Data>>::default();
        let api = Self { server: server.clone(), data: data.clone() };
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let (status, body) = data.lock().unwrap().answer(&mut request);
                let mut response = Response::from_string(body.to_string()).with_status_code(status);
                if status == 429 {
                    response.add_header(Header::from_bytes("Retry-After", "0").unwrap());
                }
                // A client that has timed out is no longer listening.
                let _ = request.respond(response);
            }
        });
        api
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn data(&self) -> MutexGuard<'_, Data> {
        self.data.lock().unwrap()
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Data {
    /// Stores a firewall that is not ready yet.
    pub fn create(&mut self, mut firewall: Value) -> Value {
        self.created += 1;
        let id = format!("fw-{}", self.created);
        firewall["id"] = json!(id);
        firewall["status"] = json!("starting");
        self.firewalls.insert(id, firewall.clone());
        firewall
    }

    fn answer(&mut self, request: &mut Request) -> (u16, Value) {
        let token = request.headers().iter().find(|header| header.field.equiv("Authorization"));
        let token = token.map_or("", |header| header.value.as_str());
        if token.strip_prefix("Bearer ") != Some(TOKEN) {
            // As careless as some real APIs are.
            return (401, json!(format!("{token} is not valid")));
        }
        if self.throttle > 0 {
            self.throttle -= 1;
            return (429, json!("slow down"));
        }
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let url = Url::parse(&format!("http://localhost{}", request.url())).unwrap();
        let path: Vec<_> = url.path_segments().unwrap().collect();
        match (request.method(), &path[..]) {
            (Method::Post, ["firewalls"]) => (202, self.create(body)),
            (Method::Get, ["firewalls"]) => (200, self.page(&url)),
            (_, ["firewalls", id]) if !self.firewalls.contains_key(*id) => (404, json!("gone")),
            (Method::Get, ["firewalls", id]) => (200, self.get(id)),
            (Method::Patch, ["firewalls", id]) => (200, self.patch(id, body)),
            (Method::Delete, _) if url.query() != Some("force=true") => (409, json!("in use")),
            (Method::Delete, ["firewalls", id]) => (200, json!(self.firewalls.remove(*id))),
            _ => (400, json!("no such route")),
        }
    }

    /// A firewall is ready from the second look on.
    fn get(&mut self, id: &str) -> Value {
        let firewall = self.firewalls.get_mut(id).unwrap();
        let answer = firewall.clone();
        if !self.stuck {
            firewall["status"] = json!("ready");
            firewall["network"] = json!({ "address": "192.0.2.1" });
        }
        answer
    }

    fn patch(&mut self, id: &str, patch: Value) -> Value {
        let firewall = self.firewalls.get_mut(id).unwrap();
        for (name, value) in patch.as_object().unwrap() {
            firewall[name] = value.clone();
        }
        self.patches.push(patch);
        firewall.clone()
    }

    fn page(&self, url: &Url) -> Value {
        let query: HashMap<_, _> = url.query_pairs().collect();
        let parameter = |name: &str| query.get(name).map_or("", |value| value);
        let mut rest = self.firewalls.iter().filter(|(id, firewall)| {
            id.as_str() >= parameter("cursor")
                && firewall["name"].as_str().unwrap().starts_with(parameter("prefix"))
        });
        let items: Vec<_> = rest.by_ref().take(PAGE_SIZE).map(|(_, firewall)| firewall).collect();
        json!({ "items": items, "next": rest.next().map(|(id, _)| id) })
    }
}
