//! Unit tests for a provider: Terraform's steps on JSON values, with no process.
//!
//! ```
//! use provider_sdk_testing::{Action, Simulator};
//! use serde_json::json;
//!
//! let root = tempfile::tempdir().unwrap();
//! let mut sim = Simulator::new(terraform_provider_files::server());
//! sim.configure(json!({"root": root.path()}));
//!
//! let state = sim.set("files_file.a", json!({"path": "a.txt", "content": "one"})).apply();
//! assert_eq!(state.get("files_file.a.mode"), "0644");
//!
//! let plan = sim.set("files_file.a", json!({"path": "a.txt", "content": "two"})).plan();
//! assert_eq!(plan.action("files_file.a"), Action::Update);
//! ```

mod apply;
mod checks;
mod clock;
mod config;
mod exercise;
mod expressions;
mod functions;
mod plan;
mod run;
mod steps;
#[doc(hidden)]
pub mod terraform;
mod view;

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fmt, panic, thread};

use provider_sdk::value::Value;
use provider_sdk::{Direct, Server};
use serde::Serialize;

use self::clock::Clock;
use self::config::{Address, Config};
pub use self::expressions::{reference, unknown};
use self::run::{Record, Run, Stored};
use self::terraform::Provider;
use crate::environment::SharedEnvironment;
use crate::failure::{Failure, OrPanic};
use crate::json::{Action, Diagnostic, ProviderSchema, find_diagnostic};
use crate::recording::{RECORDER_VARIABLE, Recording};

type Result<T> = std::result::Result<T, Failure>;

/// As large as the stack that a launched provider gives each call.
const STACK_BYTES: usize = 8 << 20;

/// Plays Terraform for one provider, inside the test's process.
///
/// It makes the calls that Terraform makes, and holds the answers to Terraform's rules. So the
/// provider's real validators, planner and checks run. Its steps are those of a
/// [`Workspace`](crate::Workspace), and return the same types: one that fails panics with a
/// [`Failure`], and its `try_` form returns that instead.
///
/// Dropping a simulator destroys nothing.
pub struct Simulator {
    /// `None` only while it is dropped.
    release: Option<Release>,
    config: Config,
    state: Stored,
    environment: SharedEnvironment,
    clock: Option<Clock>,
    options: Options,
    last: Record,
    recording: Option<Recording>,
}

/// One release of the provider under test.
struct Release {
    direct: Direct,
    schemas: Provider,
}

/// What holds for one step only.
#[derive(Default)]
struct Options {
    unchecked: bool,
    skips_refresh: bool,
    replaced: BTreeSet<String>,
}

/// Setting up.
impl Simulator {
    /// A simulator with no configuration and no state. `Server::with_client` gives the provider a
    /// mock client.
    ///
    /// # Panics
    /// If `Server::check` finds a mistake.
    #[track_caller]
    pub fn new<C: Send + Sync + 'static>(server: Server<C>) -> Self {
        let mut simulator = Self {
            release: None,
            config: Config::default(),
            state: Stored::default(),
            environment: SharedEnvironment::default(),
            clock: None,
            options: Options::default(),
            last: Record::default(),
            recording: None,
        };
        simulator.provider(server);
        simulator
    }

    /// Replaces the provider and keeps the state, as when a user upgrades to a new release.
    #[track_caller]
    pub fn provider<C: Send + Sync + 'static>(&mut self, server: Server<C>) -> &mut Self {
        let mut direct = self.environment.prepare(server).direct();
        direct.isolate(self.clock.as_ref().map(Clock::runtime));
        on_own_thread(|| {
            let schemas = Provider::new(&direct.connect());
            self.release = Some(Release { direct, schemas });
        });
        self
    }

    /// Sets the arguments of the provider block.
    #[track_caller]
    pub fn configure(&mut self, arguments: impl Serialize) -> &mut Self {
        self.config.provider = value_of(arguments);
        self
    }

    /// Adds or replaces the block at `address`, such as `acme_bucket.a` or `data.acme_zone.b`.
    ///
    /// `arguments` is a JSON object, in which [`reference()`] and [`unknown`] may stand for any
    /// value. Text stays text: nothing in it is interpolated.
    ///
    /// # Panics
    /// If the address is malformed.
    #[track_caller]
    pub fn set(&mut self, address: &str, arguments: impl Serialize) -> &mut Self {
        Address::parse(address).or_panic();
        self.config.blocks.insert(address.to_owned(), value_of(arguments));
        self
    }

    /// Takes the block at `address` out of the configuration.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn remove(&mut self, address: &str) -> &mut Self {
        let removed = self.config.blocks.remove(address);
        removed.ok_or_else(|| format!("the configuration has no `{address}`")).or_panic();
        self
    }

    /// Sets a variable for the provider's `#[tf(env)]` fields. The process's own environment does
    /// not change.
    pub fn env(&mut self, name: &str, value: impl Into<String>) -> &mut Self {
        self.environment.lock().insert(name.to_owned(), Some(value.into()));
        self
    }

    /// Hides a variable of the process from those fields.
    pub fn env_remove(&mut self, name: &str) -> &mut Self {
        self.environment.lock().insert(name.to_owned(), None);
        self
    }

    /// Records the HTTP traffic of all later steps, or replays it.
    pub fn recording(&mut self, recording: &Recording) -> &mut Self {
        self.recording = Some(recording.clone());
        self.env(RECORDER_VARIABLE, recording.setting())
    }

    /// Runs later steps on a clock that jumps ahead whenever the provider only waits. Sleeps,
    /// `wait_for` and timeouts then take no time.
    ///
    /// The clock cannot tell that a socket is about to answer, unless that is one of
    /// `provider-sdk-rest`. So any other client should be a mock.
    #[track_caller]
    pub fn virtual_time(&mut self) -> &mut Self {
        if self.clock.is_none() {
            let runtime = self.clock.insert(Clock::new().or_panic()).runtime();
            if let Some(release) = &mut self.release {
                on_own_thread(|| release.direct.isolate(Some(runtime)));
            }
        }
        self
    }

    /// The provider's schemas, as `providers schema -json` shows them.
    #[track_caller]
    pub fn schema(&self) -> ProviderSchema {
        #[derive(serde::Deserialize)]
        struct Description {
            schema: ProviderSchema,
        }
        serde_json::from_str::<Description>(&self.describe()).or_panic().schema
    }

    /// What `Server::describe` gives: the schemas as JSON, with defaults and allowed values.
    pub fn describe(&self) -> String {
        self.release().direct.describe()
    }

    fn release(&self) -> &Release {
        self.release.as_ref().expect("a simulator has a provider until it is dropped")
    }
}

