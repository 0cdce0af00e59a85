use provider_sdk_rest::prelude::*;
use provider_sdk_testing::Action;
use serde_json::{Value, json};

use super::api::{Api, server};
use super::{THING, config};
use crate::server::{Answer, empty, json, text};

#[test]
fn two_routes_give_the_whole_life_cycle() {
    thing!({});
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    assert_eq!(
        api.during(|| tf.config(config("size = 1")).unchecked().apply()),
        ["POST /groups/g/things"]
    );
    let agent = api.mock.received()[0].headers["user-agent"].clone();
    let version = env!("CARGO_PKG_VERSION");
    assert!(agent.starts_with(&format!("provider-sdk-rest/{version} Terraform/1.")), "{agent}");

    api.store().thing(1)["name"] = json!("drifted");
    let state = tf.config(config("")).apply();
    assert_eq!(state.get(THING).get("revision"), 2);
    tf.check_contract(THING, "g/1");
    tf.check_destroy();
    assert_eq!(
        api.writes()[..3],
        [
            r#"POST /groups/g/things {"name":"a","sizeGb":1}"#,
            r#"PATCH /groups/g/things/1 {"name":"a","sizeGb":null}"#,
            "DELETE /groups/g/things/1",
        ]
    );
}

#[test]
fn put_sends_the_whole_object() {
    thing!({ update = PUT "groups/{group}/things/{id}" });
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("size = 1")).unchecked().apply();
    tf.config(config("size = 2")).apply();
    assert_eq!(api.writes()[1], r#"PUT /groups/g/things/1 {"name":"a","sizeGb":2}"#);
}

#[test]
fn a_patch_can_be_whole_and_have_a_mask() {
    thing!({ whole_update, update_mask = "mask" });
    let api = Api::plain();
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).unchecked().apply();
    tf.config(config("size = 2")).unchecked().apply();
    assert_eq!(api.writes()[1], r#"PATCH /groups/g/things/1?mask=sizeGb {"name":"a","sizeGb":2}"#);
}

