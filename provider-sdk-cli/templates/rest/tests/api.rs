//! A stand-in for your API, on a loopback port.

use std::collections::HashMap;

use serde_json::{Value, json};
use tiny_http::{Method, Request, Response, Server};

pub const TOKEN: &str = "test-token";

/// Starts an API that has no notes, and returns its URL.
pub fn start() -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        let mut api = Api::default();
        for mut request in server.incoming_requests() {
            let (status, body) = api.answer(&mut request);
            let response = Response::from_string(body.to_string());
            request.respond(response.with_status_code(status)).unwrap();
        }
    });
    url
}

#[derive(Default)]
struct Api {
    notes_by_path: HashMap<String, Value>,
    last_id: u64,
}

impl Api {
    fn answer(&mut self, request: &mut Request) -> (u16, Value) {
        let expected = format!("Bearer {TOKEN}");
        if !request.headers().iter().any(|h| h.value == *expected) {
            return (401, json!({ "message": "the token is not valid" }));
        }
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let mut path = request.url().to_owned();
        if *request.method() == Method::Post && path == "/notes" {
            self.last_id += 1;
            path = format!("/notes/{}", self.last_id);
            let note = json!({ "id": self.last_id });
            self.notes_by_path.insert(path.clone(), note);
        }
        let Some(note) = self.notes_by_path.get_mut(&path) else {
            return (404, json!({ "message": "no such note" }));
        };
        if *request.method() == Method::Delete {
            return (200, json!(self.notes_by_path.remove(&path)));
        }
        for (name, value) in body.as_object().into_iter().flatten() {
            note[name] = value.clone();
        }
        let text = note["text"].as_str().unwrap_or_default();
        note["wordCount"] = json!(text.split_whitespace().count());
        (200, note.clone())
    }
}
