//! Identities that change, that the author computes, and that are upgraded.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Cli, Import, Workspace};
use serde_json::json;

use super::api::{Api, assert_says, block, instance, stored};

#[derive(Resource)]
struct Bucket {
    #[tf(identity)]
    region: String,
    #[tf(identity)]
    name: String,
}

stored!(Bucket);

#[test]
fn a_read_that_finds_another_object_names_the_part_and_changes_nothing() {
    for cli in Cli::both() {
        let api = Api::default();
        let mut tf = Workspace::on(cli, api.server().resource::<Bucket>());
        tf.config(block("bucket", "b", "region = \"north\"")).unchecked().apply();
        api.edit("b", |bucket: &mut Bucket| bucket.region = "south".into());
        let error = tf.apply_error("`region` from \"north\" to \"south\"");
        assert_says(&error, "mutable_identity");
        assert_eq!(tf.state().get("fake_bucket.b.region"), "north");
        api.remove("b");
        assert_eq!(tf.plan().action("fake_bucket.b"), Action::Create);
    }
}

#[derive(Resource)]
#[tf(mutable_identity)]
struct Repo {
    #[tf(identity)]
    slug: String,
    #[tf(identity, computed)]
    generation: String,
}

impl Lifecycle for Repo {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let repo = req.input.with(RepoComputed { generation: api.fresh() });
        api.put(&repo.slug, &repo)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        api.get(&req.identity.slug)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        api.remove(&req.prior.slug);
        let repo = req.input.with(RepoComputed { generation: api.fresh() });
        api.put(&repo.slug, &repo)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.slug);
        Ok(())
    }
}

#[test]
fn a_mutable_identity_follows_an_update_and_a_read() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Repo>());
    tf.config("resource fake_repo r { slug = \"old\" }").apply();
    let state = tf.config("resource fake_repo r { slug = \"new\" }").apply();
    assert_eq!(tf.action("fake_repo.r"), Action::Update);
    assert_eq!(state.identity("fake_repo.r"), json!({"slug": "new", "generation": "n2"}));
    api.edit("new", |repo: &mut Repo| repo.generation = "later".into());
    assert_eq!(tf.refresh().identity("fake_repo.r").get("generation"), "later");
}

#[derive(Identity)]
struct QueueId {
    account: Option<String>,
    queue: String,
}

#[derive(Object)]
struct QueueIdV1 {
    path: String,
}

#[derive(Resource)]
#[tf(identity = QueueId, identity_version = 3)]
struct Queue {
    #[tf(replace)]
    name: String,
    size: u32,
    #[tf(computed, stable)]
    url: String,
}

impl Lifecycle for Queue {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        let queue = req.input.with(QueueComputed { url: api.fresh() });
        api.put(&queue.name, &queue)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let QueueId { account, queue } = req.identity;
        api.note(format!("{}/{queue}", account.unwrap_or_default()));
        api.get(&queue)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        let queue = req.input.with(QueueComputed { url: req.prior.url });
        req.checkpoint.save(&api.put(&queue.name, &queue)?);
        if queue.size == 0 { Err(Error::new("It did not drain.")) } else { Ok(queue) }
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        api.remove(&req.prior.name);
        Ok(())
    }

    fn identity(api: &Api, queue: &Self) -> Result<QueueId> {
        Ok(QueueId { account: Some(api.setting("account")), queue: queue.name.clone() })
    }

    fn identity_upgrades() -> Upgrades<QueueId> {
        Upgrades::new()
            .step(1, |old: QueueIdV1| Ok(QueueIdV1 { path: old.path.replace(':', "/") }))
            .step(2, |old: QueueIdV1| {
                let (account, queue) = old.path.split_once('/').ok_or("no account")?;
                Ok(QueueId { account: Some(account.into()), queue: queue.into() })
            })
    }
}

fn queues(cli: Cli, names: &[&str]) -> (Api, Workspace) {
    let api = Api::default();
    api.set("account", "acme");
    let mut tf = Workspace::on(cli, api.server().resource::<Queue>());
    tf.config(names.iter().map(|name| block("queue", name, "size = 1")).collect::<String>());
    tf.unchecked().apply();
    (api, tf)
}

#[test]
fn an_identity_of_its_own_is_stored_guarded_and_kept_by_a_checkpoint() {
    let (api, mut tf) = queues(Cli::terraform(), &["q"]);
    tf.check_contract("fake_queue.q", "q");
    tf.config(block("queue", "q", "size = 0")).apply_error("It did not drain.");
    let state = tf.state();
    assert_eq!(state.get("fake_queue.q.size"), 0);
    assert_eq!(state.identity("fake_queue.q"), json!({"account": "acme", "queue": "q"}));

    api.set("account", "other");
    tf.plan_error("`account` from \"acme\" to \"other\"");
    api.set("account", "acme");
}

#[test]
fn an_identity_of_its_own_works_where_none_is_stored() {
    let (api, mut tf) = queues(Cli::opentofu_version("1.11.5"), &["q"]);
    assert!(tf.refresh().identity("fake_queue.q").is_null());
    assert_eq!(api.take_notes(), ["acme/q"]);
    tf.check_import("fake_queue.q", "q");
    tf.forget().import("fake_queue.q", Import::command("q"));
    assert!(!tf.raw_state().contains("private"));
    tf.config(block("queue", "q", "size = 2")).apply();
    tf.destroy();
    assert_eq!(api.names(), [""; 0]);
}

#[test]
fn an_old_identity_is_upgraded_and_a_missing_one_is_added() {
    let (api, mut tf) = queues(Cli::terraform(), &["a", "b", "c"]);
    let age = |tf: &mut Workspace, name, version: u32, identity: Option<serde_json::Value>| {
        tf.edit_state(|state| {
            let instance = instance(state, name).as_object_mut().unwrap();
            instance.insert("identity_schema_version".into(), version.into());
            instance.remove("identity");
            instance.extend(identity.map(|identity| ("identity".into(), identity)));
        });
    };
    age(&mut tf, "a", 1, Some(json!({"path": "acme:a"})));
    age(&mut tf, "b", 2, Some(json!({"path": "acme/b"})));
    age(&mut tf, "c", 0, None);
    tf.check_no_changes();
    for queue in tf.refresh().resources {
        assert_eq!(queue.identity, json!({"account": "acme", "queue": queue.name}));
        assert_eq!(queue.identity_schema_version, Some(3));
    }
    assert_eq!(api.take_notes(), ["acme/a", "acme/b", "acme/c"]);

    let good = tf.raw_state();
    age(&mut tf, "a", 0, Some(json!({"id": "a"})));
    age(&mut tf, "b", 4, Some(json!({"account": "acme", "queue": "b"})));
    let failure = tf.try_plan().unwrap_err();
    failure.error("no upgrade from version 0");
    failure.error("newer provider version");

    tf.set_raw_state(good);
    age(&mut tf, "c", 0, None);
    tf.flag("-refresh=false").destroy();
    assert_eq!(api.names(), [""; 0]);
}
