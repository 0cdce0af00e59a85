//! What an exercise found, and what it tried.

use std::fmt;

use serde::Serialize;

/// What an exercise found, and what it tried. It displays as text and serializes as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of the JSON format.
    pub format_version: u32,
    /// The seed of the random combinations.
    pub seed: u64,
    /// The most steps that it was allowed.
    pub budget: usize,
    /// The steps that it took.
    pub steps: usize,
    /// Why it took no more.
    pub ending: Ending,
    /// What kept it from going on, if the ending is [`Ending::Failed`].
    pub error: Option<String>,
    /// Why objects may be left, if the final destroy failed.
    pub left_behind: Option<String>,
    /// The provider's faults.
    pub faults: Vec<Fault>,
    /// Each argument of each resource, at every depth.
    pub arguments: Vec<Coverage>,
    /// How many combinations of arguments passed.
    pub combinations: usize,
    /// The checks that were left out, and why.
    pub notes: Vec<String>,
}

/// Why an exercise took no more steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// It had nothing more to try.
    Finished,
    /// The budget was used up.
    OutOfBudget,
    /// It was told to stop.
    Interrupted,
    /// It could not get back to the starting configuration.
    Failed,
}

/// A fault of the provider. Secrets are masked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The resource's address.
    pub resource: String,
    /// Such as `rules.port`; empty if the fault concerns the whole object.
    pub attribute: String,
    /// The check that failed.
    pub check: Check,
    /// What should have come back.
    pub expected: String,
    /// What did.
    pub actual: String,
    /// The likely fix.
    pub fix: String,
    /// The resource's configurations that lead to the fault, in order, from no object.
    pub configurations: Vec<String>,
    /// Whether those were cut down to the fewest. That needs steps, and a fault that shows again.
    pub is_minimal: bool,
}

/// What must hold for each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The apply succeeds, or changes nothing.
    Apply,
    /// A refresh succeeds, and finds what the apply stored.
    Refresh,
    /// The plan is then empty.
    Plan,
    /// An import gives the same object.
    Import,
    /// Once the object is deleted behind Terraform's back, the plan creates it again.
    Deletion,
}

/// What was tried with one argument.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The resource's address.
    pub resource: String,
    /// Such as `rules.port`.
    pub argument: String,
    /// The moves that passed every check at least once.
    pub passed: Vec<Move>,
    /// The values that a validator or the API refused.
    pub refused: Vec<Refusal>,
    /// Why no move passed, if none did.
    pub not_exercised: Option<String>,
}

/// A value that was refused without harm.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// What was tried.
    pub tried: Move,
    /// The error.
    pub message: String,
}

/// One thing to do with an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// Give it a value where it had none.
    Set,
    /// Give it another value.
    Change,
    /// Give it its former value.
    ChangeBack,
    /// Take it out of the configuration.
    Clear,
    /// Give it `""`, `0` or no elements.
    Empty,
    /// Add an element.
    Add,
    /// Remove an element.
    Remove,
    /// Put the elements in another order.
    Reorder,
    /// Set it in place of an argument that excludes it.
    Switch,
    /// Give it a value at the limit of a validator.
    Bound,
}

impl Report {
    /// Whether there is no fault, and the exercise neither broke off nor left anything.
    pub fn passed(&self) -> bool {
        let ended_well = matches!(self.ending, Ending::Finished | Ending::OutOfBudget);
        ended_well && self.faults.is_empty() && self.left_behind.is_none()
    }

    /// The arguments that no move passed with, as in `acme_firewall.web.rules.port`.
    pub fn not_exercised(&self) -> Vec<String> {
        let left = self.arguments.iter().filter(|each| each.passed.is_empty());
        left.map(|each| format!("{}.{}", each.resource, each.argument)).collect()
    }

    /// Shows the report in a test's output, and fails the test unless it passed.
    #[track_caller]
    pub(crate) fn asserted(self) -> Self {
        assert!(self.passed(), "the exercise failed\n\n{self}");
        println!("{self}");
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for resource in self.arguments.chunk_by(|a, b| a.resource == b.resource) {
            writeln!(f, "{}", resource[0].resource)?;
            let width = resource.iter().map(|each| each.argument.len()).max().unwrap_or(0);
            resource.iter().try_for_each(|coverage| coverage.write(f, width))?;
            writeln!(f)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "Note: {note}\n"))?;
        self.faults.iter().try_for_each(|fault| writeln!(f, "{fault}\n"))?;
        if let Some(error) = &self.error {
            writeln!(f, "The exercise could not go on: {error}\n")?;
        }
        if let Some(reason) = &self.left_behind {
            writeln!(f, "The final destroy failed, so objects may be left: {reason}\n")?;
        }
        write!(
            f,
            "{} in {}. Exercised {} of {}, and {} with seed {}.",
            count(self.faults.len(), "fault"),
            count(self.steps, "step"),
            self.arguments.len() - self.not_exercised().len(),
            count(self.arguments.len(), "argument"),
            count(self.combinations, "combination"),
            self.seed,
        )?;
        match self.ending {
            Ending::OutOfBudget => f.write_str(" The budget ran out before everything was tried."),
            Ending::Interrupted => f.write_str(" It was interrupted."),
            Ending::Finished | Ending::Failed => Ok(()),
        }
    }
}

impl Coverage {
    fn write(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        let passed: Vec<String> = self.passed.iter().map(Move::to_string).collect();
        match &self.not_exercised {
            Some(reason) => writeln!(f, "  {:width$}  not exercised: {reason}", self.argument)?,
            None => writeln!(f, "  {:width$}  {}", self.argument, passed.join(", "))?,
        }
        // A move that passed with another value needs no explanation.
        let mut explained = self.passed.clone();
        for Refusal { tried, message } in &self.refused {
            if !explained.contains(tried) {
                explained.push(*tried);
                writeln!(f, "  {:width$}  {tried} was refused: {}", "", one_line(message))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problem = match self.check {
            Check::Apply => "the apply fails",
            Check::Refresh => "a refresh does not find what the apply stored",
            Check::Plan => "the plan is not empty after the apply",
            Check::Import => "an import does not give the same object",
            Check::Deletion => "a deleted object is not planned anew",
        };
        let dot = if self.attribute.is_empty() { "" } else { "." };
        writeln!(f, "Fault in {}{dot}{}: {problem}", self.resource, self.attribute)?;
        let parts = [
            ("expected:", &self.expected),
            ("came back:", &self.actual),
            ("likely fix:", &self.fix),
        ];
        for (label, text) in parts {
            writeln!(f, "  {label:12}{}", text.replace('\n', "\n              "))?;
        }
        let remark = if self.is_minimal { "" } else { " (they could not be cut down)" };
        write!(f, "  To see it, apply these in turn, with any other blocks as they are{remark}:")?;
        self.configurations.iter().try_for_each(|text| write!(f, "\n\n{text}"))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Set => "set",
            Self::Change => "change",
            Self::ChangeBack => "change back",
            Self::Clear => "clear",
            Self::Empty => "empty",
            Self::Add => "add",
            Self::Remove => "remove",
            Self::Reorder => "reorder",
            Self::Switch => "switch",
            Self::Bound => "bound",
        })
    }
}

fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of a message, for a line of the table. The JSON has all of it.
pub(super) fn one_line(message: &str) -> String {
    const LONGEST: usize = 200;
    let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}
