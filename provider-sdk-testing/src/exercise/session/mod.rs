//! One exercise, from the first apply to the final destroy.

mod checks;
mod combinations;
mod deletion;
mod moves;
mod resource;
mod shrink;
mod step;

use self::resource::{Resource, Settings};
use super::subject::{self, Subject};
use super::symptom::message;
use super::{Ending, Exercise, Report};
use crate::failure::Failure;

const FORMAT_VERSION: u32 = 1;

struct Session<'a, S> {
    subject: &'a mut S,
    options: Exercise,
    resources: Vec<Resource<'a>>,
    report: Report,
    random: fastrand::Rng,
    /// Whether a step may change several arguments, and so be refused halfway with no one at fault.
    is_combining: bool,
}

/// Why a series of steps ends early.
enum Stop {
    /// It has found a fault. Other series go on.
    Fault,
    OutOfBudget,
    Interrupted,
    Failed(String),
    /// The starting configuration is refused.
    NotStarted(Failure),
}

type Flow<T> = Result<T, Stop>;

/// Exercises every resource of `subject`, and then destroys everything.
pub(crate) fn run(subject: &mut impl Subject, options: Exercise) -> subject::Result<Report> {
    let mut notes = Vec::new();
    let mut declared = subject.declared(&mut notes)?;
    let settings = Settings::for_each(&mut declared, &options.hints)?;
    let mut resources = Vec::new();
    for (declared, settings) in declared.iter().zip(settings) {
        if settings.is_skipped {
            notes.push(format!("{} is skipped.", declared.address));
        } else {
            resources.push(Resource::new(declared, settings));
        }
    }
    if resources.is_empty() {
        let problem = format!("the configuration has no resource to exercise. {}", notes.join(" "));
        return Err(Failure::new(problem.trim_end()));
    }
    let report = Report {
        format_version: FORMAT_VERSION,
        seed: options.seed,
        budget: options.budget,
        steps: 0,
        ending: Ending::Finished,
        error: None,
        left_behind: None,
        faults: Vec::new(),
        arguments: Vec::new(),
        combinations: 0,
        notes,
    };
    let random = fastrand::Rng::with_seed(options.seed);
    let mut session = Session { subject, options, resources, report, random, is_combining: false };
    let outcome = session.try_everything();
    session.finish(outcome)
}

impl<S: Subject> Session<'_, S> {
    /// What finds the most comes first, since the budget may end at any point.
    fn try_everything(&mut self) -> Flow<()> {
        self.start()?;
        self.with_each_resource(Self::try_deletion)?;
        self.with_each_argument(Self::try_usual_moves)?;
        self.with_each_resource(Self::try_creation_with_everything)?;
        self.with_each_argument(Self::try_extremes)?;
        self.with_each_resource(Self::try_random_combinations)
    }

    fn with_each_resource(&mut self, work: fn(&mut Self, usize) -> Flow<()>) -> Flow<()> {
        for resource in 0..self.resources.len() {
            self.reset_all_but(resource)?;
            past_fault(work(self, resource))?;
        }
        Ok(())
    }

    /// The resources take turns, so that a small budget reaches each of them.
    fn with_each_argument(&mut self, work: fn(&mut Self, usize, usize) -> Flow<()>) -> Flow<()> {
        let mut turns = Vec::new();
        for (index, resource) in self.resources.iter().enumerate() {
            let free = resource.trials.iter().enumerate();
            let free: Vec<_> =
                free.filter(|(_, trial)| trial.argument.left_alone.is_none()).collect();
            let families =
                free.chunk_by(|a, b| a.1.argument.outermost() == b.1.argument.outermost());
            for (turn, family) in families.enumerate() {
                turns.extend(family.iter().map(|(trial, _)| (turn, index, *trial)));
            }
        }
        turns.sort_unstable();
        for (_, resource, trial) in turns {
            if self.resources[resource].trials[trial].is_faulty {
                continue;
            }
            self.reset_all_but(resource)?;
            let outcome = work(self, resource, trial);
            self.resources[resource].trials[trial].is_faulty |= matches!(outcome, Err(Stop::Fault));
            past_fault(outcome)?;
        }
        Ok(())
    }

    fn finish(mut self, outcome: Flow<()>) -> subject::Result<Report> {
        if let Err(failure) = self.destroy_everything() {
            self.report.left_behind = Some(message(&failure));
        }
        self.report.ending = match outcome {
            Ok(()) | Err(Stop::Fault) => Ending::Finished,
            Err(Stop::OutOfBudget) => Ending::OutOfBudget,
            Err(Stop::Interrupted) => Ending::Interrupted,
            Err(Stop::NotStarted(failure)) if self.report.left_behind.is_none() => {
                return Err(failure.during("the starting configuration must apply"));
            }
            Err(Stop::NotStarted(failure)) => {
                self.report.error = Some(message(&failure));
                Ending::Failed
            }
            Err(Stop::Failed(error)) => {
                self.report.error = Some(error);
                Ending::Failed
            }
        };
        let ending = self.report.ending;
        self.report.arguments =
            self.resources.iter().flat_map(|each| each.coverage(ending)).collect();
        Ok(self.report)
    }

    fn note(&mut self, resource: usize, text: &str) {
        let note = format!("{}: {text}", self.resources[resource].address);
        if !self.report.notes.contains(&note) {
            self.report.notes.push(note);
        }
    }
}

fn past_fault(outcome: Flow<()>) -> Flow<()> {
    match outcome {
        Err(Stop::Fault) => Ok(()),
        other => other,
    }
}
