//! A default region and default tags, as the manual writes them.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;
use provider_sdk_testing::json::Action;
use provider_sdk_testing::{Import, Workspace};
use serde_json::json;

use super::api::{Api, block, later};

type Tags = BTreeMap<String, String>;

#[derive(Provider)]
#[tf(name = "fake")]
struct Cloud {
    region: String,
    token: Option<String>,
    default_tags: Maybe<Tags>,
}

/// Each test uses names of its own.
static API: std::sync::LazyLock<Api> = std::sync::LazyLock::new(Api::default);

impl Configure for Cloud {
    type Client = Self;

    async fn configure(req: Setup<Self>) -> Result<Self> {
        Ok(req.input)
    }
}

#[derive(Object, Clone)]
struct Replica {
    size: u32,
    #[tf(replace, default_from = |cloud: &Cloud| cloud.region.clone())]
    region: String,
}

#[derive(Resource, Clone)]
struct Bucket {
    #[tf(identity)]
    name: String,
    #[tf(identity, default_from = |cloud: &Cloud| cloud.region.clone())]
    region: String,
    #[tf(optional, extendable)]
    tags: Tags,
    #[tf(default_from = all_tags)]
    tags_all: Tags,
    #[tf(block)]
    replica: Vec<Replica>,
}

fn all_tags(cloud: &Cloud, config: &Config<Bucket>) -> Result<Maybe<Tags>> {
    let defaults = cloud.default_tags.clone().or_default();
    let own = config.get(Bucket::TAGS)?.or_default();
    Ok(defaults.zip(own).map(|(defaults, own)| defaults.into_iter().chain(own).collect()))
}

fn put(bucket: Bucket) -> Result<Bucket> {
    let key = format!("{}/{}", bucket.region, bucket.name);
    API.put(&key, &Bucket { tags: bucket.tags_all.clone(), ..bucket })
}

impl Lifecycle for Bucket {
    type Client = Cloud;

    async fn create(_: &Cloud, req: Create<Self>) -> Result<Self> {
        put(req.input)
    }

    async fn read(_: &Cloud, req: Read<Self>) -> Result<Option<Self>> {
        API.get(&format!("{}/{}", req.identity.region, req.identity.name))
    }

    async fn update(_: &Cloud, req: Update<Self>) -> Result<Self> {
        put(req.input)
    }

    async fn delete(_: &Cloud, req: Delete<Self>) -> Result<()> {
        API.remove(&format!("{}/{}", req.prior.region, req.prior.name));
        Ok(())
    }
}

#[derive(DataSource)]
struct Quota {
    #[tf(default_from = |cloud: &Cloud| cloud.region.clone())]
    region: String,
    #[tf(default_from = |cloud: &Cloud| cloud.default_tags.clone())]
    tags: Option<Tags>,
}

impl Lookup for Quota {
    type Client = Cloud;

    async fn read(_: &Cloud, req: Fetch<Self>) -> Result<Self> {
        Ok(req.input)
    }
}

#[derive(Ephemeral)]
struct Place {
    #[tf(default_from = |cloud: &Cloud| cloud.region.clone())]
    region: String,
}

impl Lease for Place {
    type Client = Cloud;

    async fn open(_: &Cloud, req: Open<Self>) -> Result<Self> {
        Ok(req.input)
    }
}

#[derive(provider_sdk::Action)]
struct Ping {
    #[tf(flatten)]
    place: Place,
}

impl Perform for Ping {
    type Client = Cloud;

    async fn invoke(_: &Cloud, req: Invoke<Self>) -> Result<()> {
        API.note(format!("pinged {}", req.input.place.region));
        Ok(())
    }
}

impl Search for Bucket {
    type Filter = Place;

    async fn list(_: &Cloud, req: List<Self>) -> Result<()> {
        API.note(format!("listed {}", req.filter.region));
        Ok(())
    }
}

fn workspace() -> Workspace {
    let server = Server::new::<Cloud>().resource::<Bucket>().list::<Bucket>();
    Workspace::new(server.data_source::<Quota>().ephemeral::<Place>().action::<Ping>())
}

fn config(provider: &str, name: &str, bucket: &str) -> String {
    format!("provider fake {{\n{}\n}}\n", provider.replace(';', "\n"))
        + &block("bucket", name, bucket)
}

