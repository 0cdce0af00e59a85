//! Each way to fail, before and after the remote call of each operation.

use std::time::Duration;

use provider_sdk::prelude::*;
use provider_sdk_testing::{Failure, Workspace};

use super::api::{Api, assert_says, block, error_of};

/// Its name is `OPERATION-FAULT-MOMENT`. The server picks its ID, so an object that state loses
/// stays in the API for good.
#[derive(Resource)]
#[tf(timeouts(create, read, update, delete))]
struct Job {
    #[tf(identity, computed)]
    id: String,
    #[tf(replace)]
    name: String,
    size: u32,
    #[tf(computed)]
    status: String,
}

async fn inject(api: &Api, name: &str, operation: &str, moment: &str) -> Result<()> {
    let is_armed = || api.setting("armed").contains(operation);
    let fault = name.strip_prefix(operation).and_then(|rest| rest.strip_suffix(moment));
    let Some(fault) = fault.filter(|_| is_armed()) else { return Ok(()) };
    api.note("struck");
    match fault.trim_matches('-') {
        "error" => {}
        "panic" => panic!("injected"),
        "block" => {
            while is_armed() {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        _ => std::future::pending().await,
    }
    Err(Error::new("injected"))
}

impl Lifecycle for Job {
    type Client = Api;

    async fn create(api: &Api, req: Create<Self>) -> Result<Self> {
        req.context.set_private("size", &req.input.size)?;
        inject(api, &req.input.name, "create", "before").await?;
        let job = req.input.with(JobComputed { id: api.fresh(), status: "new".into() });
        api.put(&job.id, &job)?;
        req.checkpoint.set(Self::ID, &job.id)?;
        inject(api, &job.name, "create", "after").await?;
        Ok(job)
    }

    async fn read(api: &Api, req: Read<Self>) -> Result<Option<Self>> {
        let name = req.stored.get(Self::NAME)?.known().unwrap_or_default();
        api.set(&name, &format!("{:?}", req.context.private::<u32>("size")?));
        inject(api, &name, "read", "before").await?;
        let job = api.get(&req.identity.id)?;
        inject(api, &name, "read", "after").await?;
        Ok(job)
    }

    async fn update(api: &Api, req: Update<Self>) -> Result<Self> {
        req.context.set_private("size", &req.input.size)?;
        inject(api, &req.input.name, "update", "before").await?;
        let job = req.input.with(JobComputed { id: req.prior.id, status: "resized".into() });
        api.put(&job.id, &job)?;
        req.checkpoint.set(Self::SIZE, &job.size)?;
        req.context.remove_private("size");
        inject(api, &job.name, "update", "after").await?;
        Ok(job)
    }

    async fn delete(api: &Api, req: Delete<Self>) -> Result<()> {
        req.context.remove_private("size");
        inject(api, &req.prior.name, "delete", "before").await?;
        api.remove(&req.prior.id);
        inject(api, &req.prior.name, "delete", "after").await
    }
}

fn names(operations: &[&str], faults: &[&str]) -> Vec<String> {
    let pairs = operations.iter().flat_map(|op| faults.iter().map(move |f| format!("{op}-{f}")));
    pairs.flat_map(|pair| ["before", "after"].map(|moment| format!("{pair}-{moment}"))).collect()
}

/// `apply` runs an apply in which that many faults strike. `message` gives a fault's error.
fn run_matrix(
    faults: &[&str],
    timeout: &str,
    message: fn(&str) -> &str,
    apply: impl Fn(&mut Workspace, &Api, usize) -> Failure,
) {
    let config = |operations, size| {
        let job = |name: String| {
            let operation = name.split('-').next().unwrap();
            let size = if operation == "update" { size } else { 1 };
            block("job", &name, &format!("size = {size}; timeouts {{ {operation} = {timeout:?} }}"))
        };
        names(operations, faults).into_iter().map(job).collect::<String>()
    };
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Job>());
    let fail = |tf: &mut Workspace, operations: &[&str]| {
        let names = names(operations, faults);
        api.take_notes();
        api.set("armed", &operations.concat());
        let failure = apply(tf.flag("-parallelism=50"), &api, names.len());
        api.set("armed", "");
        for name in names {
            let mut errors = failure.errors().iter();
            if name.starts_with("delete") {
                // Terraform gives no address for an object that has left the configuration.
                assert!(errors.any(|e| e.contains("Cannot delete") && e.contains(message(&name))));
            } else {
                assert_says(error_of(&failure, &format!("fake_job.{name}")), message(&name));
            }
        }
    };
    let before = tf.config(config(&["read", "update", "delete"], 1)).unchecked().apply();

    fail(&mut tf, &["read"]);
    tf.config(config(&["read", "update", "create"], 2));
    fail(&mut tf, &["create", "update", "delete"]);

    let state = tf.state();
    assert!(!tf.plan().is_empty());
    for name in names(&["create", "read", "update", "delete"], faults) {
        let (address, is_after) = (format!("fake_job.{name}"), name.ends_with("after"));
        if name.starts_with("create") && !is_after {
            assert!(state.find(&address).is_none(), "{name}");
            continue;
        }
        let job = state.resource(&address);
        assert_eq!(job.tainted, name.starts_with("create"), "{name}");
        assert_eq!(job.identity.get("id"), job.values.get("id"), "{name}");
        let size = if name.starts_with("update") && is_after { 2 } else { 1 };
        assert_eq!(api.setting(&name), format!("Some({size})"), "the private data of {name}");
        if job.tainted {
            assert_eq!(api.get::<Job>(job.values.get("id").as_str()).unwrap().unwrap().name, name);
            assert!(job.values.get("status").is_null(), "{name}");
        } else if size == 2 {
            assert_eq!(job.values.get("size"), 2, "{name}");
            assert_eq!(job.values.get("status"), "new", "{name}");
        } else {
            assert_eq!(job.values, before.get(&address), "{name}");
        }
    }

    // Without a refresh, the half-made objects have to be read before they can be deleted.
    tf.flag("-refresh=false").apply();
    assert_eq!(api.names().len(), faults.len() * 6);
    tf.destroy();
    assert_eq!(api.names(), [""; 0]);
}

#[test]
fn errors_panics_and_timeouts_leave_exactly_what_is_known() {
    fn message(name: &str) -> &str {
        match name.split('-').nth(1) {
            Some("error") => "injected",
            Some("panic") => "The provider panicked: injected",
            _ => "The operation timed out",
        }
    }
    run_matrix(&["error", "panic", "hang", "block"], "2s", message, |tf, _, _| {
        tf.try_apply().unwrap_err()
    });
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_exactly_what_is_known() {
    use provider_sdk_testing::Running;

    run_matrix(
        &["hang", "block"],
        "1h",
        |_| "The operation was cancelled",
        |tf, api, count| {
            let has_struck = || api.count_notes("struck") == count;
            let interrupt = |cli: &mut Running| cli.wait_until(has_struck).interrupt();
            match &*api.setting("armed") {
                "read" => tf.plan_while(interrupt).unwrap_err(),
                _ => tf.apply_while(interrupt).unwrap_err(),
            }
        },
    );
}
