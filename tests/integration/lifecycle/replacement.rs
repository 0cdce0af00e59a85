//! Replacements that hooks and taints cause.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Cli, Workspace};

use super::api::{Api, block, later, stored};
use super::everywhere::{PLACES, all, all_with, everywhere};

mod hook_sets_a_replace_field {
    use super::*;

    #[derive(Object)]
    struct Node {
        #[tf(key)]
        name: String,
        /// Where the hook looks the zone up.
        setting: Option<String>,
        #[tf(optional, computed, replace, plan = look_up)]
        zone: String,
    }

    async fn look_up(plan: Plan<Node>, zone: Attr<Node, String>) -> Result<()> {
        let setting = plan.planned(Node::SETTING)?.known().unwrap_or_default();
        match plan.client::<Api>() {
            Some(api) => plan.set(zone, &api.setting(&setting)),
            None => plan.set_unknown(zone),
        }
    }

    everywhere!(Node, |_, node| {
        Node { name: node.name, setting: node.setting, zone: node.zone.unwrap() }
    });

    #[test]
    fn another_value_replaces_at_any_depth() {
        // Each resource looks its zone up in one place.
        let config = PLACES.map(|moving| {
            let elements = |place: &str| -> &[_] {
                if place == moving { &[("a", "setting = \"zone\"")] } else { &[("a", "")] }
            };
            all_with(moving, "", elements)
        });
        let api = Api::default();
        let mut tf = workspace(&api);
        tf.config(config.concat() + &all("still", "", &[("a", "")])).apply();
        api.set("zone", "south");
        tf.apply();
        for place in PLACES {
            assert_eq!(tf.action(&format!("fake_all.{place}")), Action::Replace, "{place}");
        }
        assert_eq!(tf.action("fake_all.still"), Action::NoOp);
    }

    #[test]
    fn a_value_that_it_cannot_look_up_yet_replaces_nothing() {
        let mut tf = workspace(&Api::default());
        let resource = all("x", "", &[("a", "")]);
        tf.config(&resource).apply();
        let provider = "provider fake { endpoint = terraform_data.later.output }\n";
        assert_eq!(
            tf.config(later("\"url\"") + provider + &resource).plan().action("fake_all.x"),
            Action::Update
        );
        tf.saved_plan().apply();
    }
}

/// Has nothing computed that a plan could make unknown.
#[derive(Resource)]
struct Vault {
    #[tf(identity)]
    name: String,
    #[tf(plan = rotate)]
    key: WriteOnly<Option<String>>,
    #[tf(optional)]
    shares: Vec<Share>,
}

#[derive(Object)]
struct Share {
    #[tf(plan = rotate)]
    key: WriteOnly<Option<String>>,
}

async fn rotate<M>(plan: Plan<M>, key: Attr<M, WriteOnly<Option<String>>>) -> Result<()> {
    let key = key.into();
    if plan.config_at(&key)?.as_str() == Some("new") {
        plan.require_replace(key);
    }
    Ok(())
}

stored!(Vault, |_api, req| {
    let shares = req.input.shares.iter().map(|_| Share { key: WriteOnly::new() }).collect();
    Vault { name: req.input.name, key: WriteOnly::new(), shares }
});

#[test]
fn a_hook_replaces_for_a_write_only_field() {
    let vaults = |key: &str| {
        block("vault", "top", &format!("key = {key:?}"))
            + &block("vault", "nested", &format!("shares = [{{}}, {{ key = {key:?} }}]"))
    };
    for cli in Cli::both() {
        let api = Api::default();
        let mut tf = Workspace::on(cli, api.server().resource::<Vault>());
        tf.config(vaults("old")).apply();
        api.take_notes();
        let plan = tf.config(vaults("new")).plan();
        assert_eq!(plan.change("fake_vault.top").replace_paths(), ["key"]);
        assert_eq!(plan.change("fake_vault.nested").replace_paths(), ["shares[1].key"]);
        tf.saved_plan().unchecked().apply();
        assert_eq!(
            api.take_notes(),
            ["create nested", "create top", "delete nested", "delete top"]
        );
    }
}

#[derive(Resource)]
struct Lock {
    #[tf(identity)]
    name: String,
    #[tf(computed, stable, sensitive)]
    token: String,
}

impl Lifecycle for Lock {
    type Client = Api;

    async fn create(_: &Api, req: Create<Self>) -> Result<Self> {
        req.context.set_private("token", "t")?;
        Ok(req.input.with(LockComputed { token: "t".into() }))
    }

    async fn read(_: &Api, req: Read<Self>) -> Result<Option<Self>> {
        req.prior().map(Some)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        let private = req.context.private::<String>("token")?;
        api.note(format!("field {:?}, private {private:?}", req.prior.token));
        Ok(())
    }
}

/// The manual warns of this.
#[test]
fn only_a_field_reaches_the_delete_that_replaces_a_tainted_object() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Lock>());
    tf.config(block("lock", "a", "")).apply();
    tf.taint("fake_lock.a").apply();
    assert_eq!(api.take_notes(), [r#"field "t", private None"#]);

    tf.flag("-replace=fake_lock.a").apply();
    assert_eq!(api.take_notes(), [r#"field "t", private Some("t")"#]);
    tf.taint("fake_lock.a").destroy();
    assert_eq!(api.take_notes(), [r#"field "t", private Some("t")"#]);
}
