use provider_sdk_rest::prelude::*;
use serde_json::json;

use super::api::{Api, server};

#[derive(Object)]
#[tf(api(rename_all = "camelCase"))]
struct Filter {
    group: String,
    name_prefix: Option<String>,
    #[tf(api(skip))]
    except: Option<String>,
}

fn api() -> Api {
    let api = Api::plain();
    for (group, name) in
        [("g", "a1"), ("g", "b"), ("h", "a2"), ("g", "a3"), ("g", "a4"), ("g", "b")]
    {
        api.store().create(group, json!({ "name": name, "sizeGb": 5 }));
    }
    api
}

const QUERY: &str = r#"list demo_thing all {
    provider         = demo
    include_resource = true
    config {
      group       = "g"
      name_prefix = "a"
      except      = "a3"
    }
}"#;

#[test]
fn a_query_takes_whole_items_from_the_list() {
    thing!({ whole_items });

    impl RestSearch for Thing {
        type Filter = Filter;

        fn matches(filter: &Filter, item: &Document) -> bool {
            item.get("name").and_then(Document::as_str) != filter.except.as_deref()
        }
    }

    let api = api();
    let mut tf = api.workspace(server().rest::<Thing>().rest_list::<Thing>());
    let found = tf.query_and_generate(QUERY);
    assert_eq!(found.iter().map(|it| &it.display_name).collect::<Vec<_>>(), ["a1", "a4"]);
    assert_eq!(found[1].identity, json!({ "group": "g", "id": 5 }));
    assert_eq!(found[1].object.get("size"), 5);
    let list = "GET /groups/g/things?namePrefix=a";
    assert_eq!(api.mock.lines(), [list, &format!("{list}&from=2")]);
}

#[test]
fn a_query_reads_each_object_if_the_list_may_have_less() {
    thing!({});

    impl RestSearch for Thing {
        type Filter = Filter;
    }

    let api = api();
    let mut tf = api.workspace(server().rest::<Thing>().rest_list::<Thing>());
    assert_eq!(tf.query(QUERY).len(), 3);
    assert!(api.mock.lines().contains(&"GET /groups/g/things/4".to_owned()));
}

#[derive(DataSource)]
struct ById {
    group: String,
    id: u64,
    #[tf(computed)]
    name: String,
}

impl RestLookup for ById {
    type Client = Client;
    const ROUTES: Routes<Self> = routes!(read = "groups/{group}/things/{id}");
}

#[derive(DataSource)]
struct ByName {
    group: String,
    name: String,
    #[tf(computed)]
    id: u64,
}

impl RestLookup for ByName {
    type Client = Client;
    const ROUTES: Routes<Self> = routes!(list = "groups/{group}/things");
}

#[derive(Object)]
struct Entry {
    id: u64,
}

#[derive(DataSource)]
struct Things {
    group: String,
    #[tf(api = "namePrefix")]
    prefix: Option<String>,
    #[tf(computed)]
    things: Vec<Entry>,
}

impl RestLookup for Things {
    type Client = Client;
    const ROUTES: Routes<Self> = routes!(list = "groups/{group}/things", items_into = "things");
}

#[test]
fn data_sources_give_one_object_or_many() {
    let api = api();
    let server = server().rest_data_source::<ById>().rest_data_source::<ByName>();
    let mut tf = api.workspace(server.rest_data_source::<Things>());
    let data = |kind: &str, argument: &str| {
        format!("data demo_{kind} a {{\n group = \"g\"\n {argument}\n}}\n")
    };
    let all = [
        data("by_id", "id = 2"),
        data("by_name", "name = \"a4\""),
        data("things", "prefix = \"a\""),
    ];
    let state = tf.config(all.concat()).apply();
    assert_eq!(state.get("data.demo_by_id.a.name"), "b");
    assert_eq!(state.get("data.demo_by_name.a.id"), 5);
    assert_eq!(
        state.get("data.demo_things.a.things"),
        json!([{ "id": 1 }, { "id": 4 }, { "id": 5 }])
    );

    tf.config(data("by_id", "id = 9")).plan_error("404 Not Found: no such thing");
    tf.config(data("by_name", "name = \"b\""))
        .plan_error(r#"More than one object matches group = "g", name = "b""#);
    tf.config(data("by_name", "name = \"c\"")).plan_error("No object matches");
    let state = tf.config(data("things", "prefix = \"c\"")).apply();
    assert_eq!(state.get("data.demo_things.a.things"), json!([]));
}