#[test]
fn default_tags_merge_with_the_resources_own() {
    let mut tf = workspace();
    let all = |tf: &mut Workspace, provider: &str, bucket: &str| {
        tf.config(config(&format!(r#"region = "north"; {provider}"#), "tagged", bucket));
        let planned = tf.plan().after("fake_bucket.tagged.tags_all");
        tf.apply();
        planned
    };
    assert_eq!(all(&mut tf, "", ""), json!({}));
    let defaults = r#"default_tags = { env = "dev", team = "x" }"#;
    assert_eq!(all(&mut tf, defaults, ""), json!({"env": "dev", "team": "x"}));
    assert!(tf.state().get("fake_bucket.tagged.tags").is_null());
    let own = r#"tags = { env = "prod" }"#;
    assert_eq!(all(&mut tf, defaults, own), json!({"env": "prod", "team": "x"}));
    assert_eq!(all(&mut tf, "", own), json!({"env": "prod"}));
}

#[test]
fn a_default_region_counts_like_the_users_own() {
    let address = "fake_bucket.placed";
    let mut tf = workspace();
    tf.config(config(r#"region = "north""#, "placed", "")).apply();
    tf.check_import(address, Import::id("placed"));
    tf.check_import(address, Import::identity(json!({"name": "placed"})));
    assert!(
        tf.config(config(r#"region = "south""#, "placed", r#"region = "north""#)).plan().is_empty()
    );
    let plan = tf.config(config(r#"region = "south""#, "placed", "")).plan();
    assert_eq!(plan.change(address).replace_paths(), ["region"]);
    assert_eq!(plan.after(address).get("region"), "south");
}

#[test]
fn ephemeral_resources_actions_and_queries_take_the_default_too() {
    let mut tf = workspace();
    tf.config(
        "provider fake { region = \"west\" }\nephemeral fake_place p {}\naction fake_ping p {}",
    );
    assert_eq!(tf.ephemeral("ephemeral.fake_place.p.region"), "west");
    tf.invoke("action.fake_ping.p");
    tf.query("list fake_bucket all { provider = fake }");
    assert_eq!(API.take_notes(), ["listed west", "pinged west"]);
}

#[test]
fn an_unknown_tag_leaves_refresh_and_data_sources_working() {
    let address = "fake_bucket.stamped";
    let stamped = config(r#"region = "north"; default_tags = { at = timestamp() }"#, "stamped", "");
    let mut tf = workspace();
    tf.unchecked().config(format!("{stamped}data fake_quota q {{ tags = {{}} }}"));
    assert_eq!(tf.apply().get("data.fake_quota.q.region"), "north");
    let plan = tf.plan();
    assert_eq!(plan.action(address), Action::Update);
    assert!(plan.after(address).get("tags_all").is_unknown());
    assert!(tf.warnings().is_empty());

    API.remove("north/stamped");
    assert_eq!(tf.plan().action(address), Action::Create);
    tf.config(format!("{stamped}data fake_quota q {{}}"))
        .plan_error("default of `tags` is not known");
}

#[test]
fn a_provider_without_a_client_replaces_nothing_for_a_default() {
    let address = "fake_bucket.kept";
    let with = |token: &str, bucket: &str| {
        let provider = r#"region = "north"; token = terraform_data.later.output"#;
        config(provider, "kept", &format!("replica {{ size = 1 }}; {bucket}")) + &later(token)
    };
    let mut tf = workspace();
    tf.config(with("1", "")).apply();
    let plan = tf.config(with("2", "")).plan();
    assert_eq!(plan.action(address), Action::Update);
    assert_eq!(plan.after(address).get("replica[0].region"), "north");
    assert!(plan.after(address).get("tags_all").is_unknown());
    tf.apply();
    let plan = tf.config(with("3", "region = terraform_data.later.output")).plan();
    assert_eq!(plan.change(address).replace_paths(), ["region"]);
}

#[test]
fn a_function_for_another_client_fails_the_check() {
    #[derive(DataSource)]
    struct Mistaken {
        #[tf(default_from = |api: &Api| api.fresh())]
        region: String,
    }

    impl Lookup for Mistaken {
        type Client = Cloud;

        async fn read(_: &Cloud, req: Fetch<Self>) -> Result<Self> {
            Ok(req.input)
        }
    }

    let found = Server::new::<Cloud>().data_source::<Mistaken>().check().unwrap_err();
    let detail = &found.errors().next().unwrap().detail;
    assert!(
        detail.contains("`region`") && detail.contains("not the provider's client"),
        "{detail}"
    );
}
