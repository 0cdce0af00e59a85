//! Bodies, patches and answers.

use provider_sdk::Partial;
use provider_sdk::api::{self, Document};
use provider_sdk::value::Value;
use provider_sdk_testing::{Action, Import};

use super::hooks::{Api, FIRST_ID, Hook, TOKEN, hook, json};

const FULL: &str = r#"
    url           = "https://a"
    secret        = "shared-secret"
    password      = "write-only"
    branch_filter = "main"
    events        = ["pull_request"]
    auth          = { basic = { user = "ada" } }
    header {
      name  = "X-Key"
      value = "header-secret"
    }"#;

#[test]
fn a_create_sends_all_that_is_set_and_an_update_what_changes() {
    let (mut tf, api) = Api::workspace();
    let state = tf.config(hook(FULL)).apply();
    let body = r#"{
        "config": {"url": "https://a", "secret": "shared-secret"}, "password": "write-only",
        "branchFilter": "main", "events": ["PULL_REQUEST"], "timeoutSeconds": "30",
        "auth": {"type": "basic", "user": "ada"},
        "header": [{"name": "X-Key", "value": "header-secret"}]
    }"#;
    assert_eq!(api.remote().body, json(body));
    assert_eq!(state.get("hooks_hook.a.id").value().to_string(), FIRST_ID.to_string());
    assert_eq!(state.get("hooks_hook.a.region"), "north");

    tf.config(hook("url = \"https://b\"\n auth = { oidc = { issuer = \"i\" } }")).apply();
    let patch = r#"{
        "config": {"url": "https://b", "secret": null}, "branchFilter": null, "events": [],
        "header": [], "auth": {"type": "oidc", "issuer": "i", "user": null}
    }"#;
    assert_eq!(api.remote().body, json(patch));
    assert_eq!(
        api.remote().mask.join(" "),
        "config.url config.secret branchFilter events header auth"
    );
    tf.check_contract("hooks_hook.a", Import::id(format!("ada/{FIRST_ID}")));
}

#[test]
fn a_key_that_the_api_drops_is_drift_and_an_answer_may_be_empty() {
    let (mut tf, api) = Api::workspace();
    tf.config(hook("url = \"https://a\"\n branch_filter = \"main\"")).apply();
    api.remote().hooks.get_mut(&FIRST_ID).unwrap().remove("branchFilter");
    api.remote().has_empty_answers = true;
    let state = tf.apply();
    assert_eq!(api.remote().body, json(r#"{"branchFilter": "main"}"#));
    assert_eq!(state.get("hooks_hook.a.token"), TOKEN);
}

#[test]
fn an_object_whose_answer_does_not_fit_reaches_state_if_its_identity_does() {
    let (mut tf, api) = Api::workspace();
    api.remote().distortion = Some(json(r#"{"timeoutSeconds": "soon"}"#));
    let error = tf.config(hook("url = \"https://a\"\n timeout_seconds = 5")).apply_error(
        "does not fit `timeout_seconds`: `hook.timeoutSeconds` is \"soon\": must be a number",
    );
    assert_eq!(error.source_line(), "timeout_seconds = 5");
    let state = tf.state();
    assert!(state.resource("hooks_hook.a").tainted);
    assert_eq!(state.get("hooks_hook.a.region"), "north");

    api.remote().distortion = None;
    tf.apply();
    assert_eq!(tf.action("hooks_hook.a"), Action::Replace);
    assert_eq!(api.remote().hooks.len(), 1);

    api.remote().distortion = Some(json(r#"{"region": []}"#));
    tf.config(hook("url = \"https://b\"")).flag("-refresh=false").apply_error("`hook.region`");
    assert_eq!(tf.state().get("hooks_hook.a.url"), "https://b");
    tf.plan_error("`hook.region` is an array");
    api.remote().distortion = None;
}

#[test]
fn without_its_identity_the_error_says_that_the_object_may_exist() {
    let (mut tf, api) = Api::workspace();
    api.remote().distortion = Some(json(r#"{"id": null}"#));
    tf.config(hook("url = \"https://a\"")).apply_error(
        "`hook.id` is missing, but cannot be null. The object may exist without being in state",
    );
    assert!(!tf.raw_state().contains("https://a"));
}

#[test]
fn a_secret_is_masked_from_the_moment_that_it_arrives() {
    let (mut tf, api) = Api::workspace();
    tf.config(hook("url = \"https://a\"")).apply();
    assert!(tf.log().contains("created a hook with the token (sensitive value)"));

    api.remote().distortion = Some(json(r#"{"header": {"value": "misplaced-secret"}}"#));
    tf.forget();
    let failure = tf.try_import("hooks_hook.a", format!("ada/{FIRST_ID}").as_str()).unwrap_err();
    let seen = format!("{failure}{}", tf.log());
    assert!(seen.contains("received {") && seen.contains("`hook.header` is an object"), "{seen}");
    assert!(!seen.contains(TOKEN) && !seen.contains("misplaced-secret"), "{seen}");
}

#[test]
fn an_identity_is_compared_and_written_by_its_fields() {
    const { assert!(api::has_field::<Hook>("branch_filter") && !api::has_field::<Hook>("hook")) };
    const { assert!(api::changes_in_place::<Hook>()) };
    assert_eq!(api::identity_fields::<Hook>(), ["owner", "id"]);

    let mut known = Partial::<Hook>::new(Value::Null);
    known.set_at(&"owner".into(), "ada".into()).unwrap();
    assert_eq!(api::import_id(&known).unwrap(), "ada/{id}");
    let with = |answer: Document| api::reveal(&answer, &known);
    let first = with(json(r#"{"id": 1, "region": "north"}"#));
    assert_eq!(api::import_id(&first).unwrap(), "ada/1");
    assert!(api::same_identity(&first, &with(json(r#"{"hook": {"id": "1"}}"#))));
    assert!(!api::same_identity(&first, &with(json(r#"{"id": 2, "region": "north"}"#))));
}
