//! The API that the `acme` descriptions describe, on a loopback port. It is strict about what it is
//! sent, fills in what it is not, and has two items on a page.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tiny_http::{Request, Response, Server};

pub const TOKEN: &str = "open-sesame";

const TEAM_SETTINGS: &str = "name motto tier count tags labels expiresAt look extra pin";
const ALERT: &str = "title note threshold signingSecret target condition";
const PAGE: usize = 2;

pub struct Acme {
    pub url: String,
    store: Arc<Mutex<Store>>,
}

#[derive(Default)]
pub struct Store {
    /// By their paths below `/v1/`.
    pub objects: BTreeMap<String, Value>,
    /// Such as `PATCH teams/1 {"motto":""}`.
    pub writes: Vec<String>,
    last_id: u64,
}

/// A status, and a message about what is wrong.
type Refusal = (u16, String);

impl Acme {
    pub fn start() -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}", server.server_addr());
        let store = Arc::new(Mutex::new(Store::default()));
        let shared = store.clone();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let response = match shared.lock().unwrap().serve(&mut request) {
                    Ok(Value::Null) => Response::from_string("").with_status_code(204),
                    Ok(body) => Response::from_string(body.to_string()),
                    Err((status, message)) => {
                        let body = json!({ "message": message }).to_string();
                        Response::from_string(body).with_status_code(status)
                    }
                };
                request.respond(response).unwrap();
            }
        });
        Self { url, store }
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap()
    }
}

impl Store {
    pub fn object(&mut self, path: &str) -> &mut Value {
        self.objects.get_mut(path).unwrap()
    }

    fn serve(&mut self, request: &mut Request) -> Result<Value, Refusal> {
        let header = |name| {
            let found = request.headers().iter().find(|header| header.field.equiv(name));
            found.map(|header| header.value.to_string()).unwrap_or_default()
        };
        let method = request.method().to_string();
        if header("Authorization") != format!("Bearer {TOKEN}") {
            return Err((401, "who are you?".into()));
        }
        if method == "PATCH" && header("Content-Type") != "application/merge-patch+json" {
            return Err((415, "that is no merge patch".into()));
        }
        let url = url::Url::parse(&format!("http://localhost{}", request.url())).unwrap();
        let query: BTreeMap<_, _> = url.query_pairs().into_owned().collect();
        let path = url.path().strip_prefix("/v1/").unwrap_or_default();
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        if method != "GET" {
            self.writes.push(format!("{method} {path} {body}"));
        }
        self.answer(&method, path, &query, body)
    }

