//! Plan hooks on fields and on the resource.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, assert_says, block, error_of, later, stored};

#[derive(Object)]
struct Mount {
    #[tf(plan = trace)]
    path: String,
}

#[derive(Resource)]
struct App {
    #[tf(identity)]
    name: String,
    #[tf(default = 1, plan = never_down, plan = within_quota)]
    replicas: u32,
    #[tf(optional)]
    mounts: Vec<Mount>,
    #[tf(computed, stable)]
    release: String,
    #[tf(computed)]
    updated_at: String,
}

async fn trace(plan: Plan<Mount>, path: Attr<Mount, String>) -> Result<()> {
    let (config, prior) = (plan.config(path.clone())?, plan.prior(path.clone())?);
    let (planned, destroy) = (plan.planned(path)?, plan.is_destroy());
    let api = plan.client::<Api>().ok_or("no client")?;
    api.note(format!("{config:?} {prior:?} {planned:?} {destroy}"));
    Ok(())
}

async fn never_down(plan: Plan<App>, replicas: Attr<App, u32>) -> Result<()> {
    if let (Maybe::Known(old), Maybe::Known(new)) =
        (plan.prior(replicas.clone())?, plan.planned(replicas.clone())?)
        && new < old
    {
        plan.require_replace(replicas);
    }
    Ok(())
}

async fn within_quota(plan: Plan<App>, replicas: Attr<App, u32>) -> Result<()> {
    match plan.planned(replicas.clone())? {
        Maybe::Known(100..) => return Err(Error::new("The quota is 99.").at(replicas)),
        Maybe::Known(50..) if plan.changes(replicas) => {
            plan.context.warn("Costly", "Many replicas.")
        }
        _ => {}
    }
    Ok(())
}

stored!(
    App,
    |api, req| {
        let release = req.planned.get(App::RELEASE)?.known().ok_or("the hook set no release")?;
        req.input.with(AppComputed { release, updated_at: api.fresh() })
    },
    {
        async fn plan(api: Option<&Api>, plan: Plan<Self>) -> Result<()> {
            let api = api.ok_or("no client")?;
            // On a destroy, this must leave the plan null.
            plan.set(Self::RELEASE, &api.setting("release"))?;
            let name = plan.prior(Self::NAME)?.known().unwrap_or_default();
            match &*api.setting(&name) {
                "protected" if plan.is_destroy() => return Err(Error::new("It is protected.")),
                "shared" if plan.is_destroy() => plan.context.warn("Shared", "Others use it."),
                "broken" => plan.require_replace(Self::NAME),
                "meddle" => plan.set(Self::REPLICAS, &7)?,
                _ => {}
            }
            Ok(())
        }
    }
);

fn workspace() -> (Api, Workspace) {
    let api = Api::default();
    api.set("release", "r1");
    let tf = Workspace::new(api.server().resource::<App>());
    (api, tf)
}

#[test]
fn a_hook_sets_values_replaces_and_warns() {
    let (api, mut tf) = workspace();
    let apps = |counts: [u32; 4]| {
        let apps = ["same", "down", "up", "broken"].into_iter().zip(counts);
        apps.map(|(name, n)| block("app", name, &format!("replicas = {n}"))).collect::<String>()
    };
    tf.config(apps([2; 4])).apply();

    // Nothing differs, and the hook's replacement still holds.
    api.set("broken", "broken");
    assert_eq!(tf.plan().action("fake_app.broken"), Action::Replace);
    api.set("broken", "");

    api.set("release", "r2");
    let plan = tf.config(apps([2, 1, 60, 2])).plan();
    assert_eq!(tf.warning("Costly").address.as_deref(), Some("fake_app.up"));
    assert_eq!(plan.action("fake_app.same"), Action::Update);
    assert_eq!(plan.after("fake_app.same.release"), "r2");
    assert!(plan.after("fake_app.same.updated_at").is_unknown());
    // Two hooks ran after the one that asked for this.
    assert_eq!(plan.change("fake_app.down").replace_paths(), ["replicas"]);
    assert_eq!(tf.saved_plan().apply().get("fake_app.down.release"), "r2");
}

#[test]
fn a_hook_fails_the_plan_at_its_field() {
    let (api, mut tf) = workspace();
    tf.config(block("app", "a", "replicas = 2")).apply();
    api.set("a", "meddle");
    let config = block("app", "a", "replicas = 2") + &block("app", "b", "replicas = 100");
    let failure = tf.config(config).try_plan().unwrap_err();
    api.set("a", "");
    assert_says(error_of(&failure, "fake_app.a"), "replicas: A plan hook changed this value");
    assert_says(error_of(&failure, "fake_app.b"), "The quota is 99.");
    assert_eq!(error_of(&failure, "fake_app.b").source_line(), "replicas = 100");
}

#[test]
fn a_nested_hook_sees_its_element_from_create_to_destroy() {
    let (api, mut tf) = workspace();
    let app = |path| block("app", "a", &format!("mounts = [{{ path = {path} }}]"));
    tf.config(app("\"x\"")).unchecked().apply();
    assert_eq!(api.take_notes(), [r#"Known("x") Null Known("x") false"#, "create a"]);

    tf.config(later("\"y\"") + &app("terraform_data.later.output")).unchecked().apply();
    let expected =
        [r#"Known("y") Known("x") Known("y") false"#, r#"Unknown Known("x") Unknown false"#];
    assert_eq!(api.take_notes()[..2], expected);

    api.set("a", "protected");
    tf.config("").plan_error("It is protected.");
    api.set("a", "shared");
    api.take_notes();
    tf.apply();
    tf.warning("Others use it.");
    assert_eq!(api.take_notes(), [r#"Null Known("y") Null true"#, "delete a"]);
}

#[test]
fn a_hook_has_no_client_while_the_providers_configuration_is_unknown() {
    let (_, mut tf) = workspace();
    let provider = "provider fake { endpoint = terraform_data.later.output }\n";
    tf.config(later("\"url\"") + provider + &block("app", "a", "")).plan_error("no client");
}
