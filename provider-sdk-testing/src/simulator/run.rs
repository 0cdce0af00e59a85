//! What the parts of one step share: the state, the provider's instances and the diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use provider_sdk::value::Error;
use provider_sdk_proto::tfplugin6 as pb;

use super::config::{Arguments, Config, Declared, invalid_config};
use super::expressions::{Phase, Scope, referenced};
use super::terraform::{Fault, Instance, Session, Target, Walk, path_of};
use super::{Options, Release, Result};
use crate::failure::Failure;
use crate::json::{Action, Diagnostic, Severity};
use crate::recording::Recording;

/// The state.
#[derive(Clone, Default)]
pub(super) struct Stored {
    /// Resources and data sources, by address.
    pub(super) current: BTreeMap<String, Entry>,
    /// Objects that were replaced, and have yet to be deleted.
    pub(super) deposed: Vec<Entry>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) address: String,
    pub(super) instance: Instance,
    /// Its type, in the release that wrote it.
    pub(super) target: Arc<Target>,
    pub(super) dependencies: BTreeSet<String>,
    pub(super) create_before_destroy: bool,
}

/// What a step saw.
#[derive(Default)]
pub(super) struct Record {
    pub(super) number: usize,
    pub(super) warnings: Vec<Diagnostic>,
    /// Of its first plan.
    pub(super) actions: BTreeMap<String, Action>,
    pub(super) log: String,
    pub(super) elapsed: Duration,
    /// Whether it has applied the configuration, which makes each `unknown(..)` known.
    pub(super) has_applied: bool,
}

/// One step under way.
pub(super) struct Run<'a> {
    pub(super) release: &'a Release,
    pub(super) config: &'a Config,
    pub(super) recording: Option<&'a Recording>,
    pub(super) options: Options,
    pub(super) record: Record,
}

/// Why the work on one block stopped.
pub(super) enum Trouble {
    /// The test's JSON does not fit.
    Config(Error),
    Provider(Fault),
}

/// One walk of Terraform's graph. A block that fails holds back only those that depend on it.
pub(super) struct Pass<'a> {
    session: Session,
    warnings: &'a mut Vec<Diagnostic>,
    errors: Vec<Diagnostic>,
    /// The blocks that failed, or were held back.
    pub(super) failed: BTreeSet<String>,
}

impl Stored {
    /// Stores `entry`, or forgets its address if it has no object.
    pub(super) fn put(&mut self, entry: Entry) {
        if entry.instance.object.value.is_null() {
            self.current.remove(&entry.address);
        } else {
            self.current.insert(entry.address.clone(), entry);
        }
    }

    pub(super) fn instance(&self, address: &str) -> Instance {
        self.current.get(address).map(|entry| entry.instance.clone()).unwrap_or_default()
    }

    pub(super) fn entry(&self, address: &str) -> Result<&Entry> {
        let missing = || Failure::new(format_args!("the state has no `{address}`; apply first"));
        self.current.get(address).ok_or_else(missing)
    }
}

impl Entry {
    pub(super) fn new(address: &str, target: Arc<Target>, instance: Instance) -> Self {
        Self {
            address: address.to_owned(),
            instance,
            target,
            dependencies: BTreeSet::new(),
            create_before_destroy: false,
        }
    }

    pub(super) fn of(block: &Declared, instance: Instance) -> Self {
        Self {
            dependencies: block.dependencies.clone(),
            create_before_destroy: block.lifecycle.create_before_destroy,
            ..Self::new(&block.address, Arc::clone(&block.target), instance)
        }
    }
}

