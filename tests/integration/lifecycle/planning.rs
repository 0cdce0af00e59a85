//! The planning words on a resource's own fields, and what `update` learns of a change.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Cli, Workspace};

use super::api::{Api, block, later, stored};

#[derive(Resource)]
struct Machine {
    #[tf(identity)]
    name: String,
    #[tf(default = "small")]
    flavor: String,
    #[tf(default_with = hostname)]
    hostname: String,
    #[tf(replace)]
    image: Option<String>,
    #[tf(default = 10, replace_if = shrinks)]
    disk: u32,
    #[tf(optional, computed, replace)]
    zone: String,
    #[tf(optional, computed)]
    address: String,
    #[tf(computed, stable)]
    id: String,
    #[tf(computed, depends_on(hostname))]
    url: String,
    #[tf(computed, depends_on(url))]
    link: String,
    #[tf(computed)]
    updated_at: String,
    #[tf(computed)]
    fault: Option<String>,
}

fn hostname(config: &Config<Machine>) -> Result<Maybe<String>> {
    Ok(config.get(Machine::FLAVOR)?.map(|flavor| format!("{flavor}.local")))
}

fn shrinks(old: &u32, new: &u32) -> bool {
    new < old
}

stored!(Machine, |api, req| {
    let computed = MachineComputed {
        zone: req.input.zone.clone().unwrap_or_else(|| api.fresh()),
        address: req.input.address.clone().unwrap_or_else(|| api.fresh()),
        id: api.get::<Machine>(&req.input.name)?.map_or_else(|| api.fresh(), |old| old.id),
        url: format!("ssh://{}", req.input.hostname),
        link: format!("<ssh://{}>", req.input.hostname),
        updated_at: api.fresh(),
        fault: None,
    };
    req.input.with(computed)
});

#[test]
fn each_word_plans_what_it_says() {
    let edits = [
        ("same", "flavor = \"small\"; disk = 10", Action::NoOp, ""),
        ("grown", "disk = 20", Action::Update, ""),
        ("large", "flavor = \"large\"", Action::Update, ""),
        ("unsure", "flavor = terraform_data.later.output", Action::Update, ""),
        ("shrunk", "disk = 5", Action::Replace, "disk"),
        ("may_shrink", "disk = length(terraform_data.later.output)", Action::Replace, "disk"),
        ("imaged", "image = \"debian\"", Action::Replace, "image"),
        ("moved", "zone = \"south\"", Action::Replace, "zone"),
    ];
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, Api::default().server().resource::<Machine>());
        let old = tf.config(edits.map(|(name, ..)| block("machine", name, "")).concat()).apply();
        assert_eq!(old.get("fake_machine.same.hostname"), "small.local");

        let config = edits.map(|(name, body, ..)| block("machine", name, body)).concat();
        let plan = tf.config(config + &later("\"tiny\"")).plan();
        for (name, _, action, cause) in edits {
            let change = plan.change(&format!("fake_machine.{name}"));
            assert_eq!((change.action(), &*change.replace_paths().concat()), (action, cause));
        }
        let grown = plan.after("fake_machine.grown");
        for kept in ["zone", "id", "url", "link"] {
            assert_eq!(grown.get(kept), old.get("fake_machine.grown").get(kept));
        }
        for open in ["address", "updated_at", "fault"] {
            assert!(grown.get(open).is_unknown(), "{open}");
        }
        assert_eq!(plan.after("fake_machine.large.hostname"), "large.local");
        for open in ["large.url", "large.link", "unsure.hostname", "shrunk.id", "shrunk.zone"] {
            assert!(plan.after(&format!("fake_machine.{open}")).is_unknown(), "{open}");
        }
        assert_eq!(tf.saved_plan().apply().get("fake_machine.unsure.url"), "ssh://tiny.local");
    }
}

#[test]
fn an_unknown_value_is_not_null_unless_it_is_an_option() {
    let mut tf = Workspace::new(Api::default().server().resource::<Machine>());
    let outputs = "output id { value = fake_machine.a.id != null }
        output fault { value = fake_machine.a.fault != null }";
    let plan = tf.config(block("machine", "a", "") + outputs).plan();
    assert_eq!(plan.output("id"), true);
    assert!(plan.output("fault").is_unknown());
}

#[derive(Object)]
struct Limits {
    cpu: u32,
    memory: u32,
    #[tf(computed)]
    revision: String,
}

#[derive(Resource)]
#[tf(timeouts(update = "1m"))]
struct Service {
    #[tf(identity)]
    name: String,
    image: String,
    settings: Json<serde_json::Value>,
    #[tf(optional)]
    ports: Set<u16>,
    #[tf(optional)]
    tags: BTreeMap<String, String>,
    limits: Limits,
    #[tf(optional, computed)]
    node: String,
}

impl Service {
    fn store(api: &Api, input: ServiceInput) -> Result<Self> {
        let ServiceInput { name, image, settings, ports, tags, limits, node } = input;
        let limits = limits.with(LimitsComputed { revision: api.fresh() });
        let node = node.unwrap_or_else(|| api.fresh());
        api.put(&name.clone(), &Self { name, image, settings, ports, tags, limits, node })
    }
}

impl Lifecycle for Service {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        Self::store(api, req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.identity.name)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let inner = [
            ("cpu", req.changes.has(Self::LIMITS.then(Limits::CPU))),
            ("memory", req.changes.has(Self::LIMITS.then(Limits::MEMORY))),
            ("team", req.changes.has(Self::TAGS.key("team"))),
        ];
        let inner = inner.into_iter().filter_map(|(name, changes)| changes.then_some(name));
        let names: Vec<_> = req.changes.names().chain(inner).collect();
        api.note(format!("{}: {}", req.input.name, names.join(" ")));
        Self::store(api, req.input)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.name);
        Ok(())
    }
}

#[test]
fn update_learns_exactly_which_fields_change() {
    let old =
        r#"image = "v1"; settings = "[1,2]"; ports = [1, 2]; limits = { cpu = 1, memory = 1 }"#;
    let edits = [
        ("a", old.replace("v1", "v2").replace("[1,2]", "[ 1, 2 ]") + "; tags = {}"),
        ("b", old.replace("cpu = 1", "cpu = 2") + "; timeouts { update = \"2m\" }"),
        ("c", old.replace("ports = [1, 2]", "tags = { team = \"x\" }")),
        ("d", format!("{old}; node = \"chosen\"")),
    ];
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Service>());
    tf.config(edits.each_ref().map(|(name, _)| block("service", name, old)).concat()).apply();
    tf.config(edits.map(|(name, new)| block("service", name, &new)).concat()).apply();
    assert_eq!(api.take_notes(), ["a: image", "b: limits cpu", "c: ports tags team", "d: node"]);
}
