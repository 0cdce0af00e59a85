//! Checks that every well-behaved resource passes.

use std::fs::File;
use std::io::read_to_string;
use std::path::Path;

use provider_sdk::value::Value;

use super::state_file::ON_COPY;
use super::steps::CHECK_PLAN;
use super::{Result, Workspace};
use crate::failure::{Failure, OrPanic};
use crate::import::Import;
use crate::json::Plan;
use crate::verdicts;

/// Checks.
impl Workspace {
    /// Checks that the plan is empty, with and without refresh, as [`apply`](Self::apply) does.
    #[track_caller]
    pub fn check_no_changes(&mut self) {
        self.try_check_no_changes().or_panic();
    }

    /// [`check_no_changes`](Self::check_no_changes), which may fail.
    pub fn try_check_no_changes(&mut self) -> Result<()> {
        self.step("check_no_changes", Self::expect_empty_plans)
    }

    /// Checks the whole contract of the applied resource instance at `address`.
    ///
    /// - Importing it by `import`, which may be just the ID, gives the state that it has.
    /// - So does importing it by its identity, if the resource and the CLI have identities.
    /// - Once it is deleted behind Terraform's back, the plan creates it again.
    ///
    /// The provider's own `delete` deletes it, and whatever depends on it, through a copy of the
    /// state. The last plan is applied, so the test can go on.
    #[track_caller]
    pub fn check_contract(&mut self, address: &str, import: impl Into<Import>) {
        self.try_check_contract(address, import).or_panic();
    }

    /// [`check_contract`](Self::check_contract), which may fail.
    pub fn try_check_contract(&mut self, address: &str, import: impl Into<Import>) -> Result<()> {
        let import = import.into();
        self.step("check_contract", |tf| {
            let stored = tf.stored_resource(address)?;
            tf.expect_same_import(&stored, &import)?;
            if !stored.identity.is_null() && !import.is_by_identity() {
                tf.expect_same_import(&stored, &import.by_stored_identity())?;
            }
            tf.expect_recreation(address)
        })
    }

    /// The last part of [`check_contract`](Self::check_contract), for a resource without import.
    #[track_caller]
    pub fn check_recreated(&mut self, address: &str) {
        self.try_check_recreated(address).or_panic();
    }

    /// [`check_recreated`](Self::check_recreated), which may fail.
    pub fn try_check_recreated(&mut self, address: &str) -> Result<()> {
        self.step("check_recreated", |tf| tf.expect_recreation(address))
    }

    /// Destroys everything, and checks that the provider's `read` then finds none of it.
    ///
    /// This does not suit resources that exist only in the state, other than `terraform_data`.
    #[track_caller]
    pub fn check_destroy(&mut self) {
        self.try_check_destroy().or_panic();
    }

    /// [`check_destroy`](Self::check_destroy), which may fail.
    pub fn try_check_destroy(&mut self) -> Result<()> {
        self.step("check_destroy", |tf| {
            tf.copy_state(None)?;
            tf.run_destroy(&[])?;
            let plan = tf.make_plan(CHECK_PLAN, &[ON_COPY]);
            verdicts::expect_destroyed(
                &plan.map_err(verdicts::while_reading_destroyed)?.prior_state,
            )
        })
    }

    fn expect_recreation(&mut self, address: &str) -> Result<()> {
        self.copy_state(None)?;
        self.run_destroy(&[ON_COPY, "-target", address])
            .map_err(|failure| failure.during(format_args!("deleting {address}")))?;
        let plan = self.make_plan(CHECK_PLAN, &[]);
        let plan = plan.map_err(|failure| verdicts::while_reading_deleted(failure, address))?;
        verdicts::expect_recreation(&plan, address)?;
        let args = ["apply", self.format_flag(), CHECK_PLAN];
        let applied = self.execute(&args)?.succeeded();
        applied.map(drop).map_err(|failure| failure.during(format_args!("recreating {address}")))
    }

    pub(super) fn expect_empty_plans(&mut self) -> Result<()> {
        self.expect_empty_plan("-refresh=true", "the plan")?;
        // If refreshing changed nothing, a plan without it has the same inputs as that one.
        if refresh_changed_nothing(&self.dir().join(CHECK_PLAN)) == Some(true) {
            return Ok(());
        }
        self.expect_empty_plan("-refresh=false", "the plan without refresh")
    }

    fn expect_empty_plan(&mut self, refresh: &str, name: &str) -> Result<()> {
        let format = self.format_flag();
        let ran =
            self.execute(&["plan", format, "-detailed-exitcode", refresh, "-out", CHECK_PLAN])?;
        if ran.output.code != Some(2) {
            return ran.succeeded().map(drop).map_err(|failure| failure.during(name));
        }
        let changes = match format {
            "-json" => self.show::<Plan>(CHECK_PLAN)?.to_string(),
            // The JSON of these CLIs does not say what is sensitive, but their text masks it.
            _ => ran.output.stdout,
        };
        Err(Failure::new(format_args!("{name} is not empty\n{changes}")))
    }
}

/// Compares the states before and after refresh that a plan file holds, private data included.
fn refresh_changed_nothing(plan: &Path) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(File::open(plan).ok()?).ok()?;
    let mut resources = |name| {
        let text = read_to_string(archive.by_name(name).ok()?).ok()?;
        serde_json::from_str::<Value>(&text).ok()?.as_map()?.get("resources").cloned()
    };
    Some(resources("tfstate")? == resources("tfstate-prev")?)
}
