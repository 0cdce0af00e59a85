//! An answer that breaks one of Terraform's rules names the field and the fix, and is still saved.

use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;
use serde_json::json;

use super::api::{Api, assert_says, block, error_of};

#[derive(Object)]
struct Port {
    number: u16,
    protocol: String,
}

#[derive(Object)]
struct Listener {
    ports: Set<Port>,
}

/// Its name says which mistake it makes, once `step` is 2.
#[derive(Resource)]
struct Sloppy {
    name: String,
    step: u32,
    #[tf(computed, identity)]
    id: String,
    #[tf(computed, stable)]
    serial: String,
    #[tf(computed, depends_on(name))]
    digest: String,
    #[tf(computed, plan = promise)]
    promised: String,
    #[tf(computed)]
    load: f64,
    tags: Option<Vec<String>>,
    region: Option<String>,
    #[tf(sensitive)]
    secret: Option<String>,
    image: String,
    hosts: Vec<String>,
    #[tf(block)]
    listener: Vec<Listener>,
}

async fn promise(plan: Plan<Sloppy>, promised: Attr<Sloppy, String>) -> Result<()> {
    plan.set(promised, &"kept".to_owned())
}

fn answer(input: SloppyInput) -> Sloppy {
    let (id, kept) = (input.name.clone(), || "kept".to_owned());
    let computed =
        SloppyComputed { id, serial: kept(), digest: kept(), promised: kept(), load: 0.0 };
    let mut object = input.with(computed);
    match &*object.name {
        _ if object.step == 1 => {}
        "id" => object.id = "other".into(),
        "serial" => object.serial = "other".into(),
        "digest" => object.digest = "other".into(),
        "promised" => object.promised = "other".into(),
        "load" => object.load = f64::NAN,
        "tags" => object.tags = Some(Vec::new()),
        "region" => object.region = Some("other".into()),
        "secret" => object.secret = None,
        "order" => object.hosts.reverse(),
        "lost" => object.serial.clear(),
        "image" => object.image = "v1".into(),
        "line" => object.image.push('\n'),
        "blank" => object.region = Some(String::new()),
        "break" => object.secret = Some("hunter2\n".into()),
        "extra" | "more" => object.hosts.push("c".into()),
        "case" => object.hosts[1].make_ascii_uppercase(),
        _ => object.listener[0].ports.iter_mut().for_each(|p| p.protocol.make_ascii_uppercase()),
    }
    object
}

impl Lifecycle for Sloppy {
    type Client = Api;

    async fn create(_: &Api, req: Create<Self>) -> Result<Self> {
        Ok(answer(req.input))
    }

    async fn read(_: &Api, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn update(_: &Api, req: Update<Self>) -> Result<Self> {
        Ok(answer(req.input))
    }

    async fn delete(_: &Api, _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}

#[test]
fn each_mistake_gets_its_advice_and_the_object_is_saved() {
    let on_update = [
        ("serial", "serial", "write `depends_on(step, image)` instead", json!("other")),
        ("lost", "serial", "If only creation returns it, mark the field `unreturned`", json!("")),
        ("image", "image", "`create_only`", json!("v1")),
        ("digest", "digest", "Add what changed it to `depends_on`", json!("other")),
        ("id", "id", "add `mutable_identity`", json!("other")),
    ];
    let on_create = [
        ("promised", "promised", "Have the hook leave it unknown", json!("other")),
        ("load", "load", "cannot be stored", json!(null)),
        ("tags", "tags", "mark the field `optional`", json!([])),
        ("region", "region", "`optional, computed`", json!("other")),
        ("blank", "region", "mark the field `optional`", json!("")),
        ("secret", "secret", "mark the field `unreturned`", json!(null)),
        ("break", "secret", "white space", json!("hunter2\n")),
        ("order", "hosts", "mark the field `unordered`", json!(["b", "a"])),
        ("extra", "hosts", "mark the field `extendable`", json!(["a", "b", "c"])),
        ("more", "hosts", "added:    \"c\"", json!(["a", "b", "c"])),
        ("case", "hosts[1]", "`CustomType`", json!("B")),
        ("line", "image", "returned: \"v2\\n\"", json!("v2\n")),
        ("deep", "listener[0].ports[0].protocol", "`protocol` differs", json!("TCP")),
    ];
    let sloppy = |name: &str, step| {
        let listener = r#"listener { ports = [{ number = 1, protocol = "tcp" }] }"#;
        let body = format!(
            r#"step = {step}; image = "v{step}"; secret = "hunter2"; hosts = ["a", "b"]; {listener}"#
        );
        block("sloppy", name, &body)
    };
    let mut tf = Workspace::new(Api::default().server().resource::<Sloppy>());
    tf.config(on_update.iter().map(|case| sloppy(case.0, 1)).collect::<String>()).apply();

    let cases = || on_update.iter().chain(&on_create);
    let config: String = cases().map(|case| sloppy(case.0, 2)).collect();
    let failure = tf.config(config).try_apply().unwrap_err();
    let state = tf.state();
    for (position, (name, path, advice, saved)) in cases().enumerate() {
        let address = format!("fake_sloppy.{name}");
        let error = error_of(&failure, &address);
        assert_says(error, advice);
        assert_says(error, path.split('[').next().unwrap());
        assert!(!error.contains("hunter2"));
        assert_eq!(state.get(&address).get(path), *saved, "{name}");
        assert_eq!(state.resource(&address).tainted, position >= on_update.len(), "{name}");
    }
}
