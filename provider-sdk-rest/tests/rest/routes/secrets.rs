use provider_sdk_rest::prelude::*;
use serde_json::json;

use super::api::{Api, TOKEN, server};
use super::{THING, config};
use crate::server::json;

#[derive(Resource)]
struct Thing {
    #[tf(identity, api(skip))]
    group: String,
    #[tf(identity, computed)]
    id: u64,
    name: String,
    #[tf(api = "config.phrase")]
    phrase: WriteOnly<String>,
    #[tf(computed, sensitive, unreturned, api = "issued.code")]
    code: String,
    #[tf(computed, sensitive)]
    pin: String,
    #[tf(computed, sensitive, api = "card.check")]
    check: Option<String>,
}

impl Rest for Thing {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "groups/{group}/things",
        item = "groups/{group}/things/{id}",
        read_from_list,
        list = "groups/{group}/things",
    };
}

#[test]
fn traffic_is_logged_without_credentials_or_sensitive_values() {
    let api = Api::odd(|store, request| match &*request.method {
        "POST" => {
            let mut thing = store.create("g", json!({ "name": "a", "pin": "pin-of-mine" }));
            store.create("g", json!({ "name": "other", "pin": "pin-of-another" }));
            // Too short to be masked by its text.
            store.thing(2)["card"] = json!({ "check": "#7!" });
            thing["issued"] = json!({ "code": "shown/\"once\"" });
            thing["clientSecret"] = json!("not-in-the-struct");
            thing["echo"] = json!([request.header("authorization"), request.body]);
            thing["pin"] = json!(null);
            json(201, thing).header("Set-Cookie", "session=crumbs")
        }
        _ => store.answer(request),
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    let state = tf.config(config("phrase = \"hush hush\"")).unchecked().apply();
    assert_eq!(state.get(THING).get("code"), "shown/\"once\"");
    assert_eq!(state.get(THING).get("pin"), "pin-of-mine");

    let log = tf.log();
    for shown in
        ["Sending HTTP request", "Received HTTP response", "/groups/g/things", "201", "other"]
    {
        assert!(log.contains(shown), "{shown} is not in {log}");
    }
    for secret in [TOKEN, "hush", "once", "not-in-the-struct", "crumbs", "pin-of", "#7!"] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}
