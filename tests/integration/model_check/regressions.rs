//! Faults that the model check has found, each cut down and named.

use provider_sdk::__private::Words;
use provider_sdk_testing::Action::{self, Create, NoOp, Replace, Update};
use serde_json::{Value as Json, json};

use super::hooks::Hook;
use super::releases::History;
use super::replay::replay;
use super::script::{case, list, nullable, object, set};
use super::shrink::Case;
use super::spec::{Attr, Kind, Leaf, Node, Source};

/// A resource with the one field `a`, which takes each of these values in turn.
fn field(node: impl Into<Node>, values: &[Json]) -> Case {
    let steps: Vec<Json> = values.iter().map(|value| json!({ "a": value })).collect();
    case([Attr::new("a", node)], &steps)
}

fn open(name: &'static str, node: impl Into<Node>) -> Attr {
    Attr::new(name, node).from(Source::OptionalComputed)
}

fn replacing(name: &'static str, node: impl Into<Node>) -> Attr {
    Attr::new(name, node).with(Words::REPLACE)
}

fn size() -> Attr {
    Attr { replace_if: true, ..Attr::new("size", Leaf::Int) }
}

fn key() -> Attr {
    Attr::new("key", Leaf::Text).with(Words::KEY)
}

fn added(attr: Attr) -> Attr {
    Attr { history: History::Added, ..attr }
}

/// Makes a test of each case, and one that sends them all through real Terraform.
macro_rules! cases {
    ($($name:ident: $case:expr => $actions:expr;)+) => {
        $(#[test]
        fn $name() {
            let (case, actions): (Case, &[Action]) = ($case, &$actions);
            let passed = case.run().unwrap_or_else(|f| panic!("{}{}\n{case}", f.kind, f.detail));
            assert_eq!(Vec::from_iter(passed.iter().map(|step| step.action)), actions, "\n{case}");
        })+

        #[test]
        fn terraform_agrees_on_each() {
            replay(&[$($case),+]);
        }
    };
}

