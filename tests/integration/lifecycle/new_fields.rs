//! A release adds fields, and users plan their old state without a refresh.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};
use serde_json::Value as Json;

use super::api::{Api, block, stored};
use super::everywhere::{all, everywhere, find};

/// Makes state as a release without these fields wrote it.
fn forget(tf: &mut Workspace, fields: &[&str]) {
    fn remove(json: &mut Json, fields: &[&str]) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(|item| remove(item, fields)),
            Json::Object(entries) => {
                entries.retain(|name, _| !fields.contains(&name.as_str()));
                entries.values_mut().for_each(|entry| remove(entry, fields));
            }
            _ => {}
        }
    }
    tf.edit_state(|state| remove(state, fields));
}

#[derive(Resource)]
struct Machine {
    #[tf(identity)]
    name: String,
    #[tf(replace, default = "bios")]
    firmware: String,
}

impl Lifecycle for Machine {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        api.note(format!("create {}", req.input.name));
        api.put(&req.input.name, &req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.identity.name)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.name);
        Ok(())
    }
}

#[test]
fn a_new_replace_field_is_stored_and_left_for_a_refresh_to_check() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Machine>());
    let config = block("machine", "omitted", "")
        + &block("machine", "set", "firmware = \"uefi\"")
        + &block("machine", "wrong", "");
    tf.config(config).apply();
    api.edit("wrong", |machine: &mut Machine| machine.firmware = "uefi".into());
    forget(&mut tf, &["firmware"]);
    api.take_notes();

    let state = tf.flag("-refresh=false").unchecked().apply();
    assert_eq!(api.take_notes(), [""; 0]);
    assert_eq!(state.get("fake_machine.omitted.firmware"), "bios");
    assert_eq!(state.get("fake_machine.set.firmware"), "uefi");

    let plan = tf.plan();
    let actions =
        ["omitted", "set", "wrong"].map(|name| plan.action(&format!("fake_machine.{name}")));
    assert_eq!(actions, [Action::NoOp, Action::NoOp, Action::Replace]);
}

#[derive(Object)]
struct Disk {
    name: String,
    #[tf(replace, default = "scsi")]
    bus: String,
    #[tf(default = 10)]
    size: u32,
    #[tf(computed, stable)]
    id: String,
}

everywhere!(Disk, |_, disk| {
    let id = format!("id of {}", disk.name);
    disk.with(DiskComputed { id })
});

#[test]
fn new_fields_of_elements_replace_nothing_and_keep_each_element_its_id() {
    let api = Api::default();
    let mut tf = workspace(&api);
    tf.config(all("x", "", &[("a", ""), ("b", "bus = \"nvme\"")])).apply();
    forget(&mut tf, &["bus", "size"]);
    api.take_notes();

    let plan = tf.flag("-refresh=false").plan();
    assert_eq!(plan.action("fake_all.x"), Action::Update);
    for (place, disk) in find(&plan.after("fake_all.x"), "b") {
        assert_eq!(disk.get("id"), "id of b", "{place}");
    }
    // `size` can change in place, so the API is told.
    tf.saved_plan().apply();
    assert_eq!(api.take_notes(), ["update x"]);
}
