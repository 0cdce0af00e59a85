//! Import by ID, by identity and through a hook.

use std::net::Ipv4Addr;

use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Workspace};
use serde_json::json;

use super::api::{Api, block, stored};

#[derive(Resource)]
#[tf(import_id = "zones/{zone}/{port}:{name}", import_id = "{port}:{name}")]
struct Endpoint {
    #[tf(identity, default = "10.0.0.1")]
    zone: Ipv4Addr,
    #[tf(identity)]
    port: u16,
    #[tf(identity)]
    name: String,
    #[tf(default = 30)]
    ttl: u32,
}

stored!(Endpoint);

/// Without a pattern, its ID is the required parts with slashes between them.
#[derive(Resource)]
struct Grant {
    #[tf(identity)]
    role: String,
    #[tf(identity)]
    name: String,
    #[tf(identity)]
    scope: Option<String>,
}

stored!(Grant);

/// It has no identity.
#[derive(Resource)]
struct Legacy {
    #[tf(replace)]
    name: String,
    #[tf(replace)]
    size: u32,
}

impl Lifecycle for Legacy {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        api.put(&req.input.name, &req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.prior()?.name)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.name);
        Ok(())
    }

    async fn import(_: &Api, req: Import<Self>) -> Result<Self> {
        let name = req.id.strip_prefix("urn:").ok_or("The ID must start with `urn:`.")?;
        Ok(Self { name: name.to_owned(), size: 0 })
    }
}

/// It has neither an identity nor a hook.
#[derive(Resource)]
struct Opaque {
    #[tf(replace)]
    name: String,
}

impl Lifecycle for Opaque {
    type Client = Api;

    async fn create(_: &Api, req: Create<Self>) -> Result<Self> {
        Ok(req.input)
    }

    async fn read(_: &Api, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn delete(_: &Api, _: Delete<Self>) -> Result<()> {
        Ok(())
    }
}

fn workspace(cli: Cli, api: &Api) -> Workspace {
    let server = api.server().resource::<Endpoint>().resource::<Grant>();
    Workspace::on(cli, server.resource::<Legacy>().resource::<Opaque>())
}

fn import(to: &str, how: &str) -> String {
    format!("import {{\nto = fake_{to}\n{how}\n}}\n")
}

#[test]
fn every_form_imports_what_an_apply_stored() {
    let by_id = [
        ("endpoint", "a", "zone = \"10.0.0.2\"; port = 80", r#"id = "zones/10.0.0.2/80:a""#),
        ("endpoint", "b", "port = 81; ttl = 5", r#"id = "81:b""#),
        ("grant", "c", "role = \"admin\"; scope = \"all\"", r#"id = "admin/c""#),
        ("legacy", "d", "size = 3", r#"id = "urn:d""#),
    ];
    let by_identity = [
        ("endpoint", "e", "port = 82", r#"identity = { port = 82, name = "e" }"#),
        ("grant", "f", "role = \"guest\"", r#"identity = { role = "guest", name = "f" }"#),
    ];
    let all = [&by_id[..], &by_identity].concat();
    for (cli, cases) in [(Cli::terraform(), &all[..]), (Cli::opentofu(), &by_id)] {
        let api = Api::default();
        let mut tf = workspace(cli, &api);
        let config: String =
            cases.iter().map(|(kind, name, body, _)| block(kind, name, body)).collect();
        let applied = tf.config(&config).unchecked().apply();
        api.take_notes();
        let imports =
            cases.iter().map(|(kind, name, _, how)| import(&format!("{kind}.{name}"), how));
        let imported = tf.forget().config(config + &imports.collect::<String>()).apply();
        assert_eq!(api.take_notes(), [""; 0]);
        for resource in applied.resources {
            assert_eq!(imported.get(&resource.address), resource.values);
            assert_eq!(imported.identity(&resource.address), resource.identity);
        }
        assert!(!tf.raw_state().contains("private"));
    }
}

#[test]
fn a_wrong_id_or_identity_says_what_is_expected() {
    let form = "the form `zones/{zone}/{port}:{name}` or `{port}:{name}`";
    let cases = [
        ("endpoint", r#"id = "a""#, form),
        ("endpoint", r#"id = "http:a""#, "Invalid `port` for import"),
        ("endpoint", r#"id = "zones/north/80:a""#, "Invalid `zone` for import"),
        ("endpoint", r#"id = "80:nothing""#, "Cannot import non-existent remote object"),
        ("endpoint", r#"identity = { port = 70000, name = "a" }"#, "65535"),
        ("grant", r#"id = "admin/""#, "the form `{role}/{name}`, with no part empty"),
        ("grant", r#"identity = { role = "admin", name = null }"#, "`name`"),
        ("legacy", r#"id = "a""#, "The ID must start with `urn:`."),
        ("opaque", r#"id = "a""#, "does not support that kind of import"),
    ];
    let config = cases.iter().enumerate().map(|(position, (kind, how, _))| {
        let body = match *kind {
            "endpoint" => "port = 80",
            "grant" => "role = \"admin\"",
            "legacy" => "size = 1",
            _ => "",
        };
        block(kind, &format!("r{position}"), body) + &import(&format!("{kind}.r{position}"), how)
    });
    let mut tf = workspace(Cli::terraform(), &Api::default());
    let failure = tf.config(config.collect::<String>()).try_apply().unwrap_err();
    for (.., message) in cases {
        failure.error(message);
    }
    assert_eq!(failure.errors().len(), cases.len(), "{failure}");

    tf.config(block("grant", "g", "role = \"admin\""));
    let half = provider_sdk_testing::Import::identity(json!({"role": "admin"}));
    tf.try_import("fake_grant.g", half).unwrap_err().error("name");
    assert!(tf.state().resources.is_empty());
}

#[test]
fn an_id_may_be_an_alias_of_the_real_identity() {
    let api = Api::default();
    for name in ["alias", "real"] {
        api.put(name, &Grant { role: "admin".into(), name: "real".into(), scope: None }).unwrap();
    }
    let mut tf = workspace(Cli::terraform(), &api);
    tf.config(block("grant", "real", "role = \"admin\""));
    let state = tf.import("fake_grant.real", "admin/alias");
    assert_eq!(state.identity("fake_grant.real").get("name"), "real");
}