/// Options for the next step only.
impl Simulator {
    /// Leaves out the check that the plan is empty after the apply.
    #[must_use = "this only affects the step that follows"]
    pub fn unchecked(&mut self) -> &mut Self {
        self.options.unchecked = true;
        self
    }

    /// Plans on the stored state, as `-refresh=false` does.
    #[must_use = "this only affects the step that follows"]
    pub fn without_refresh(&mut self) -> &mut Self {
        self.options.skips_refresh = true;
        self
    }

    /// Plans to replace the resource at `address`, as `-replace` does.
    #[must_use = "this only affects the step that follows"]
    pub fn replace(&mut self, address: &str) -> &mut Self {
        self.options.replaced.insert(address.to_owned());
        self
    }
}

/// What the last step saw, whether it succeeded or not.
impl Simulator {
    /// Its warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.last.warnings
    }

    /// Its first warning whose summary or detail contains `text`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn warning(&self, text: &str) -> &Diagnostic {
        let all = self.warnings();
        let found = find_diagnostic(all, text);
        found.ok_or_else(|| format!("no warning contains {text:?}: {all:#?}")).or_panic()
    }

    /// What it planned for the resource at `address`, which spares a `plan` before an `apply`.
    /// Either order of replacement is [`Action::Replace`].
    ///
    /// # Panics
    /// If neither the step nor the state has that resource.
    #[track_caller]
    pub fn action(&self, address: &str) -> Action {
        match self.last.actions.get(address) {
            Some(Action::CreateThenDelete) => Action::Replace,
            Some(action) => *action,
            None if self.state.current.contains_key(address) => Action::NoOp,
            None => panic!("neither the step nor the state has `{address}`"),
        }
    }

    /// What the provider logged, from debug level up.
    pub fn log(&self) -> &str {
        &self.last.log
    }

    /// How long it took: on the [virtual clock](Self::virtual_time), if that is in use.
    pub fn elapsed(&self) -> Duration {
        self.last.elapsed
    }
}

impl Simulator {
    /// Runs one step, which uses up the options and starts a new record.
    fn step<T: Send>(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut Run<'_>, &mut Stored) -> Result<T> + Send,
    ) -> Result<T> {
        let mut state = std::mem::take(&mut self.state);
        let options = std::mem::take(&mut self.options);
        let release = self.release();
        let record = Record { number: self.last.number + 1, ..Record::default() };
        let recording = self.recording.as_ref();
        let mut run = Run { release, config: &self.config, recording, options, record };

        let start = Clock::now(self.clock.as_ref());
        let (result, log) = on_own_thread(|| release.direct.logging(|| body(&mut run, &mut state)));
        let elapsed = Clock::now(self.clock.as_ref()) - start;

        self.last = Record { log, elapsed, ..run.record };
        self.state = state;
        if self.last.has_applied {
            self.config.settle();
        }
        let step = format!("step {} ({name}, in the simulator)", self.last.number);
        result.map_err(|failure| failure.in_step(step, &self.last.log))
    }
}

/// The test itself may be async, and no runtime can be entered or dropped inside another.
fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("provider".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).or_panic();
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

#[track_caller]
fn value_of(json: impl Serialize) -> Value {
    let text = serde_json::to_string(&json).or_panic();
    expressions::composed(Value::from_plain_json(&text).or_panic())
}

impl Drop for Simulator {
    fn drop(&mut self) {
        let runtimes = (self.release.take(), self.clock.take());
        on_own_thread(|| drop(runtimes));
    }
}

impl fmt::Debug for Simulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Simulator");
        fields.field("provider", &self.release().direct.name()).finish_non_exhaustive()
    }
}