impl Run<'_> {
    pub(super) fn declared(&self) -> Result<Vec<Declared>> {
        self.config.declared(&self.release.schemas).map_err(|error| failure(vec![*error]))
    }

    pub(super) fn target(&self, address: &str) -> Result<Arc<Target>> {
        let target = self.release.schemas.target(address);
        target.map_err(|error| failure(vec![invalid_config(Some(address), &error)]))
    }

    /// A plan after the step's apply knows all that the apply knew.
    pub(super) fn scope(&self, phase: Phase) -> Scope {
        Scope::new(if self.record.has_applied { Phase::Apply } else { phase })
    }

    /// Starts an instance of the provider, and leaves it unconfigured.
    pub(super) fn start(&mut self) -> Pass<'_> {
        Pass {
            session: Session::new(self.release.direct.connect()),
            warnings: &mut self.record.warnings,
            errors: Vec::new(),
            failed: BTreeSet::new(),
        }
    }

    /// Starts an instance of the provider, and configures it.
    pub(super) fn configured(&mut self, phase: Phase) -> Result<Pass<'_>> {
        if let Some(recording) = self.recording {
            recording.start_command(if phase == Phase::Plan { "plan" } else { "apply" });
        }
        let (release, config) = (self.release, self.config);
        let scope = self.scope(phase);
        let mut pass = self.start();
        pass.visit(None, &release.schemas.config, |walk| {
            let arguments = provider_arguments(config, walk.target, &scope)?;
            walk.validate(&arguments.value)?;
            Ok(walk.configure(&arguments.value)?)
        });
        pass.verdict()?;
        Ok(pass)
    }

    /// What `terraform validate` does, which also opens each plan: all references are unknown.
    pub(super) fn validate(&mut self, blocks: &[Declared]) -> Result<()> {
        let (release, config) = (self.release, self.config);
        let scope = Scope::new(Phase::Plan);
        let mut pass = self.start();
        pass.visit(None, &release.schemas.config, |walk| {
            Ok(walk.validate(&provider_arguments(config, walk.target, &scope)?.value)?)
        });
        for block in blocks {
            pass.visit(Some(&block.address), &block.target, |walk| {
                Ok(walk.validate(&block.arguments(&scope)?.value)?)
            });
        }
        pass.verdict()
    }
}

fn provider_arguments(
    config: &Config,
    target: &Target,
    scope: &Scope,
) -> std::result::Result<Arguments, Error> {
    if !referenced(&config.provider).is_empty() {
        return Err(Error::new("a provider cannot refer to its own blocks; use `unknown(..)`"));
    }
    Arguments::new(&config.provider, target, scope)
}

impl Pass<'_> {
    /// Does the work for the block at `address`, or for the provider block, and notes what the
    /// provider said.
    pub(super) fn visit<T>(
        &mut self,
        address: Option<&str>,
        target: &Target,
        work: impl FnOnce(&Walk<'_>) -> std::result::Result<T, Trouble>,
    ) -> Option<T> {
        let walk = self.session.walk(target);
        let outcome = work(&walk);
        for warning in walk.into_warnings() {
            // Terraform too shows a warning once, though it validates and plans several times.
            let warning = diagnostic(warning, address);
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        outcome.map_err(|trouble| self.fail(address, trouble)).ok()
    }

    pub(super) fn fail(&mut self, address: Option<&str>, trouble: Trouble) {
        self.failed.extend(address.map(str::to_owned));
        match trouble {
            Trouble::Config(error) => self.errors.push(invalid_config(address, &error)),
            Trouble::Provider(fault) if fault.errors.is_empty() => self.errors.push(Diagnostic {
                summary: "The provider broke one of Terraform's rules".to_owned(),
                detail: fault.headline(),
                address: address.map(str::to_owned),
                ..Diagnostic::default()
            }),
            Trouble::Provider(fault) => {
                self.errors.extend(fault.errors.into_iter().map(|each| diagnostic(each, address)));
            }
        }
    }

    /// Whether `block` or anything that it depends on has failed.
    pub(super) fn holds_back(&self, block: &Declared) -> bool {
        self.failed.contains(&block.address) || !self.failed.is_disjoint(&block.dependencies)
    }

    /// Fails if anything has so far.
    pub(super) fn verdict(&mut self) -> Result<()> {
        if self.errors.is_empty() {
            return Ok(());
        }
        Err(failure(std::mem::take(&mut self.errors)))
    }

    /// [`visit`](Self::visit), for work that nothing can follow if it fails.
    pub(super) fn require<T>(
        &mut self,
        address: &str,
        target: &Target,
        work: impl FnOnce(&Walk<'_>) -> std::result::Result<T, Trouble>,
    ) -> Result<T> {
        let value = self.visit(Some(address), target, work);
        value.ok_or_else(|| failure(std::mem::take(&mut self.errors)))
    }

    pub(super) fn session(&self) -> &Session {
        &self.session
    }
}

pub(super) fn failure(errors: Vec<Diagnostic>) -> Failure {
    match errors.len() {
        1 => Failure::with_errors("1 error", errors),
        count => Failure::with_errors(format_args!("{count} errors"), errors),
    }
}

fn diagnostic(sent: pb::Diagnostic, address: Option<&str>) -> Diagnostic {
    let is_warning = sent.severity() == pb::diagnostic::Severity::Warning;
    Diagnostic {
        severity: if is_warning { Severity::Warning } else { Severity::Error },
        attribute: sent.attribute.as_ref().map(path_of).filter(|path| !path.is_root()),
        summary: sent.summary,
        detail: sent.detail,
        address: address.map(str::to_owned),
        ..Diagnostic::default()
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Config(error)
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Provider(fault)
    }
}