cases! {
    an_unknown_object_that_holds_replace_if_replaces: field(
        object([size()]),
        &[json!({"size": 2}), json!({"?": {"size": 1}})],
    ) => [Create, Replace];

    an_unknown_element_that_holds_replace_if_replaces: field(
        set([key(), size()]),
        &[json!([{"key": "x", "size": 2}]), json!([{"?": {"key": "x", "size": 1}}])],
    ) => [Create, Replace];

    an_unknown_collection_with_no_prior_element_replaces_nothing: field(
        list([key(), size()]),
        &[json!([]), json!({"?": [{"key": "x", "size": 1}]})],
    ) => [Create, Update];

    replace_if_holds_for_an_element_that_moves_onto_an_equal_value: field(
        list([key(), size()]),
        &[json!([{"key": "x", "size": 1}, {"key": "y", "size": 2}]), json!([{"key": "y", "size": 1}])],
    ) => [Create, Replace];

    an_element_does_not_inherit_the_value_that_another_asks_for: field(
        set([open("mode", Leaf::Octal).with(Words::STABLE)]),
        &[
            json!([{"mode": "001"}]),
            json!([{}, {"mode": "001"}]),
            json!([{"mode": "7"}]),
            json!([{}, {"mode": "07"}]),
        ],
    ) => [Create, Update, Update, Update];

    elements_of_a_set_keep_their_own_spelling_of_an_omitted_field: {
        let items = set([open("mode", Leaf::Octal).with(Words::STABLE), open("size", Leaf::Int)]);
        let all = [("7", 0), ("07", 1), ("0007", 2)].map(|(m, s)| json!({"mode": m, "size": s}));
        let step = |mode, b| {
            json!({"a": [{"mode": mode}, {}, {"size": 2}], "b": b, "drift": {"a": all, "b": 0}})
        };
        let steps = [json!({"a": all, "b": 0}), step("7", 1), step("07", 1), step("07", 0)];
        case([Attr::new("a", items), Attr::new("b", Leaf::Int)], &steps)
    } => [Create, Update, Update, NoOp];

    a_result_is_paired_by_its_stable_values_too: {
        let id = Attr::new("id", Leaf::Caseless).from(Source::Computed).with(Words::STABLE);
        let items = set([open("x", Leaf::Int), open("y", Leaf::Int), id]);
        let drift = json!({"a": [
            {"x": 0, "y": 0, "id": "ab"}, {"x": 0, "y": 0, "id": "c"}, {"x": 0, "y": 0, "id": "d"},
        ], "b": 0});
        let step = |b| json!({"a": [{}, {"x": 0}, {"y": 0}], "b": b, "drift": drift});
        let steps = [json!({"a": [], "b": 0}), step(1), step(2), step(1)];
        case([Attr::new("a", items), Attr::new("b", Leaf::Int)], &steps)
    } => [Create, Update, Update, Update];

    a_list_is_reordered_though_its_values_are_respelt: field(
        list([replacing("host", Leaf::Caseless)]),
        &[json!([{"host": "ab"}, {"host": "d"}]), json!([{"host": "D-"}, {"host": "a-b"}])],
    ) => [Create, Update];

    a_list_in_a_set_is_reordered_without_replacement: field(
        Kind::Set(list([replacing("zone", Leaf::Int)]).into()),
        &[json!([[{"zone": 0}, {"zone": 1}]]), json!([[{"zone": 1}, {"zone": 0}]])],
    ) => [Create, Update];

    a_set_in_a_set_gains_an_element_whose_replace_field_is_null: field(
        Kind::Set(set([replacing("zone", nullable(Leaf::Int))]).into()),
        &[json!([[{"zone": 0}]]), json!([[{"zone": 0}, {}]])],
    ) => [Create, Update];

    elements_of_a_set_that_merge_at_apply_replace_nothing: field(
        set([replacing("zone", Leaf::Text), Attr::new("size", Leaf::Int)]),
        &[
            json!([{"zone": "x", "size": 1}, {"zone": "x", "size": 2}]),
            json!([{"zone": "x", "size": 1}, {"zone": "x", "size": {"?": 1}}]),
            json!([{"zone": "x", "size": 1}, {"zone": "y", "size": 1}]),
        ],
    ) => [Create, Update, Replace];

    a_tuple_in_a_set_changes_beside_its_replace_field: field(
        Kind::Set(Node::from(Kind::Tuple(vec![
            Leaf::Text.into(),
            object([replacing("zone", Leaf::Int)]),
        ])).into()),
        &[json!([["x", {"zone": 1}]]), json!([["y", {"zone": 1}]])],
    ) => [Create, Update];

    an_element_keeps_its_partner_when_another_becomes_known: {
        let id = || Attr::new("id", Leaf::Int).from(Source::Computed).with(Words::STABLE);
        let twins = json!([0, 1, 2].map(|id| json!({"key": "x", "id": id})));
        let (one, two) = (json!([{"key": "x"}]), json!([{"?": {"key": "x"}}, {"key": "x"}]));
        let steps = [
            json!({"a": one, "b": one}),
            json!({"a": two, "b": two, "drift": {"a": twins, "b": twins}}),
        ];
        let plain = set([Attr::new("key", Leaf::Text), id()]);
        case([Attr::new("a", plain), Attr::new("b", set([key(), id()]))], &steps)
    } => [Create, Update];

    an_unknown_key_may_name_an_element_whose_replace_field_is_cleared: field(
        set([key(), open("disks", list([replacing("zone", Leaf::Int)]))]),
        &[
            json!([{"key": "x", "disks": [{"zone": 1}]}]),
            json!([{"key": {"?": "x"}}]),
            json!([{"key": {"?": "x"}, "disks": []}]),
        ],
    ) => [Create, Update, Replace];

    a_list_is_reordered_beside_an_unknown_write_only_value: field(
        list([replacing("zone", Leaf::Int), Attr::new("token", Leaf::Text).from(Source::WriteOnly)]),
        &[
            json!([{"zone": 0, "token": "a"}, {"zone": 1, "token": "b"}]),
            json!([{"zone": 1, "token": {"?": "b"}}, {"zone": 0, "token": "a"}]),
        ],
    ) => [Create, Update];

    a_respelt_element_of_a_plain_set_merges_with_an_unknown_one: field(
        Kind::Set(Box::new(Leaf::Octal.into())),
        &[json!(["7"]), json!(["07", {"?": "07"}])],
    ) => [Create, Update];

    null_elements_repeat_no_key: field(
        Kind::List(nullable(object([Attr::new("key", nullable(Leaf::Text)).with(Words::KEY)])).into()),
        &[json!([]), json!([null, null])],
    ) => [Create, Update];

    an_unordered_list_is_reordered_though_an_element_omits_a_field: field(
        Node { is_unordered: true, ..list([open("size", Leaf::Int)]) },
        &[json!([{"size": 1}, {"size": 2}]), json!([{}, {"size": 1}])],
    ) => [Create, Update];

    an_ignored_write_only_value_still_counts_for_depends_on: {
        let token = Attr::new("a", Leaf::Text).from(Source::WriteOnly);
        let digest = Attr { depends_on: vec!["a"], ..Attr::new("b", Leaf::F64).from(Source::Computed) };
        let steps = [0, 1, 2].map(|size| json!({"a": "x", "c": size, "ignore": ["a"]}));
        case([token, digest, Attr::new("c", Leaf::Int)], &steps)
    } => [Create, Update, Update];

    a_stable_value_gains_a_field_without_a_refresh: {
        let status = object([Attr::new("a", Leaf::Int), added(Attr::new("b", Leaf::Int))]);
        let status = Attr::new("b", status).from(Source::Computed).with(Words::STABLE);
        let steps = [json!({"a": 0, "release": "old"}), json!({"a": 1, "refresh": false})];
        case([Attr::new("a", Leaf::Int), status], &steps)
    } => [Create, Update];

    a_new_computed_field_stays_null_if_an_unknown_value_changes_nothing: case(
        [Attr::new("a", Leaf::Int), added(open("b", Leaf::Int))],
        &[json!({"a": 0, "release": "old"}), json!({"a": {"?": 0}, "refresh": false})],
    ) => [Create, Update];

    a_new_object_with_a_computed_field_is_stored_where_there_is_no_update: {
        let disk = object([Attr::new("id", Leaf::Int).from(Source::Computed)]);
        let steps = [json!({"a": 0, "release": "old"}), json!({"a": 0, "b": {}, "refresh": false})];
        case([replacing("a", Leaf::Int), added(replacing("b", disk))], &steps)
    } => [Create, Update];

    an_adopted_list_takes_no_spelling_from_another_position: {
        let disk = object([replacing("mode", Leaf::Octal)]);
        let disks = list([key(), Attr::new("disk", disk)]);
        let step = |mode, import| json!({"a": [{"key": "x", "disk": {"mode": mode}}], "import": import});
        let steps = [step("7", false), step("07", true), step("0007", true)];
        case([Attr::new("a", disks).with(Words::EXTENDABLE)], &steps)
    } => [Create, Update, Update];

    a_stable_set_gains_a_field_without_a_refresh: {
        let ports = set([Attr::new("a", Leaf::Octal), added(Attr::new("b", Leaf::Int))]);
        let all = json!([{"a": "7"}, {"a": "644"}, {"a": "1"}]);
        let steps = [json!({"a": 0, "b": all, "release": "old"}), json!({"a": 1, "refresh": false})];
        case([Attr::new("a", Leaf::Int), open("b", ports).with(Words::STABLE)], &steps)
    } => [Create, Update];

    a_value_to_adopt_is_spelt_alike_while_a_part_is_unknown: {
        let image = object([Attr::new("size", Leaf::Int), Attr::new("mode", Leaf::Octal)]);
        let image = replacing("a", image).with(Words::UNRETURNED);
        let imported = |mode| json!({"a": {"size": {"?": 77}, "mode": mode}, "import": true});
        // One of these respells whatever `read` makes up.
        let mut steps = vec![json!({"a": {"size": 77, "mode": "7"}})];
        steps.extend(["01", "007", "00644"].map(imported));
        case([image], &steps)
    } => [Create, Update, Update, Update];

    elements_may_merge_by_an_unknown_value_in_a_new_field: {
        let id = added(Attr::new("id", Leaf::Int).from(Source::Computed));
        let disks = set([Attr::new("a", Leaf::Int), added(replacing("b", Leaf::Int)), id]);
        let both = json!([{"a": 0, "b": 1}, {"a": 0, "b": {"?": 1}}]);
        let steps = [json!({"a": [{"a": 0}], "release": "old"}), json!({"a": both, "refresh": false})];
        case([Attr::new("a", disks)], &steps)
    } => [Create, Update];

    a_hook_sees_that_a_value_to_adopt_is_unknown: {
        let image = replacing("a", Leaf::Json).with(Words::UNRETURNED);
        let copy = Attr { hook: Some(Hook::CopyA), ..Attr::new("b", Leaf::Json).from(Source::Computed) };
        let steps = [json!({"a": "[1,2]", "c": 0}), json!({"a": {"?": "[1,2]"}, "c": 0, "import": true})];
        case([image, copy, Attr::new("c", Leaf::Int)], &steps)
    } => [Create, Update];
}
