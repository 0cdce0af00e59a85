//! What `-generate-config-out` writes. The kit checks that it validates and plans no change.

use std::collections::BTreeMap;

use provider_sdk::Protocol;
use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Workspace};

use super::cloud::Cloud;
use super::on;

#[derive(Resource)]
#[tf(exactly_one_of(image, snapshot), all_or_none_of(mirror, mirror_zone))]
struct Disk {
    #[tf(identity)]
    name: String,
    #[tf(computed, stable)]
    id: String,
    #[tf(default = 10)]
    gigabytes: u32,
    #[tf(default = "spinning")]
    kind: Kind,
    #[tf(default = "spinning")]
    cache: Kind,
    #[tf(optional, computed, conflicts_with(zone_id))]
    zone: String,
    #[tf(optional, computed)]
    zone_id: u32,
    #[tf(optional, computed)]
    image: String,
    #[tf(optional, computed)]
    snapshot: String,
    #[tf(optional, computed, deprecated = "Use `zone`.")]
    location: String,
    /// The API gives 0 for "none".
    #[tf(optional, computed, validate(range(100..)))]
    iops: u32,
    // A chain of rules that runs against the order of the fields.
    #[tf(default = "aes")]
    cipher: String,
    #[tf(default = 256, requires(cipher))]
    key_bits: u32,
    #[tf(requires(key_bits))]
    key_name: Option<String>,
    // The API returns each of these without its partner.
    #[tf(optional, computed, requires(schedule))]
    retention: u32,
    schedule: Option<String>,
    #[tf(optional, computed)]
    mirror: String,
    mirror_zone: Option<String>,
    #[tf(optional)]
    labels: BTreeMap<String, String>,
    note: Option<String>,
    #[tf(block)]
    partition: Vec<Partition>,
    #[tf(block)]
    snapshot_rule: Vec<Partition>,
    #[tf(block, max_items = 1)]
    boot: Option<Partition>,
}

#[derive(Object)]
enum Kind {
    Spinning,
    SolidState,
}

#[derive(Object)]
struct Partition {
    label: String,
    #[tf(default = "ext4")]
    format: String,
    #[tf(computed)]
    uuid: String,
}

fn partition(label: &str, format: &str) -> Partition {
    Partition { label: label.into(), format: format.into(), uuid: format!("uuid-{label}") }
}

/// Objects that exist already, and can only be imported.
macro_rules! existing {
    ($resource:ty, |$name:ident| $object:expr) => {
        impl Lifecycle for $resource {
            type Client = Cloud;

            async fn create(_: &Cloud, _: Create<Self>) -> Result<Self> {
                Err(Error::new("It can only be imported."))
            }

            async fn read(_: &Cloud, req: Read<Self>) -> Result<Option<Self>> {
                let $name = req.identity.name;
                Ok(Some($object))
            }

            async fn update(_: &Cloud, _: Update<Self>) -> Result<Self> {
                Err(Error::new("It cannot change."))
            }

            async fn delete(_: &Cloud, _: Delete<Self>) -> Result<()> {
                Ok(())
            }
        }
    };
}

existing!(Disk, |name| Disk {
    name,
    id: "d-1".into(),
    gigabytes: 10,
    kind: Kind::SolidState,
    cache: Kind::Spinning,
    zone: "north".into(),
    zone_id: 7,
    image: "debian".into(),
    snapshot: "snap-1".into(),
    location: "north".into(),
    iops: 0,
    cipher: "aes".into(),
    key_bits: 256,
    key_name: Some("main".into()),
    retention: 7,
    schedule: None,
    mirror: "none".into(),
    mirror_zone: None,
    labels: BTreeMap::new(),
    note: Some(String::new()),
    partition: vec![partition("root", "ext4"), partition("swap", "raw")],
    snapshot_rule: Vec::new(),
    boot: None,
});

#[derive(Resource)]
struct Network {
    #[tf(identity)]
    name: String,
    routing: Routing,
    volumes: BTreeMap<String, Partition>,
    spares: Set<Partition>,
    #[tf(optional, computed, sensitive)]
    psk: String,
    password: WriteOnly<Option<String>>,
}

#[derive(Object)]
enum Routing {
    Gateway(String),
    Peer(Peer),
}

#[derive(Object)]
struct Peer {
    name: String,
    #[tf(default = 1500)]
    mtu: u16,
}

existing!(Network, |name| Network {
    name,
    routing: Routing::Peer(Peer { name: "peer".into(), mtu: 1500 }),
    volumes: [("a.b".into(), partition("${a}", "xfs"))].into(),
    spares: [partition("one", "ext4"), partition("two", "xfs")].into_iter().collect(),
    psk: "hunter2".into(),
    password: WriteOnly::default(),
});

/// The lines that set something, with single spaces.
fn settings(config: &str) -> Vec<String> {
    let lines = config.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| line.contains(" = ") && !line.contains("= null")).collect()
}

#[test]
fn defaults_conflicts_and_enums_give_the_least_configuration() {
    for protocol in [Protocol::V6, Protocol::V5] {
        let mut tf =
            Workspace::new(Cloud::default().server().resource::<Disk>().protocol(protocol));
        let config = tf.generate_config("cloud_disk.a", "a");
        let expected = [
            r#"cipher = "aes""#,
            r#"image = "debian""#,
            "key_bits = 256",
            r#"key_name = "main""#,
            r#"kind = "solid_state""#,
            r#"name = "a""#,
            r#"note = """#,
            r#"zone = "north""#,
            r#"label = "root""#,
            r#"format = "raw""#,
            r#"label = "swap""#,
        ];
        assert_eq!(settings(&config), expected, "{config}");
        // Terraform writes each argument that the SDK leaves out as null.
        let words: Vec<_> = config.split_whitespace().collect();
        assert!(words.windows(3).any(|line| line == ["labels", "=", "null"]), "{config}");
        assert_eq!(tf.warnings().iter().find(|warning| warning.contains("Use `zone`")), None);
    }
}

#[test]
fn nested_attributes_lose_their_computed_and_default_values() {
    let mut tf = Workspace::new(Cloud::default().server().resource::<Network>());
    let config = tf.generate_config("cloud_network.a", "a");
    assert!(config.contains(r#""peer""#) && config.contains(r#""xfs""#), "{config}");
    assert!(
        ["uuid-", "ext4", "1500", "hunter2"].iter().all(|text| !config.contains(text)),
        "{config}"
    );
}

#[test]
fn opentofu_generates_without_the_provider() {
    let (mut tf, cloud) = on(Cli::opentofu(), Protocol::V6);
    cloud.machines().insert("a".into(), 1);
    let config = tf.generate_config("cloud_machine.a", "a");
    assert_eq!(settings(&config), [r#"name = "a""#, "size = 1"], "{config}");
}
