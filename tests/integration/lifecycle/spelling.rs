//! Values that mean the same never show as a change, in any nesting mode.

use std::collections::{BTreeMap, BTreeSet};

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, block, later, stored};
use super::everywhere::{all, everywhere, find};

mod floats {
    use super::*;

    #[derive(Object)]
    struct Ratio {
        name: String,
        wide: f64,
        narrow: f32,
        series: Vec<f32>,
    }

    everywhere!(Ratio, |_, ratio| ratio);

    #[test]
    fn keep_the_digits_that_their_type_lacks() {
        let lines = ["1 - 0.99", "100 / 3", "0.1"]
            .map(|n| format!("wide = {n}; narrow = {n}; series = [{n}, 2 / 3]"));
        let elements = [("a", &*lines[0]), ("b", &lines[1]), ("c", &lines[2])];
        let api = Api::default();
        let mut tf = workspace(&api);
        tf.config(all("x", "", &elements)).apply();
        let list = api.get::<All>("x").unwrap().unwrap().list;
        assert_eq!([list[0].wide, list[1].wide, list[2].wide], [0.01, 100.0 / 3.0, 0.1]);
        assert_eq!([list[0].narrow, list[1].narrow, list[2].narrow], [0.01, 100.0 / 3.0, 0.1]);
        tf.config(all("x", "note = \"changed\"", &elements)).apply();
    }
}

mod null_or_empty {
    use super::*;

    #[derive(Object)]
    struct Labels {
        name: String,
        #[tf(optional, replace)]
        list: Vec<String>,
        #[tf(optional, replace)]
        set: BTreeSet<String>,
        #[tf(optional, replace)]
        map: BTreeMap<String, String>,
    }

    everywhere!(Labels, |_, labels| labels);

    #[derive(Resource)]
    struct Root {
        #[tf(identity)]
        name: String,
        #[tf(flatten)]
        labels: RootLabels,
    }

    #[derive(Object)]
    struct RootLabels {
        #[tf(optional, replace)]
        list: Vec<String>,
        #[tf(optional)]
        set: BTreeSet<String>,
        #[tf(optional, replace)]
        map: BTreeMap<String, String>,
    }

    stored!(Root);

    const EMPTY: &str = "list = []; set = []; map = {}";

    fn config(first: &str, second: &str) -> String {
        all("x", "", &[("a", first), ("b", first)])
            + &all("y", "", &[("a", second), ("b", second)])
            + &block("root", "p", first)
            + &block("root", "q", second)
    }

    #[test]
    fn are_the_same_to_the_api_after_an_edit_or_an_import() {
        let api = Api::default();
        let mut tf = workspace(&api);
        tf.provider(api.server().resource::<All>().resource::<Root>());
        let state = tf.config(config("", EMPTY)).apply();
        assert!(state.get("fake_root.p.list").is_null());
        assert!(state.get("fake_root.q.list").elements().is_empty());
        api.take_notes();

        tf.config(config(EMPTY, "")).apply();
        let imports = ["all.x", "all.y", "root.p", "root.q"].map(|address| {
            format!(
                "import {{\nto = fake_{address}\nid = \"{}\"\n}}\n",
                &address[address.len() - 1..]
            )
        });
        tf.forget().config(config(EMPTY, "") + &imports.concat()).apply();
        assert_eq!(api.take_notes(), [""; 0]);
    }
}

mod json {
    use super::*;

    type Document = Json<serde_json::Value>;

    #[derive(Object)]
    struct Policy {
        name: String,
        #[tf(replace)]
        document: Document,
        #[tf(optional)]
        others: Vec<Document>,
    }

    everywhere!(Policy, |_, policy| policy);

    const WRITTEN: &str = r#"{ "b": 1.0, "a": [] }"#;
    const REFORMATTED: &str = r#"{"a":[ ],   "b":1.0}"#;

    fn config(extra: &str, text: &str) -> String {
        let lines = format!("document = {text:?}; others = [{text:?}]");
        all("x", extra, &[("a", &lines), ("b", &lines)])
    }

