//! Stored state that the struct cannot hold blocks neither a plan nor a destroy.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};
use serde_json::json;

use super::api::{Api, block, instance, stored};

#[derive(Object, Debug)]
enum Tier {
    Free,
    Paid,
}

#[derive(Resource)]
struct Account {
    #[tf(identity)]
    name: String,
    tier: Tier,
    seats: u8,
    #[tf(computed, stable)]
    owner: String,
}

stored!(Account, |_api, req| req.input.with(AccountComputed { owner: "ada".into() }));

/// It has no identity, so even `read` needs the stored state.
#[derive(Resource)]
struct Note {
    #[tf(replace)]
    name: String,
    tier: Tier,
    seats: u8,
    #[tf(default = "free", replace)]
    shelf: Tier,
}

impl Lifecycle for Note {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        api.put(&req.input.name, &req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.prior()?.name)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        api.note(format!("{} {:?}", req.prior.name, req.changes));
        api.put(&req.prior.name, &req.input)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.name);
        Ok(())
    }
}

const KINDS: [&str; 2] = ["account", "note"];
const DAMAGES: [&str; 5] = ["variant", "range", "retyped", "absent", "anonymous"];

fn damage(tf: &mut Workspace) {
    tf.edit_state(|state| {
        for (kind, damage) in KINDS.into_iter().flat_map(|kind| DAMAGES.map(|d| (kind, d))) {
            let instance = instance(state, &format!("{kind}_{damage}"));
            match damage {
                "variant" => instance["attributes"]["tier"] = json!("retired"),
                "range" => instance["attributes"]["seats"] = json!(1000),
                "retyped" => instance["attributes"]["seats"] = json!(["many"]),
                "absent" => {
                    let attributes = instance["attributes"].as_object_mut().unwrap();
                    attributes.retain(|name, _| name == "name" || name == "shelf");
                }
                _ => instance.as_object_mut().unwrap().retain(|k, _| !k.starts_with("identity")),
            }
        }
    });
}

fn workspace(api: &Api, seats: u8) -> Workspace {
    let mut tf = Workspace::new(api.server().resource::<Account>().resource::<Note>());
    tf.config(config(seats)).unchecked().apply();
    damage(&mut tf);
    tf
}

fn config(seats: u8) -> String {
    let body = format!("tier = \"paid\"; seats = {seats}");
    KINDS.map(|kind| DAMAGES.map(|d| block(kind, &format!("{kind}_{d}"), &body)).concat()).concat()
}

#[test]
fn a_refresh_or_an_update_repairs_it() {
    let api = Api::default();
    let mut tf = workspace(&api, 1);
    api.take_notes();
    let state = tf.apply();
    tf.warning("A stored value of fake_account no longer fits");
    tf.warning("fake_note was not refreshed");
    assert_eq!(api.take_notes(), [r#"note_range {"seats"}"#, r#"note_variant {"tier"}"#]);
    assert_eq!(state.identity("fake_account.account_anonymous").get("name"), "account_anonymous");

    damage(&mut tf);
    tf.config(config(2)).flag("-refresh=false").apply();
    assert_eq!(tf.action("fake_account.account_absent"), Action::Update);
}

#[test]
fn it_is_destroyed_with_or_without_a_refresh() {
    for refresh in ["-refresh=true", "-refresh=false"] {
        let api = Api::default();
        let mut tf = workspace(&api, 1);
        api.remove("account_range");
        tf.flag(refresh).destroy();
        assert_eq!(api.names(), [""; 0]);
    }
}

#[test]
fn no_stand_in_is_used_for_what_may_name_the_object() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Account>().resource::<Note>());
    let body = "tier = \"paid\"; seats = 1";
    tf.config(block("account", "a", body) + &block("note", "n", body)).unchecked().apply();
    tf.edit_state(|state| {
        instance(state, "n")["attributes"]["shelf"] = json!("retired");
        *instance(state, "a") = json!({"schema_version": 0, "attributes": {"seats": 1}});
    });
    let failure = tf.try_destroy().unwrap_err();
    assert_eq!(failure.errors().len(), 2, "{failure}");
    assert!(failure.errors().iter().all(|error| error.contains("`terraform state rm`")));
    assert_eq!(api.names(), ["a", "n"]);
    tf.forget();
}
