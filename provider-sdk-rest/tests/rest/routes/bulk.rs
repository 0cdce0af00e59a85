use provider_sdk_rest::prelude::*;
use provider_sdk_testing::{Action, Workspace};
use serde_json::json;

use super::api::{Api, server};
use super::config;
use crate::server::{empty, json};

thing!({ refresh_in_bulk });

fn with_things(api: &Api, server: Server<Client>, count: usize) -> Workspace {
    api.store().page_size = 20;
    let mut tf = api.workspace(server.rest::<Thing>());
    tf.config(config(&format!("count = {count}"))).unchecked().apply();
    tf
}

/// The actions of a plan, without those that do nothing.
fn planned(tf: &mut Workspace, count: usize) -> Vec<Action> {
    tf.plan();
    let actions = (0..count).map(|index| tf.action(&format!("demo_thing.a[{index}]")));
    actions.filter(|action| *action != Action::NoOp).collect()
}

#[test]
fn many_reads_cost_few_requests_and_see_drift_and_deletion() {
    let api = Api::plain();
    let mut tf = with_things(&api, server(), 100);
    api.store().thing(50)["name"] = json!("drifted");
    api.store().things.remove(&70);
    let requests = api.during(|| {
        let actions = planned(&mut tf, 100);
        assert!(
            actions.len() == 2
                && actions.contains(&Action::Update)
                && actions.contains(&Action::Create)
        );
    });
    assert!(requests.contains(&"GET /groups/g/things/70".to_owned()));
    assert!(requests.len() < 40, "{requests:?}");
}

#[test]
fn what_the_list_lacks_spoils_or_refuses_is_read_by_itself() {
    let api = Api::odd(|store, request| match store.countdown {
        _ if request.line() != "GET /groups/g/things" => store.answer(request),
        0 => json(200, json!([])),
        1 => json(200, (1..=8).map(|id| json!({ "id": id, "revision": "?" })).collect()),
        _ => empty(403),
    });
    let mut tf = with_things(&api, server(), 8);
    for fault in 0..3 {
        api.store().countdown = fault;
        assert_eq!(api.during(|| assert_eq!(planned(&mut tf, 8), [])).len(), 9);
    }
}

#[test]
fn a_few_objects_in_a_huge_list_cost_at_most_twice_their_reads() {
    let api = Api::plain();
    for _ in 0..5000 {
        api.store().create("g", json!({ "name": "other" }));
    }
    let mut tf = with_things(&api, server(), 12);
    assert!(api.during(|| tf.plan()).len() <= 2 * 12);
    tf.config(config("count = 2")).unchecked().apply();
    assert_eq!(api.during(|| tf.plan()).len(), 2);
}

#[test]
fn a_client_that_outlives_a_plan_does_not_serve_the_next_from_its_list() {
    let api = Api::plain();
    let client = Client::builder(api.mock.url()).build().unwrap();
    let mut tf = with_things(&api, server().with_client(client), 8);
    assert_eq!(planned(&mut tf, 8), []);
    api.store().things.values_mut().for_each(|thing| thing["name"] = json!("drifted"));
    assert_eq!(planned(&mut tf, 8), [Action::Update; 8]);
}

#[test]
fn a_write_invalidates_the_list() {
    thing!({ refresh_in_bulk }
        /// The fourth read is followed by a write that changes all things.
        async fn read(client: &Client, req: Read<Self>) -> Result<Option<Self>> {
            let thing = steps::read(client, &req).await;
            if READS.fetch_add(1, Ordering::SeqCst) == 3 {
                client.post("touch").send().await?;
            }
            thing
        }
    );
    use std::sync::atomic::{AtomicU32, Ordering};
    static READS: AtomicU32 = AtomicU32::new(0);

    let api = Api::odd(|store, request| {
        if request.path() != "/touch" {
            return store.answer(request);
        }
        store.things.values_mut().for_each(|thing| thing["name"] = json!("touched"));
        empty(204)
    });
    api.store().page_size = 20;
    let mut tf = api.workspace(server().rest::<Thing>());
    tf.config(config("count = 10")).unchecked().apply();
    assert_eq!(planned(tf.flag("-parallelism=1"), 10), [Action::Update; 6]);
}
