//! List resources.

use provider_sdk::Protocol;
use provider_sdk::prelude::*;
use provider_sdk_proto::tfplugin6::{list_resource, stop_provider};
use provider_sdk_testing::Found;
use serde_json::json;

use super::cloud::{Cloud, Machine, MachineIdentity};
use super::grpc::{Session, config};
use super::{both_protocols, terraform};

#[derive(Object)]
#[tf(timeouts(list = "5m"))]
pub struct Filter {
    #[tf(validate(length(1..)))]
    prefix: Option<String>,
    #[tf(default = "whole")]
    style: Style,
}

/// How the API answers.
#[derive(Object, Clone, Copy)]
enum Style {
    Whole,
    Identities,
    Broken,
    Panicking,
    Stalling,
    Endless,
}

impl Search for Machine {
    type Filter = Filter;

    async fn list(cloud: &Cloud, req: List<Self>) -> Result<()> {
        let _running = cloud.note_on_drop("list ended");
        cloud.note(format!("list of {}, whole: {}", req.limit, req.include_resource));
        let prefix = req.filter.prefix.unwrap_or_default();
        let mut machines = cloud.machines().clone();
        machines.retain(|name, _| name.starts_with(&prefix));
        match req.filter.style {
            Style::Identities => {
                for name in ["gone".to_owned()].into_iter().chain(machines.into_keys()) {
                    req.results.send_identity(name.to_uppercase(), &MachineIdentity { name }).await;
                }
            }
            Style::Endless => {
                req.context.warn("There are very many", "Narrow the filter.");
                for number in 0_u64.. {
                    let machine = Self::new(number.to_string(), 1);
                    req.results.send(prefix.clone(), &machine).await;
                    cloud.note("sent");
                }
            }
            _ => {
                for (name, size) in machines {
                    req.results.send(name.to_uppercase(), &Self::new(name, size)).await;
                }
            }
        }
        match req.filter.style {
            Style::Broken => Err(Error::new("The second page is missing.")),
            Style::Panicking => panic!("lost the cursor"),
            Style::Stalling => std::future::pending().await,
            _ => Ok(()),
        }
    }
}

fn list(name: &str, options: &str, filter: &str) -> String {
    format!(
        "list cloud_machine {name} {{\n provider = cloud\n {options}\n config {{\n {filter}\n }}\n}}\n"
    )
}

fn stock(cloud: &Cloud) {
    cloud.machines().extend([("db".into(), 4), ("web1".into(), 1), ("web2".into(), 2)]);
}

fn of<'a>(found: &'a [Found], list: &str) -> Vec<&'a Found> {
    found.iter().filter(|found| found.address == format!("list.cloud_machine.{list}")).collect()
}

fn names<'a>(found: &'a [Found], list: &str) -> Vec<&'a str> {
    of(found, list).into_iter().map(|found| &*found.display_name).collect()
}