#[test]
fn what_a_create_does_not_take_follows_in_an_update_behind_a_checkpoint() {
    thing!({ create_takes = &["name"] });
    let api = Api::odd(|store, request| match request.json()["sizeGb"].as_u64() {
        Some(99) => json(422, json!({ "errors": { "sizeGb": ["is too big"] } })),
        _ => store.answer(request),
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    let error = tf.config(config("size = 99")).apply_error("sizeGb: is too big");
    assert_eq!(error.source_line(), "size = 99");
    assert!(tf.state().resource(THING).tainted);

    assert_eq!(tf.config(config("size = 1")).apply().get(THING).get("revision"), 2);
    let expected = [
        "DELETE /groups/g/things/1",
        r#"POST /groups/g/things {"name":"a"}"#,
        r#"PATCH /groups/g/things/2 {"name":"a","sizeGb":1}"#,
    ];
    assert_eq!(api.writes()[2..], expected);

    let replace = tf.config(config("")).flag(format!("-replace={THING}")).unchecked();
    assert_eq!(api.during(|| replace.apply()).last().unwrap(), "POST /groups/g/things");
}

#[test]
fn a_create_may_answer_only_an_id() {
    thing!({});
    let api = Api::odd(|store, request| {
        if request.method != "POST" {
            return store.answer(request);
        }
        let id = store.create("g", request.json())["id"].clone();
        match request.json()["name"].as_str().unwrap() {
            "object" => json(201, json!({ "id": id })),
            "number" => json(201, id),
            "string" => json(201, json!(id.to_string())),
            _ => text(201, "Created").header("Location", format!("/v2/groups/g/things/{id}")),
        }
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(
        r#"resource demo_thing a {
             for_each = toset(["object", "number", "string", "location"])
             group    = "g"
             name     = each.key
           }"#,
    );
    let state = tf.apply();
    assert_eq!(api.store().things.len(), 4);
    for (id, thing) in &api.store().things {
        let stored = state.get(&format!("{THING}[{}]", thing["name"]));
        assert_eq!(stored.get("id"), *id);
        assert_eq!(stored.get("revision"), 1);
    }
}

#[test]
fn an_object_that_the_user_names_needs_no_answer_and_is_renamed_in_place() {
    #[derive(Resource)]
    #[tf(mutable_identity)]
    struct Thing {
        #[tf(identity, replace, api(skip))]
        group: String,
        #[tf(identity)]
        name: String,
        #[tf(computed)]
        revision: u32,
    }

    impl Rest for Thing {
        type Client = Client;
        const ROUTES: Routes<Self> =
            routes!(create = POST "groups/{group}/things", item = "groups/{group}/things/{name}");
    }

    let api = Api::odd(|store, request| match store.answer(request) {
        _ if request.method != "GET" => empty(204),
        _ if std::mem::take(&mut store.countdown) > 0 => empty(403),
        answer => answer,
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    let named = |name: &str| config("").replace("\"a\"", &format!("{name:?}"));
    assert_eq!(
        tf.config(named("..")).apply_error("`name` cannot be").source_line(),
        "name = \"..\""
    );
    tf.config(named("../a b")).apply();

    // The rename works, and the read after it fails.
    api.store().countdown = 1;
    tf.config(named("b")).flag("-refresh=false").apply_error("GET /groups/g/things/b answered 403");
    assert_eq!(tf.apply().get(THING).get("revision"), 2);
    assert_eq!(api.writes()[1..], [r#"PATCH /groups/g/things/..%2Fa%20b {"name":"b"}"#]);
}

#[test]
fn an_object_may_have_no_body() {
    #[derive(Resource)]
    struct Member {
        #[tf(identity)]
        team: u64,
        #[tf(identity)]
        user: String,
    }

    impl Rest for Member {
        type Client = Client;
        const ROUTES: Routes<Self> =
            routes!(create = PUT "teams/{team}/{user}", item = "teams/{team}/{user}", no_body);
    }

    let api = Api::odd(|store, request| {
        match &*request.method {
            "PUT" => store.countdown = 1,
            _ if store.countdown == 0 => return empty(404),
            "DELETE" => store.countdown = 0,
            _ => return json(200, json!({ "user": { "login": "ada" }, "team": "other" })),
        }
        empty(204)
    });
    let mut tf = api.workspace(server().rest::<Member>());
    tf.config("resource demo_member a {\n team = 1\n user = \"ada\"\n}").apply();
    tf.check_contract("demo_member.a", "1/ada");
    assert_eq!(api.writes()[..2], ["PUT /teams/1/ada", "DELETE /teams/1/ada"]);
}

#[test]
fn a_singleton_is_updated_on_create_imported_by_any_id_and_left_on_destroy() {
    #[derive(Resource)]
    struct Options {
        name: String,
        #[tf(optional, computed)]
        size: u32,
    }

    impl Rest for Options {
        type Client = Client;
        const ROUTES: Routes<Self> = routes!(singleton = "groups/g/things/1", if_match);
    }

    let api = Api::odd(|store, request| match request.header("if-match") {
        None if request.method != "GET" => empty(428),
        _ => store.answer(request).header("ETag", "W/\"1\""),
    });
    api.store().create("g", json!({ "name": "old", "size": 5 }));
    let mut tf = api.workspace(server().rest::<Options>());
    let state = tf.config("resource demo_options a { name = \"new\" }").apply();
    assert_eq!(state.get("demo_options.a.size"), 5);
    tf.check_import("demo_options.a", "anything");
    tf.destroy();
    assert_eq!(api.writes(), [r#"PATCH /groups/g/things/1 {"name":"new"}"#]);
}

#[test]
fn an_object_may_be_found_only_in_its_parents_list() {
    thing!({ read_from_list });
    let api = Api::odd(|store, request| match request.number("from") {
        // Another thing goes between two pages, which moves the rest forward.
        Some(2) if std::mem::take(&mut store.countdown) > 0 => {
            store.things.pop_first();
            store.answer(request)
        }
        _ => store.answer(request),
    });
    api.store().create("g", json!({ "name": "x" }));
    api.store().create("g", json!({ "name": "y" }));
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).unchecked().apply();

    api.store().countdown = 1;
    tf.check_no_changes();
    assert_eq!(api.store().things.len(), 2);

    let looping =
        json(200, json!([{ "id": 9, "name": "z" }])).header("Link", "<?from=1>; rel=next");
    for (answer, expected) in [(looping, "ended early"), (json(200, json!([{}])), "has no `id`")] {
        api.store().outage = Some(answer);
        tf.plan_error(expected);
    }
    api.store().outage = None;
    tf.check_contract(THING, "g/3");
    assert!(!api.mock.lines().contains(&"GET /groups/g/things/3".to_owned()));
}

#[test]
fn a_write_sends_the_etag_of_the_last_read() {
    thing!({ if_match });
    let api = Api::odd(|store, request| {
        let tag = |store: &super::api::Store| {
            store.things.get(&1).map(|thing| format!("\"{}\"", thing["revision"]))
        };
        if matches!(&*request.method, "PATCH" | "DELETE")
            && request.header("if-match") != tag(store).as_deref()
        {
            return empty(412);
        }
        match (store.answer(request), tag(store)) {
            (answer, Some(tag)) if request.method == "GET" => answer.header("ETag", tag),
            (answer, _) => answer,
        }
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).unchecked().apply();
    tf.config(config("size = 1")).flag("-refresh=false").unchecked().apply();

    tf.config(config("size = 2")).plan();
    api.store().thing(1)["revision"] = json!(7);
    tf.saved_plan().apply_error("has changed since Terraform read it");
    assert_eq!(api.store().thing(1)["sizeGb"], 1);
    assert_eq!(tf.apply().get(THING).get("revision"), 8);

    // State from before the provider sent the header has no tag.
    tf.edit_state(|state| state["resources"][0]["instances"][0]["private"] = Value::Null);
    tf.flag("-refresh=false").destroy();
    assert!(api.store().things.is_empty());
}

#[test]
fn each_step_can_be_adjusted_wrapped_or_replaced_alone() {
    thing!({}
        fn adjust_body(step: Step, _: &Partial<Self>, body: &mut Document) -> Result<()> {
            if step == Step::Create {
                body.set("label", body.get("name").cloned().unwrap_or_default());
            }
            Ok(())
        }

        fn adjust_request(step: Step, _: &Partial<Self>, request: Request) -> Request {
            if step == Step::Update { request.query("force", true) } else { request }
        }

        fn adjust_answer(_: &Partial<Self>, answer: &mut Document) -> Result<()> {
            *answer = answer.remove("data.0").ok_or("no data")?;
            Ok(())
        }

        async fn create(client: &Client, req: Create<Self>) -> Result<Self> {
            steps::create_at(client, &req, "groups/{group}/things?as={name}").await
        }

        async fn update(client: &Client, req: Update<Self>) -> Result<Self> {
            client.post("stop/{id}").path("id", req.prior.id).send().await?;
            steps::update(client, &req).await
        }

        async fn delete(client: &Client, req: Delete<Self>) -> Result<()> {
            client.post("archive/{id}").path("id", req.prior.id).send().await.map(drop)
        }
    );
    let api = Api::odd(|store, request| match store.answer(request) {
        _ if !request.path().starts_with("/groups") => empty(204),
        Answer::Http { status, body, .. } => text(status, format!(r#"{{"data":[{body}]}}"#)),
        other => other,
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("")).unchecked().apply();
    tf.config(config("size = 1")).apply();
    assert_eq!(tf.action(THING), Action::Update);
    tf.destroy();
    let expected = [
        r#"POST /groups/g/things?as=a {"label":"a","name":"a"}"#,
        "POST /stop/1",
        r#"PATCH /groups/g/things/1?force=true {"sizeGb":1}"#,
        "POST /archive/1",
    ];
    assert_eq!(api.writes(), expected);
}

#[test]
fn writes_under_one_lock_take_turns() {
    thing!({ lock = "groups/{group}", read_after_write });
    let api = Api::odd(|store, request| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        store.answer(request)
    });
    let mut tf = api.workspace(server().rest::<Thing>());
    let requests = api.during(|| tf.config(config("count = 5")).unchecked().apply());
    let methods: Vec<_> = requests.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(methods, ["POST", "GET"].repeat(5));
}