    #[test]
    fn keeps_the_text_that_the_user_wrote() {
        let api = Api::default();
        let mut tf = workspace(&api);
        tf.config(config("", WRITTEN)).apply();
        for (place, policy) in find(&tf.refresh().get("fake_all.x"), "b") {
            assert_eq!(policy.get("document"), WRITTEN, "{place}");
            assert_eq!(policy.get("others"), [WRITTEN], "{place}");
        }
        assert!(tf.config(config("", REFORMATTED)).plan().is_empty());
        assert!(tf.flag("-refresh=false").plan().is_empty());
        api.take_notes();

        // Beside an unknown value that turns out unchanged, the plan holds at apply.
        let unknown = "note = terraform_data.later.output == 1 ? null : \"x\"";
        tf.config(later("1") + &config(unknown, REFORMATTED)).apply();
        assert_eq!(tf.action("fake_all.x"), Action::Update);
        assert_eq!(api.take_notes(), [""; 0]);
    }

    #[test]
    fn a_respelt_list_is_one_update_that_calls_nothing() {
        let config =
            |text: &str| all("x", "", &[("a", &format!("document = 1; others = [{text:?}, 2]"))]);
        let api = Api::default();
        let mut tf = workspace(&api);
        tf.config(config(WRITTEN)).apply();
        api.take_notes();
        let state = tf.config(config(REFORMATTED)).apply();
        assert_eq!(tf.action("fake_all.x"), Action::Update);
        assert_eq!(state.get("fake_all.x.single.others"), [REFORMATTED, "2"]);
        assert_eq!(api.take_notes(), [""; 0]);
    }

    /// Terraform then turns an empty plan into an update, and plans again at apply.
    #[test]
    fn a_respelling_applies_while_a_value_becomes_sensitive() {
        let config = |note: &str, text: &str| {
            let lines =
                ["", ", 2"].map(|more| format!("document = {text:?}; others = [{text:?}{more}]"));
            all("x", note, &[("a", &lines[0]), ("b", &lines[0])])
                + &all("y", note, &[("a", &lines[1])])
        };
        let api = Api::default();
        let mut tf = workspace(&api);
        tf.config(config("note = \"n\"", WRITTEN)).apply();
        api.take_notes();
        tf.config(config("note = sensitive(\"n\")", REFORMATTED)).apply();
        assert_eq!(["fake_all.x", "fake_all.y"].map(|a| tf.action(a)), [Action::Update; 2]);
        assert_eq!(api.take_notes(), [""; 0]);
    }

    #[test]
    fn a_respelt_element_applies_while_another_part_of_it_is_unknown() {
        let config = |text: &str, other: &str| {
            all("x", "", &[("a", &format!("document = {text:?}; others = [{other}]"))])
        };
        let mut tf = workspace(&Api::default());
        tf.config(config(WRITTEN, "\"[ 1]\"")).apply();
        // The unknown value has a prefix, which the prior spelling lacks.
        let unknown = "\"[1  ${terraform_data.later.output}\"";
        let state = tf.config(later("\"]\"") + &config(REFORMATTED, unknown)).unchecked().apply();
        assert_eq!(state.get("fake_all.x.single.others"), ["[ 1]"]);
    }

    #[derive(DataSource)]
    struct Echo {
        document: Document,
        #[tf(optional)]
        tags: Vec<String>,
    }

    impl Lookup for Echo {
        type Client = Api;

        async fn read(_: &Api, req: Fetch<Self>) -> Result<Self> {
            Ok(req.input)
        }
    }

    #[test]
    fn keeps_it_in_a_data_source() {
        let mut tf = Workspace::new(Api::default().server().data_source::<Echo>());
        let state = tf.config(format!("data fake_echo x {{ document = {WRITTEN:?} }}")).apply();
        assert_eq!(state.get("data.fake_echo.x.document"), WRITTEN);
        assert!(state.get("data.fake_echo.x.tags").is_null());
    }
}
