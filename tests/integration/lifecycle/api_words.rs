//! The words about what an API does with a field, against an API that does all of it.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;
use provider_sdk_testing::json::Action;
use provider_sdk_testing::{Cli, Import, Observed, Workspace};
use serde_json::json;

use super::api::{Api, block, later};

#[derive(Object, Clone, PartialEq)]
struct User {
    #[tf(key)]
    name: String,
    #[tf(unreturned)]
    password: String,
    #[tf(create_only)]
    invite: Option<bool>,
    #[tf(optional)]
    quota: u32,
    #[tf(optional, extendable, unordered)]
    roles: Vec<String>,
}

#[derive(Object, Clone)]
struct Disk {
    size: u32,
    #[tf(unreturned, replace)]
    passphrase: Option<String>,
}

#[derive(Object, Clone)]
struct Rule {
    #[tf(key)]
    port: u16,
    #[tf(computed, stable)]
    id: String,
}

#[derive(Resource, Clone)]
struct Host {
    #[tf(identity)]
    name: String,
    #[tf(optional)]
    note: String,
    #[tf(optional, replace_if = |old, new| new < old)]
    cores: u32,
    #[tf(optional)]
    locked: bool,
    #[tf(unreturned)]
    password: Option<String>,
    #[tf(unreturned, replace)]
    user_data: Option<String>,
    #[tf(create_only)]
    image: Option<String>,
    #[tf(optional, unordered, replace)]
    zones: Vec<String>,
    #[tf(optional, unordered)]
    rules: Vec<Rule>,
    #[tf(optional, extendable)]
    labels: BTreeMap<String, String>,
    #[tf(optional, extendable, replace)]
    groups: Set<String>,
    #[tf(block)]
    user: Set<User>,
    #[tf(optional)]
    guests: BTreeMap<String, User>,
    #[tf(block)]
    disk: Vec<Disk>,
    #[tf(computed, unreturned)]
    token: String,
    #[tf(computed)]
    revision: String,
}

/// Stores `host` as the API would, and returns what it would answer.
fn save(api: &Api, input: HostInput, token: String, created: Option<Host>) -> Result<Host> {
    let rule = |rule: RuleInput| Rule { id: format!("r{}", rule.port), port: rule.port };
    let answered = |mut user: User| {
        user.password = "****".into();
        user.invite = None;
        user.roles.push("everyone".into());
        user.roles.sort();
        user
    };
    let mut host = Host {
        name: input.name,
        note: input.note,
        cores: input.cores,
        locked: input.locked,
        password: None,
        user_data: None,
        image: created.map_or(input.image, |created| created.image),
        zones: input.zones,
        rules: input.rules.into_iter().map(rule).collect(),
        labels: input.labels,
        groups: input.groups.into_iter().chain(["default".into()]).collect(),
        user: input.user.into_iter().map(answered).collect(),
        guests: input.guests.into_iter().map(|(key, user)| (key, answered(user))).collect(),
        disk: input.disk.into_iter().map(|disk| Disk { passphrase: None, ..disk }).collect(),
        token: String::new(),
        revision: api.fresh(),
    };
    host.zones.sort();
    host.rules.sort_by_key(|rule| rule.port);
    host.labels.insert("managed-by".into(), "api".into());
    Ok(Host { token, ..api.put(&host.name, &host)? })
}

impl Lifecycle for Host {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        api.note("create");
        save(api, req.input, api.fresh(), None)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.identity.name)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        api.note(format!("update {:?}", req.changes));
        let created = api.get(&req.input.name)?;
        let host = save(api, req.input, String::new(), created)?;
        req.checkpoint.save(&host);
        if host.note == "fail" { Err(Error::new("The second step failed.")) } else { Ok(host) }
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.note("delete");
        api.remove(&req.prior.name);
        Ok(())
    }
}

const HOST: &str = "fake_host.a";

/// The kit checks that each apply leaves an empty plan.
struct Scene {
    api: Api,
    tf: Workspace,
}

impl Scene {
    fn on(cli: Cli, body: &str) -> Self {
        let api = Api::default();
        let mut tf = Workspace::on(cli, api.server().resource::<Host>());
        tf.config(block("host", "a", body)).apply();
        assert_eq!(api.take_notes(), ["create"]);
        Self { api, tf }
    }

    fn new(body: &str) -> Self {
        Self::on(Cli::terraform(), body)
    }

    /// Applies `body`, and returns the calls that this made.
    fn apply(&mut self, body: &str) -> Vec<String> {
        self.tf.config(block("host", "a", body)).apply();
        self.api.take_notes()
    }