    fn answer(
        &mut self,
        method: &str,
        path: &str,
        query: &BTreeMap<String, String>,
        body: Value,
    ) -> Result<Value, Refusal> {
        let number = |name: &str| query.get(name).map(|text| text.parse::<usize>().unwrap());
        let segments: Vec<_> = path.split('/').collect();
        if let ["teams", team, _, ..] = segments[..] {
            self.get(&format!("teams/{team}"))?;
        }
        Ok(match (method, &segments[..]) {
            ("GET", ["regions"]) => {
                let all = ["east", "north", "south"].map(|slug| json!({ "slug": slug }));
                all.into_iter().skip(number("offset").unwrap_or(0)).take(PAGE).collect()
            }
            ("GET", ["teams"]) => {
                let prefix = query.get("namePrefix").cloned().unwrap_or_default();
                let mut all = self.list(path);
                all.retain(|team| team["name"].as_str().unwrap().starts_with(&prefix));
                let page = all.chunks(PAGE).nth(number("page").unwrap_or(1) - 1);
                json!({ "teams": page.unwrap_or_default(), "total": all.len() })
            }
            ("POST", ["teams"]) => {
                self.last_id += 1;
                let mut team = json!({
                    "id": self.last_id, "region": "north", "tier": "free", "archived": false,
                    "count": 3, "tags": [], "look": { "theme": "light", "zoom": 1.5 }, "revision": 1,
                });
                merge(&mut team, checked(body, &format!("{TEAM_SETTINGS} region"))?);
                let path = format!("teams/{}", self.last_id);
                self.objects.insert(path.clone(), team);
                let mut team = self.get(&path)?;
                team["apiToken"] = json!("shown-once");
                json!({ "team": team })
            }
            ("PATCH", ["teams", _]) => {
                let revision = self.get(path)?["revision"].as_u64().unwrap() + 1;
                merge(self.object(path), checked(body, &format!("{TEAM_SETTINGS} archived"))?);
                self.object(path)["revision"] = json!(revision);
                json!({ "team": self.get(path)? })
            }
            ("GET", ["teams", _]) => json!({ "team": self.get(path)? }),
            ("GET", ["teams", _, "alerts"]) => {
                let all = self.list(path);
                let from = number("cursor").unwrap_or(0);
                let next = (from + PAGE < all.len()).then(|| (from + PAGE).to_string());
                json!({ "data": Vec::from_iter(all.iter().skip(from).take(PAGE)), "nextCursor": next })
            }
            ("POST", ["teams", _, "alerts"]) => {
                self.last_id += 1;
                self.put_alert(&format!("{path}/a{}", self.last_id), body)?
            }
            ("PUT", ["teams", _, "alerts", _]) => {
                self.get(path)?;
                self.put_alert(path, body)?
            }
            ("GET", ["teams", _, "policy"]) => {
                self.get(path).unwrap_or(json!({ "twoFactor": false, "sessionHours": 8 }))
            }
            ("PUT", ["teams", _, "policy"]) => {
                self.put(path, checked(body, "twoFactor sessionHours")?)?
            }
            ("PUT", ["teams", _, "members" | "grants", _]) => {
                self.put(path, body).map(|_| Value::Null)?
            }
            ("GET", ["teams", _, "members" | "grants", _]) => {
                self.get(path).map(|_| Value::Null)?
            }
            ("PUT", ["variables", name]) => {
                let value = &checked(body, "value")?["value"];
                self.put(path, json!({ "name": name, "value": value }))?
            }
            ("GET", _) => self.get(path)?,
            ("DELETE", _) => {
                self.get(path)?;
                self.objects.retain(|own, _| own != path && !own.starts_with(&format!("{path}/")));
                Value::Null
            }
            _ => return Err((405, "no such route".into())),
        })
    }

    fn put_alert(&mut self, path: &str, body: Value) -> Result<Value, Refusal> {
        let mut alert = json!({ "id": path.rsplit('/').next(), "note": "", "threshold": 5 });
        merge(&mut alert, checked(body, ALERT)?);
        if alert["target"]["kind"] == "web-hook" && alert["target"]["retries"].is_null() {
            alert["target"]["retries"] = json!(0);
        }
        self.put(path, alert)
    }

    fn put(&mut self, path: &str, object: Value) -> Result<Value, Refusal> {
        self.objects.insert(path.to_owned(), object);
        self.get(path)
    }

    /// The object as users see it: without its secrets and empty texts, and with its tags reordered.
    fn get(&self, path: &str) -> Result<Value, Refusal> {
        let mut object = self.objects.get(path).ok_or((404, "no such object".into()))?.clone();
        if let Some(members) = object.as_object_mut() {
            members.retain(|key, value| key != "pin" && key != "signingSecret" && *value != "");
        }
        if let Some(Value::Array(tags)) = object.get_mut("tags") {
            tags.reverse();
        }
        Ok(object)
    }

    fn list(&self, path: &str) -> Vec<Value> {
        let paths = self.objects.keys().filter(|own| own.rsplit_once('/').unwrap().0 == path);
        paths.map(|path| self.get(path).unwrap()).collect()
    }
}

fn checked(body: Value, allowed: &str) -> Result<Value, Refusal> {
    let mut keys = body.as_object().ok_or((400, "no object".into()))?.keys();
    match keys.find(|key| !allowed.split(' ').any(|allowed| allowed == *key)) {
        Some(key) => Err((400, format!("{key} cannot be set here"))),
        None => Ok(body),
    }
}

/// RFC 7396.
fn merge(target: &mut Value, patch: Value) {
    let Value::Object(changes) = patch else {
        *target = patch;
        return;
    };
    if !target.is_object() {
        *target = json!({});
    }
    for (key, change) in changes {
        if change.is_null() {
            target.as_object_mut().unwrap().remove(&key);
        } else {
            merge(&mut target[&key], change);
        }
    }
}
