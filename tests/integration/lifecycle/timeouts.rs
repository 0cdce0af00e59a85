//! Deadlines, waiting, and calls side by side.

use std::time::{Duration, Instant};

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, assert_says, block, error_of, stored};

#[derive(Resource)]
#[tf(timeouts(create = "20m", read, update = "30m", delete = "40m"))]
struct Timed {
    #[tf(identity)]
    name: String,
    size: Option<u32>,
}

/// Notes the time that is left, in tens of minutes.
fn note_deadline(api: &Api, operation: &str, name: &str, context: &Context) {
    let tens = context.deadline().map(|end| (end - Instant::now()).as_secs().div_ceil(600));
    api.note(format!("{operation} {name} {}", tens.map_or("-".into(), |n| format!("{n}0m"))));
}

impl Lifecycle for Timed {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        note_deadline(api, "create", &req.input.name, &req.context);
        api.put(&req.input.name, &req.input)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        note_deadline(api, "read", &req.identity.name, &req.context);
        api.get(&req.identity.name)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        note_deadline(api, "update", &req.input.name, &req.context);
        api.put(&req.input.name, &req.input)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        note_deadline(api, "delete", &req.prior.name, &req.context);
        api.remove(&req.prior.name);
        Ok(())
    }
}

#[test]
fn the_block_overrides_each_default() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Timed>());
    let config = |size, delete| {
        let limits =
            format!(r#"create = "1h"; read = "1h10m"; update = "2h"; delete = "{delete}""#);
        block("timed", "a", &format!("size = {size}"))
            + &block("timed", "b", &format!("size = {size}; timeouts {{;{limits};}}"))
    };
    tf.config(config(1, "3h")).apply();
    assert_eq!(api.take_notes(), ["create a 20m", "create b 60m", "read a -", "read b 70m"]);
    tf.config(config(2, "3h")).apply();
    assert_eq!(api.take_notes()[2..], ["update a 30m", "update b 120m"]);

    let error = tf.config(config(2, "soon")).validate_error("");
    assert!(error.source_line().contains("soon"), "{error}");

    // A new limit is stored without a call.
    tf.config(config(2, "4h")).apply();
    assert_eq!(tf.action("fake_timed.b"), Action::Update);
    tf.destroy();
    assert_eq!(api.take_notes(), ["delete a 40m", "delete b 240m", "read a -", "read b 70m"]);
}

#[derive(Resource)]
#[tf(timeouts(attribute, create = "10m"))]
struct Eventual {
    #[tf(identity)]
    name: String,
}

stored!(Eventual, |api, req| {
    req.checkpoint.save_known();
    let name = &req.input.name;
    let poll = async || {
        api.note(format!("poll {name}"));
        match &**name {
            "failing" => Err(Error::new("The disk is faulty.")),
            "hanging" => std::future::pending().await,
            "ready" => Ok((api.count_notes("poll ready") == 3).then_some(())),
            _ => Ok(None),
        }
    };
    req.context.wait_for("the disk to attach", poll).await?;
    req.input
});

#[test]
fn waiting_ends_with_a_value_an_error_or_the_deadline() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Eventual>());
    let short = r#"timeouts = { create = "1s" }"#;
    let config = [("ready", ""), ("failing", ""), ("never", short), ("hanging", short)];
    tf.config(config.map(|(name, body)| block("eventual", name, body)).concat());
    let failure = tf.try_apply().unwrap_err();
    assert_says(error_of(&failure, "fake_eventual.failing"), "The disk is faulty.");
    for address in ["fake_eventual.never", "fake_eventual.hanging"] {
        assert_says(error_of(&failure, address), "timed out while waiting for the disk to attach");
    }
    assert_eq!((api.count_notes("poll ready"), api.count_notes("poll failing")), (3, 1));
    assert!(api.count_notes("poll never") <= 10, "the pauses did not grow");
    let state = tf.state();
    assert!(!state.resource("fake_eventual.ready").tainted);
    assert!(state.resource("fake_eventual.never").tainted);
    assert_eq!(state.get("fake_eventual.never.timeouts.create"), "1s");
}

#[cfg(unix)]
#[test]
fn waiting_ends_with_an_interrupt() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Eventual>());
    tf.config(block("eventual", "never", ""));
    let result =
        tf.apply_while(|apply| apply.wait_until(|| api.count_notes("poll") > 0).interrupt());
    result.unwrap_err().error("cancelled while waiting for the disk to attach");
}

#[derive(Resource)]
#[tf(timeouts(create = "2m"))]
struct Meeting {
    #[tf(identity)]
    name: String,
}

stored!(Meeting, |api, req| {
    api.note("arrived");
    while api.count_notes("arrived") < 20 {
        if req.context.is_cancelled() {
            return Err(Error::new("The others never came."));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    req.input
});

#[test]
fn calls_that_block_their_threads_still_run_side_by_side() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Meeting>());
    tf.config("resource fake_meeting all {\ncount = 20\nname = count.index\n}");
    tf.flag("-parallelism=20").apply();
    assert_eq!(api.names().len(), 20);
}
