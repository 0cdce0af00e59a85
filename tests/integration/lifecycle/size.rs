//! Large values.

use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

use super::api::{Api, block, stored};

#[derive(Object)]
struct Record {
    #[tf(key)]
    host: String,
    ttl: u32,
    #[tf(computed, stable)]
    id: String,
    #[tf(computed, depends_on(ttl))]
    line: String,
}

#[derive(Resource)]
struct Zone {
    #[tf(identity)]
    name: String,
    records: Set<Record>,
}

stored!(Zone, |_api, req| {
    let record = |record: RecordInput| {
        let (id, line) = (format!("id-{}", record.host), format!("{} {}", record.host, record.ttl));
        record.with(RecordComputed { id, line })
    };
    Zone { name: req.input.name, records: req.input.records.into_iter().map(record).collect() }
});

/// Terraform's own work on a set is quadratic, which is what limits the size here.
#[test]
fn one_changed_element_of_a_large_set_leaves_the_others_known() {
    const COUNT: usize = 400;
    let zone = |ttl| {
        let record = format!("{{ host = \"h${{n}}\", ttl = n == 123 ? {ttl} : 60 }}");
        block("zone", "z", &format!("records = [for n in range({COUNT}) : {record}]"))
    };
    let mut tf = Workspace::new(Api::default().server().resource::<Zone>());
    tf.config(zone(60)).unchecked().apply();
    let records = tf.config(zone(5)).plan().after("fake_zone.z.records").elements();
    assert_eq!(records.len(), COUNT);
    for record in records {
        assert_eq!(record.get("id"), format!("id-{}", record.get("host").as_str()));
        assert_eq!(record.get("line").is_unknown(), record.get("host") == "h123");
    }
    tf.forget();
}

#[derive(Resource)]
struct Blob {
    #[tf(identity)]
    name: String,
    content: String,
}

stored!(Blob);

#[test]
fn a_string_of_50_megabytes_is_applied_planned_and_destroyed() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Blob>());
    let content = "0123456789".repeat(5_000_000);
    tf.file("content.txt", content.clone());
    tf.config(block("blob", "b", r#"content = file("content.txt")"#));
    // With `-json`, Terraform does not render the value, which would take most of the time.
    let run =
        |tf: &mut Workspace, args: &[&str]| assert_eq!(tf.run(args).code, Some(0), "{args:?}");
    run(&mut tf, &["apply", "-auto-approve", "-json"]);
    assert!(api.get::<Blob>("b").unwrap().unwrap().content == content);
    run(&mut tf, &["plan", "-detailed-exitcode", "-json"]);
    tf.destroy();
    assert_eq!(api.names(), [""; 0]);
}