#[test]
fn a_query_filters_limits_and_reads() {
    let whole = "include_resource = true";
    let lists = [
        "list cloud_machine all { provider = cloud }\n".to_owned(),
        list("web", whole, r#"prefix = "web""#),
        list("none", "", r#"prefix = "mail""#),
        list("bare", "", r#"style = "identities""#),
        list("read", &format!("{whole}\nlimit = 2"), r#"style = "identities""#),
        list("endless", "limit = 3", r#"style = "endless""#),
    ];
    for (mut tf, cloud) in both_protocols() {
        stock(&cloud);
        let found = tf.query(&lists.concat());
        assert_eq!(names(&found, "all"), ["DB", "WEB1", "WEB2"]);
        assert_eq!(of(&found, "all")[0].identity, json!({"name": "db"}));
        assert!(of(&found, "all")[0].object.is_null());
        assert_eq!(names(&found, "web"), ["WEB1", "WEB2"]);
        let web2 = json!({"name": "web2", "size": 2, "url": "cloud://web2"});
        assert_eq!(of(&found, "web")[1].object, web2);
        assert_eq!(names(&found, "none"), [""; 0]);

        // Only a list that wants objects reads, and one that is gone does not count.
        assert_eq!(names(&found, "bare"), ["GONE", "DB", "WEB1", "WEB2"]);
        assert_eq!(names(&found, "read"), ["DB", "WEB1"]);
        assert_eq!(of(&found, "read")[0].object.get("size"), 4);
        assert_eq!(cloud.events("meta of read").len(), 3);

        assert_eq!(of(&found, "endless").len(), 3);
        assert_eq!(cloud.events("list of 3"), ["list of 3, whole: false"]);
        tf.warning("There are very many");
    }
}

#[test]
fn an_error_in_mid_stream_fails_the_query() {
    let lists = [
        list("broken", "", r#"style = "broken""#),
        list("panicking", "", r#"style = "panicking""#),
        list("stalling", "", "style = \"stalling\"\n timeouts { list = \"50ms\" }"),
    ];
    for (mut tf, cloud) in both_protocols() {
        stock(&cloud);
        let failure = tf.try_query(&lists.concat()).unwrap_err();
        assert_eq!(failure.error("second page is missing").summary, "Cannot list cloud_machine");
        failure.error("The provider panicked: lost the cursor");
        failure.error("timed out");
    }
}

#[test]
fn a_bad_filter_fails_before_anything_is_listed() {
    let (mut tf, cloud) = terraform();
    let lists = list("a", "", r#"prefix = """#) + &list("b", "", r#"style = "fancy""#);
    let failure = tf.try_query(&lists).unwrap_err();
    failure.error("at least 1");
    failure.error("identities");
    assert_eq!(cloud.events("list"), [""; 0]);
}

#[test]
fn what_a_query_generates_imports_with_no_change() {
    let (mut tf, cloud) = terraform();
    stock(&cloud);
    let found = tf.query_and_generate(&list("all", "", r#"style = "identities""#));
    let generated =
        found.iter().map(|found| format!("{}\n{}\n", found.config, found.import_config));
    let state = tf.config(generated.collect::<String>()).apply();
    assert_eq!(state.get("cloud_machine.all_0.size"), 4);
    assert_eq!(cloud.events("meta of create"), [""; 0]);
    assert_eq!(cloud.machines().values().collect::<Vec<_>>(), [&4, &1, &2]);
}

fn request(filter: serde_json::Value) -> list_resource::Request {
    let type_name = "cloud_machine".into();
    list_resource::Request { type_name, config: config(filter), ..Default::default() }
}

#[tokio::test]
async fn results_before_an_error_still_arrive() {
    let session = Session::configured(Protocol::V6).await;
    stock(&session.cloud);
    let events: Vec<list_resource::Event> =
        session.all("ListResource", &request(json!({"style": "broken"}))).await;
    let names: Vec<_> = events.iter().map(|event| &*event.display_name).collect();
    assert_eq!(names, ["DB", "WEB1", "WEB2", ""]);
    assert_eq!(events[3].diagnostic[0].detail, "The second page is missing.");
}

#[tokio::test]
async fn a_slow_reader_holds_the_list_back_and_one_that_leaves_ends_it() {
    let session = Session::configured(Protocol::V6).await;
    // The connection's buffers hold about 24 results of this size.
    let endless = request(json!({"style": "endless", "prefix": "x".repeat(64 << 10)}));
    let mut events = session.start("ListResource", &endless).await;
    for read in 1..=200 {
        events.next::<list_resource::Event>().await.unwrap();
        // Each round trip gives the list time to run ahead.
        session
            .call::<provider_sdk_proto::tfplugin6::get_functions::Response>("GetFunctions", &())
            .await;
        let ahead = session.cloud.events("sent").len().saturating_sub(read);
        assert!(ahead < 64, "{ahead} results are waiting");
    }
    assert_eq!(session.cloud.events("list ended"), [""; 0]);
    drop(events);
    session.cloud.until("list ended").await;
}

#[tokio::test]
async fn a_stop_ends_the_list_with_an_error() {
    let session = Session::configured(Protocol::V5).await;
    let mut events = session.start("ListResource", &request(json!({"style": "stalling"}))).await;
    session.cloud.until("list of").await;
    session.call::<stop_provider::Response>("StopProvider", &()).await;
    let last = events.next::<list_resource::Event>().await.unwrap();
    assert_eq!(last.diagnostic[0].detail, "The operation was cancelled.");
    session.cloud.until("list ended").await;
}