    /// Forgets the object, and applies `body` with an `import` block and `more` beside it.
    fn import(&mut self, body: &str, more: &str) -> Vec<String> {
        let import = format!("import {{\nto = {HOST}\nid = \"a\"\n}}\n");
        self.tf.forget().config(block("host", "a", body) + &import + more).apply();
        self.api.take_notes()
    }

    fn stored(&mut self, path: &str) -> Observed {
        self.tf.state().get(HOST).get(path)
    }
}

/// An import keeps these, so a configuration that lacks them would remove them.
const API_LABELS: &str = r#"labels = { managed-by = "api" }"#;
const NO_CALL: [&str; 0] = [];
const REPLACED: [&str; 2] = ["create", "delete"];

#[test]
fn every_word_holds_at_every_depth() {
    let body = |password: &str, invite: bool| {
        format!(
            r#"note = ""; password = "{password}"; image = "v1"; zones = ["b", "a"]
            rules = [{{ port = 443 }}, {{ port = 80 }}]; labels = {{ team = "x" }}; groups = ["web"]
            user {{; name = "ann"; password = "{password}"; invite = {invite}; roles = ["z", "a"]; }}
            user {{; name = "bob"; password = "b"; quota = 0; }}
            guests = {{ g = {{ name = "cy", password = "{password}", invite = {invite} }} }}
            disk {{; size = 1; passphrase = "one"; }}
            disk {{; size = 1; passphrase = "two"; }}"#
        )
    };
    for cli in Cli::both() {
        let mut scene = Scene::on(cli, &body("p1", true));
        assert_eq!(scene.apply(&body("p1", false)), NO_CALL);
        assert_eq!(scene.apply(&body("p2", true)), [r#"update {"password", "user", "guests"}"#]);
        let host = scene.tf.refresh().get(HOST);
        assert_eq!(host.get("token"), "n1");
        assert_eq!(host.get("rules[0]"), json!({"port": 443, "id": "r443"}));
        assert_eq!(host.get("labels"), json!({"team": "x"}));
        assert_eq!(host.get("disk[1].passphrase"), "two");
        assert_eq!(
            host.get("guests[\"g\"]"),
            json!({"name": "cy", "password": "p2", "invite": true, "quota": null, "roles": null})
        );
    }
}

#[test]
fn an_import_adopts_what_the_api_never_returns() {
    let body = |data: &str| {
        format!(
            r#"{API_LABELS}; user_data = {data}; groups = ["web"]; disk {{; size = 1; passphrase = {data}; }}"#
        )
    };
    let mut scene = Scene::new(&body(r#""one""#));
    assert_eq!(scene.import(&body(r#""one""#), ""), NO_CALL);
    assert_eq!(scene.stored("user_data"), "one");
    assert!(scene.stored("token").is_null());
    assert_eq!(scene.apply(&body(r#""two""#)), REPLACED);

    let unknown = body("terraform_data.later.output");
    assert_eq!(scene.import(&unknown, &later(r#""two""#)), NO_CALL);
    assert_eq!(scene.stored("disk[0].passphrase"), "two");

    scene.tf.forget().config(block("host", "a", &body(r#""two""#)));
    assert!(scene.tf.run(&["import", HOST, "a"]).success());
    scene.tf.refresh();
    assert_eq!(scene.tf.plan().action(HOST), Action::Update);
    scene.tf.warning("`user_data` and `passphrase`");
    let with_more = body(r#""two""#) + r#"; password = "p"; note = "n""#;
    assert_eq!(scene.apply(&with_more), [r#"update {"note", "password"}"#]);
    assert_eq!(scene.apply(&body(r#""three""#)), REPLACED);
}

#[test]
fn an_unreturned_argument_that_is_added_later_replaces() {
    let mut scene = Scene::new("");
    assert_eq!(scene.apply(r#"user_data = "late""#), REPLACED);
}

#[test]
fn a_create_only_value_is_stored_and_an_import_takes_the_apis() {
    let mut scene = Scene::new(r#"image = "v1""#);
    let revision = scene.stored("revision");
    scene.tf.config(block("host", "a", "image = terraform_data.later.output") + &later(r#""v2""#));
    assert_eq!(scene.tf.plan().after(HOST).get("revision"), revision.as_str());
    scene.tf.saved_plan().apply();
    assert_eq!(scene.stored("image"), "v2");
    assert_eq!(scene.apply(""), NO_CALL);
    assert_eq!(scene.apply(r#"image = "v3"; note = "n""#), [r#"update {"note"}"#]);
    assert_eq!(
        scene.tf.forget().unchecked().import(HOST, Import::command("a")).get(HOST).get("image"),
        "v1"
    );
}

#[test]
fn null_and_zero_are_the_same() {
    let mut scene = Scene::new("");
    assert!(scene.stored("note").is_null());
    assert_eq!(scene.apply(r#"note = ""; cores = 0; locked = false"#), NO_CALL);
    assert_eq!(scene.stored("locked"), false);
    assert_eq!(scene.apply(""), NO_CALL);
    assert_eq!(scene.apply(r#"note = "n"; cores = 2"#), [r#"update {"note", "cores"}"#]);
    assert_eq!(scene.apply("cores = 2"), [r#"update {"note"}"#]);
    let generated = scene.tf.config("").generate_config(HOST, Import::id("a"));
    assert!(generated.split_whitespace().collect::<String>().contains("cores=2"), "{generated}");
    assert_eq!(scene.apply(""), REPLACED);
}

#[test]
fn another_order_is_no_change_but_another_element_is() {
    let mut scene = Scene::new(r#"zones = ["c", "a", "b"]; rules = [{ port = 2 }, { port = 1 }]"#);
    let reordered = r#"zones = ["b", "c", "a"]; rules = [{ port = 1 }, { port = 2 }]"#;
    assert_eq!(scene.apply(reordered), NO_CALL);
    assert!(scene.stored("rules").elements().iter().any(|r| *r == json!({"port": 1, "id": "r1"})));
    assert_eq!(scene.import(&format!("{reordered}; {API_LABELS}"), ""), NO_CALL);

    scene.api.edit("a", |host: &mut Host| host.zones = ["a", "b", "x"].map(String::from).into());
    assert_eq!(scene.tf.plan().before(HOST).get("zones"), json!(["b", "x", "a"]));
    assert_eq!(scene.apply(reordered), REPLACED);
}

#[test]
fn only_the_users_elements_are_watched() {
    let body = r#"labels = { team = "x" }"#;
    let mut scene = Scene::new(body);
    scene.api.edit("a", |host: &mut Host| drop(host.labels.insert("cost".into(), "7".into())));
    assert!(scene.tf.plan().is_empty());
    scene.api.edit("a", |host: &mut Host| drop(host.labels.insert("team".into(), "y".into())));
    assert_eq!(scene.apply(body), [r#"update {"labels"}"#]);
    let imported = scene.tf.forget().unchecked().import(HOST, Import::command("a"));
    assert_eq!(imported.get(HOST).get("labels"), json!({"team": "x", "managed-by": "api"}));
}

#[test]
fn a_failed_update_keeps_the_values_that_its_checkpoint_cannot_show() {
    let mut scene = Scene::new(r#"user_data = "one"; password = "old""#);
    let failing = block("host", "a", r#"user_data = "one"; password = "new"; note = "fail""#);
    scene.tf.config(failing).apply_error("second step");
    assert_eq!(scene.stored("note"), "fail");
    assert_eq!(scene.stored("token"), "n1");
    scene.api.take_notes();
    let calls = scene.apply(r#"user_data = "one"; password = "new""#);
    assert_eq!(calls, [r#"update {"note", "password"}"#]);
}

#[derive(Resource)]
#[tf(fields(optional, computed, stable))]
struct Settings {
    #[tf(identity)]
    name: String,
    wiki: bool,
    #[tf(except(stable))]
    issues: bool,
    #[tf(default = 3)]
    depth: u32,
    #[tf(computed)]
    id: String,
    #[tf(except(optional, computed))]
    owner: String,
}

super::api::stored!(Settings, |_api, req| {
    let wiki = req.input.wiki.unwrap_or(true);
    let issues = req.input.issues.unwrap_or(true);
    req.input.with(SettingsComputed { wiki, issues, id: "id".into() })
});

#[test]
fn a_struct_gives_its_words_to_the_fields_that_they_fit() {
    let mut tf = Workspace::new(Api::default().server().resource::<Settings>());
    tf.config(block("settings", "a", "")).validate_error("owner");
    tf.config(block("settings", "a", r#"owner = "x"; id = "mine""#)).validate_error("id");
    tf.config(block("settings", "a", r#"owner = "x""#)).apply();
    let plan = tf.config(block("settings", "a", r#"owner = "y""#)).plan();
    let after = plan.after("fake_settings.a");
    assert!(after.get("issues").is_unknown());
    assert_eq!(after.get("wiki"), true);
    assert_eq!(after.get("depth"), 3);
    assert_eq!(after.get("id"), "id");
}
