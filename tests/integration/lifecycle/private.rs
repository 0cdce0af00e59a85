//! Private data from call to call, and from other SDKs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

use super::api::{Api, block, instance};

#[derive(Resource)]
struct Page {
    #[tf(identity)]
    name: String,
    text: String,
}

fn note(api: &Api, operation: &str, context: &Context) -> Result<()> {
    let found = ["etag", "schema_version", "planned"].map(|key| context.private::<String>(key));
    let found: Vec<_> = found.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    api.note(format!("{operation} {}", found.join(" ")));
    Ok(())
}

impl Lifecycle for Page {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        note(api, "create", &req.context)?;
        assert!(req.context.set_private(".reserved", &true).is_err());
        req.context.set_private("etag", &req.input.text)?;
        api.put(&req.input.name, &req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        note(api, "read", &req.context)?;
        api.get(&req.identity.name)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        note(api, "update", &req.context)?;
        req.context.remove_private("planned");
        req.context.set_private("etag", &req.input.text)?;
        api.put(&req.input.name, &req.input)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        note(api, "delete", &req.context)?;
        req.context.report(Error::new("The cache was not cleared."));
        api.remove(&req.prior.name);
        Ok(())
    }

    async fn plan(_: Option<&Api>, plan: Plan<Self>) -> Result<()> {
        if !plan.is_create() && plan.changes(Self::TEXT) {
            plan.context.set_private("planned", "hint")?;
        }
        Ok(())
    }
}

/// `{"etag":"ImEi"}`, which is how the Go framework writes the text `a` under `etag`.
pub const FRAMEWORK: &str = "eyJldGFnIjoiSW1FaSJ9";

/// `{"schema_version":"1","e2bfb730-...":{"create":600000000000}}`.
const SDK_V2: &str = "eyJzY2hlbWFfdmVyc2lvbiI6IjEiLCJlMmJmYjczMC1lY2FhLTExZTYtOGY4OC0zNDM2M2JjN2M0YzAi\
                      OnsiY3JlYXRlIjo2MDAwMDAwMDAwMDB9fQ==";

fn page(text: &str) -> String {
    block("page", "p", &format!("text = \"{text}\""))
}

#[test]
fn follows_its_object_and_not_the_replacement() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Page>());
    tf.config(page("a")).apply();
    assert!(tf.raw_state().contains(FRAMEWORK));
    assert_eq!(api.take_notes(), ["create ", "read a"]);
    tf.config(page("b")).apply();
    assert_eq!(api.take_notes(), ["read a", "read b", "update a hint"]);
    tf.flag("-replace=fake_page.p").apply();
    assert_eq!(api.take_notes(), ["create ", "delete b", "read b"]);

    // A delete that returns has removed the object, whatever it reported.
    tf.destroy();
    assert_eq!(api.take_notes(), ["delete b hint", "read b"]);
    tf.warning("The cache was not cleared.");
    assert!(tf.state().resources.is_empty());
}

#[test]
fn what_sdk_v2_wrote_is_read_and_kept() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Page>());
    tf.config(page("a")).unchecked().apply();
    // The second is `null`.
    for (stored, read) in [(SDK_V2, "read 1"), ("bnVsbA==", "read ")] {
        tf.edit_state(|state| instance(state, "p")["private"] = stored.into());
        api.take_notes();
        tf.refresh();
        assert_eq!(api.take_notes(), [read]);
        assert!(tf.raw_state().contains(stored));
    }
    tf.edit_state(|state| instance(state, "p")["private"] = SDK_V2.into());
    tf.config(page("b")).apply();
    assert_eq!(api.take_notes(), ["read 1", "read b 1", "update 1 hint"]);

    // SDKv2 would crash on its own entries in any other form.
    let mut state = serde_json::from_str(&tf.raw_state()).unwrap();
    let private = STANDARD.decode(instance(&mut state, "p")["private"].as_str().unwrap()).unwrap();
    let expected = r#"{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":600000000000},"etag":"ImIi","schema_version":"1"}"#;
    assert_eq!(String::from_utf8(private).unwrap(), expected);
}
