//! The same configurations in the simulator and in Terraform give the same plans, the same calls
//! and the same states. The model check compares one resource at a time, and this how several meet.

use provider_sdk_testing::simulator::reference;
use provider_sdk_testing::{Plan, Simulator, State, Workspace};
use serde_json::{Value, json};

use super::lab::Api;
use super::{HOST, NETWORK, simulator};

struct Pair {
    sim: Simulator,
    tf: Workspace,
    apis: [Api; 2],
    /// In Terraform's JSON syntax.
    config: Value,
}

impl Pair {
    fn new() -> Self {
        let (sim, api) = simulator();
        let apis = [api, Api::default()];
        Self { sim, tf: Workspace::new(apis[1].server()), apis, config: json!({}) }
    }

    fn set(&mut self, address: &str, arguments: Value) -> &mut Self {
        self.sim.set(address, &arguments);
        let path = if address.starts_with("data.") {
            address.into()
        } else {
            format!("resource.{address}")
        };
        *path.split('.').fold(&mut self.config, |parent, key| &mut parent[key]) =
            in_tf_json(arguments);
        self
    }

    fn remove(&mut self, address: &str) -> &mut Self {
        self.sim.remove(address);
        let (mode, rest) =
            address.strip_prefix("data.").map_or(("resource", address), |a| ("data", a));
        let types = self.config[mode].as_object_mut().unwrap();
        types.remove(rest.split('.').next().unwrap());
        self.config.as_object_mut().unwrap().retain(|_, types| *types != json!({}));
        self
    }

    fn refuse(&mut self, write: Option<&'static str>) -> &mut Self {
        self.apis.iter().for_each(|api| api.data().refused = write);
        self
    }

    /// Returns the writes that both made.
    #[track_caller]
    fn apply(&mut self) -> String {
        self.tf.file("main.tf.json", self.config.to_string());
        assert_eq!(plan_lines(&self.sim.plan()), plan_lines(&self.tf.plan()));
        let simulated = self.sim.unchecked().try_apply();
        let real = self.tf.saved_plan().unchecked().try_apply();
        assert_eq!(simulated.is_ok(), real.is_ok(), "{simulated:?}\n{real:?}");
        let real = real.unwrap_or_else(|_| self.tf.state());
        assert_eq!(state_lines(&self.sim.state()), state_lines(&real));
        let [simulated, real] =
            self.apis.each_ref().map(|api| std::mem::take(&mut api.data().writes));
        assert_eq!(simulated, real);
        real.join(", ")
    }
}

fn in_tf_json(value: Value) -> Value {
    match value {
        Value::Object(map) => match map.get("${reference}").and_then(Value::as_str) {
            Some(to) => json!(format!("${{{to}}}")),
            None => map.into_iter().map(|(key, item)| (key, in_tf_json(item))).collect(),
        },
        other => other,
    }
}

fn plan_lines(plan: &Plan) -> Vec<String> {
    let changes = plan.resource_changes.iter().map(|each| {
        let (reason, paths) = (each.action_reason, each.replace_paths());
        let values = format!("{} -> {}", each.change.before, each.change.after);
        format!("{} {:?} {reason:?} {paths:?} {values}", each.address, each.action())
    });
    let drift = plan.resource_drift.iter().map(|each| format!("drift in {each}"));
    sorted(changes.chain(drift))
}

fn state_lines(state: &State) -> Vec<String> {
    sorted(state.resources.iter().map(|each| {
        let status = (each.tainted, each.deposed_key.is_some(), each.schema_version);
        let values = format!("{} {}", each.values, each.values.value());
        format!("{} {status:?} {values} {}", each.address, each.identity)
    }))
}

fn sorted(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

fn host() -> Value {
    let (id, key) = (reference("lab_network.a.id"), reference("lab_network.a.key"));
    json!({"name": "web", "network": id, "note": key, "facts": {"in": id, "cores": [2]}})
}

#[test]
fn references_order_the_calls_as_in_terraform() {
    let mut pair = Pair::new();
    let rules = json!([{"port": 80}, {"port": 443}, {"port": 53, "protocol": "udp"}]);
    let census = json!({"network": reference("lab_host.web.network")});
    pair.set(NETWORK, json!({"zone": "north", "rule": rules, "tags": {"e\u{301}": "a\u{308}"}}));
    pair.set(HOST, host()).set("data.lab_census.all", census);
    assert_eq!(pair.apply(), "create net-1, create web");

    for api in &pair.apis {
        api.data().hosts.get_mut("web").unwrap().note = None;
    }
    assert_eq!(pair.apply(), "update web");

    pair.set(NETWORK, json!({"zone": "south"}));
    assert_eq!(pair.apply(), "delete web, delete net-1, create net-2, create web");

    pair.remove("data.lab_census.all").remove(NETWORK).remove(HOST);
    assert_eq!(pair.apply(), "delete web, delete net-2");
}

#[test]
fn failures_leave_the_state_that_terraform_leaves() {
    let mut pair = Pair::new();
    let network = |zone| json!({"zone": zone, "lifecycle": {"create_before_destroy": true}});
    pair.set(NETWORK, network("north")).set(HOST, host());
    assert_eq!(pair.refuse(Some("create web")).apply(), "create net-1");
    assert_eq!(pair.refuse(None).apply(), "create web");

    pair.set(NETWORK, network("south"));
    assert_eq!(pair.refuse(Some("delete net-1")).apply(), "delete web, create net-2, create web");
    assert_eq!(pair.sim.state().resources.len(), 3);
    assert_eq!(pair.refuse(None).apply(), "delete net-1");
}
