//! The steps that run one of Terraform's commands.

use std::fs;

use super::{Output, Result, Workspace};
use crate::failure::{OrPanic, expect_error};
use crate::json::{Diagnostic, Found, Plan, Schemas, State, Validation};

/// Files of the kit, as seen from the directory that the CLI runs in.
pub(super) const SAVED_PLAN: &str = "../saved.tfplan";
pub(super) const CHECK_PLAN: &str = "../check.tfplan";
pub(super) const GENERATED: &str = "zz_test_generated.tf";

/// Steps.
impl Workspace {
    /// Runs `validate`.
    #[track_caller]
    pub fn validate(&mut self) {
        self.try_validate().or_panic();
    }

    /// [`validate`](Self::validate), which may fail.
    pub fn try_validate(&mut self) -> Result<()> {
        self.step("validate", |tf| {
            let mut ran = tf.main_command(&["validate", "-json"], &[])?;
            if let Ok(Validation { diagnostics, .. }) = ran.output.json() {
                tf.record_warnings(&diagnostics);
                ran.diagnostics = diagnostics;
            }
            ran.succeeded().map(drop)
        })
    }

    /// Expects `validate` to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn validate_error(&mut self, text: &str) -> Diagnostic {
        expect_error("validate", self.try_validate(), text)
    }

    /// Runs `plan`.
    #[track_caller]
    pub fn plan(&mut self) -> Plan {
        self.try_plan().or_panic()
    }

    /// [`plan`](Self::plan), which may fail.
    pub fn try_plan(&mut self) -> Result<Plan> {
        self.step("plan", |tf| tf.make_plan(SAVED_PLAN, &[]))
    }

    /// Expects `plan` to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn plan_error(&mut self, text: &str) -> Diagnostic {
        expect_error("plan", self.try_plan(), text)
    }

    /// Runs `apply`, checks that the plan is then empty with and without refresh, and returns the
    /// state that the apply stored.
    #[track_caller]
    pub fn apply(&mut self) -> State {
        self.try_apply().or_panic()
    }

    /// [`apply`](Self::apply), which may fail.
    pub fn try_apply(&mut self) -> Result<State> {
        self.step("apply", |tf| {
            let (args, operands) = tf.apply_args();
            tf.main_command(&args, operands)?.succeeded()?;
            tf.after_apply()
        })
    }

    /// Expects `apply` to fail, and returns the error that contains `text`.
    #[track_caller]
    pub fn apply_error(&mut self, text: &str) -> Diagnostic {
        expect_error("apply", self.try_apply(), text)
    }

    /// Updates the state from the real objects, and changes none of them.
    #[track_caller]
    pub fn refresh(&mut self) -> State {
        self.try_refresh().or_panic()
    }

    /// [`refresh`](Self::refresh), which may fail.
    pub fn try_refresh(&mut self) -> Result<State> {
        self.step("refresh", |tf| {
            let format = tf.format_flag();
            tf.main_command(&["refresh", format], &[])?.succeeded()?;
            tf.show_state()
        })
    }

    /// Marks the resource instance at `address` for replacement.
    #[track_caller]
    pub fn taint(&mut self, address: &str) -> &mut Self {
        self.try_taint(address).or_panic()
    }

    /// [`taint`](Self::taint), which may fail.
    pub fn try_taint(&mut self, address: &str) -> Result<&mut Self> {
        self.step("taint", |tf| tf.main_command(&["taint", "-no-color"], &[address])?.succeeded())?;
        Ok(self)
    }

    /// Runs `destroy`. [`check_destroy`](Self::check_destroy) also sees that the objects are gone.
    #[track_caller]
    pub fn destroy(&mut self) {
        self.try_destroy().or_panic();
    }

    /// [`destroy`](Self::destroy), which may fail.
    pub fn try_destroy(&mut self) -> Result<()> {
        self.step("destroy", |tf| tf.run_destroy(&[]))
    }

    /// The state as it is stored now.
    #[track_caller]
    pub fn state(&mut self) -> State {
        self.try_state().or_panic()
    }

    /// [`state`](Self::state), which may fail.
    pub fn try_state(&mut self) -> Result<State> {
        self.step("show", Self::show_state)
    }

    /// The schemas of all providers.
    #[track_caller]
    pub fn schemas(&mut self) -> Schemas {
        self.try_schemas().or_panic()
    }

    /// [`schemas`](Self::schemas), which may fail.
    pub fn try_schemas(&mut self) -> Result<Schemas> {
        let args = ["providers", "schema", "-json"];
        self.step("schema", |tf| tf.main_command(&args, &[])?.succeeded()?.output.json())
    }

    /// Invokes the action at `address`, such as `action.files_touch.all`, and returns its progress
    /// messages.
    #[track_caller]
    pub fn invoke(&mut self, address: &str) -> Vec<String> {
        self.try_invoke(address).or_panic()
    }

    /// [`invoke`](Self::invoke), which may fail.
    pub fn try_invoke(&mut self, address: &str) -> Result<Vec<String>> {
        self.step("invoke", |tf| {
            let invoke = format!("-invoke={address}");
            tf.main_command(&["apply", "-auto-approve", "-json", &invoke], &[])?.succeeded()?;
            Ok(tf.progress().into_iter().map(str::to_owned).collect())
        })
    }

    /// Runs `query` on `lists`, the text of a `.tfquery.hcl` file.
    #[track_caller]
    pub fn query(&mut self, lists: &str) -> Vec<Found> {
        self.try_query(lists).or_panic()
    }

    /// [`query`](Self::query), with the generated configuration of each result.
    #[track_caller]
    pub fn query_and_generate(&mut self, lists: &str) -> Vec<Found> {
        self.try_query_and_generate(lists).or_panic()
    }

    /// [`query_and_generate`](Self::query_and_generate), which may fail.
    pub fn try_query_and_generate(&mut self, lists: &str) -> Result<Vec<Found>> {
        let found = self.flag(format!("-generate-config-out={GENERATED}")).try_query(lists);
        let _ = fs::remove_file(self.dir().join(GENERATED));
        found
    }

    /// [`query`](Self::query), which may fail. [`found`](Self::found) then has the results so far.
    pub fn try_query(&mut self, lists: &str) -> Result<Vec<Found>> {
        const FILE: &str = "main.tfquery.hcl";
        let found = self.file(FILE, lists).step("query", |tf| {
            tf.main_command(&["query", "-json"], &[])?.succeeded()?;
            Ok(tf.found())
        });
        self.remove_file(FILE);
        found
    }

    /// The results of the last step, if that was a query.
    pub fn found(&self) -> Vec<Found> {
        self.last.events.iter().filter_map(|event| event.list_resource_found.clone()).collect()
    }

    /// Runs any command, such as `["state", "list"]`. Failing is for the caller to judge.
    #[track_caller]
    pub fn run(&mut self, args: &[&str]) -> Output {
        self.try_run(args).or_panic()
    }

    /// [`run`](Self::run), which fails if the command cannot be started, as when `init` fails first.
    pub fn try_run(&mut self, args: &[&str]) -> Result<Output> {
        self.step(args.first().unwrap_or(&"run"), |tf| Ok(tf.main_command(args, &[])?.output))
    }

    pub(super) fn apply_args(&mut self) -> ([&'static str; 3], &'static [&'static str]) {
        let operands: &[&str] = if self.options.saved_plan { &[SAVED_PLAN] } else { &[] };
        (["apply", "-auto-approve", self.format_flag()], operands)
    }

    pub(super) fn after_apply(&mut self) -> Result<State> {
        if !self.options.unchecked {
            self.expect_empty_plans().map_err(|failure| failure.during("after the apply"))?;
        }
        self.show_state()
    }

    pub(super) fn run_destroy(&mut self, flags: &[&str]) -> Result<()> {
        let args = ["destroy", "-auto-approve", self.format_flag()];
        self.main_command(&args, flags)?.succeeded().map(drop)
    }

    pub(super) fn make_plan(&mut self, file: &str, flags: &[&str]) -> Result<Plan> {
        let args = ["plan", self.format_flag(), "-out", file];
        self.main_command(&args, flags)?.succeeded()?;
        self.show(file)
    }

    pub(super) fn show_state(&mut self) -> Result<State> {
        match self.read_state_file() {
            Some(_) => self.show(super::state_file::STATE),
            None => Ok(State::default()),
        }
    }

    pub(super) fn show<T: serde::de::DeserializeOwned>(&mut self, file: &str) -> Result<T> {
        let shown = self.execute(&["show", "-json", "-no-color", file])?.succeeded();
        shown.map_err(|failure| failure.during("show"))?.output.json()
    }
}
