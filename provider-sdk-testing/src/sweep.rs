//! Cleaning up after test runs that were killed.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use provider_sdk::value::Error;

use crate::recording::stable_name;

const PREFIX: &str = "tf-acc-";

/// A name that no other test has, such as `tf-acc-bucket-6b2e4f10-k3x9q2mz`.
///
/// It holds the time, by which [`is_leftover`] tells it from the names of tests that still run.
/// While a [`Recording`](crate::Recording) is replayed, it is the name that was recorded.
pub fn unique_name(label: &str) -> String {
    let random: String = (0..8).map(|_| fastrand::digit(36)).collect();
    stable_name(label, format!("{PREFIX}{label}-{:08x}-{random}", now().as_secs()))
}

/// Whether [`unique_name`] made `name`, at least `age` ago.
pub fn is_leftover(name: &str, age: Duration) -> bool {
    let made = || {
        let mut parts = name.strip_prefix(PREFIX)?.rsplitn(3, '-');
        let (random, time, _label) = (parts.next()?, parts.next()?, parts.next()?);
        let seconds = u64::from_str_radix(time, 16).ok();
        seconds.filter(|_| random.len() == 8 && time.len() == 8).map(Duration::from_secs)
    };
    made().and_then(|made| now().checked_sub(made)).is_some_and(|elapsed| elapsed >= age)
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// Named clean-ups that run in the order of their dependencies.
///
/// A sweeper that fails holds back only those that come after it.
#[derive(Default)]
pub struct Sweepers<'a> {
    sweepers: Vec<Sweeper<'a>>,
}

struct Sweeper<'a> {
    name: String,
    after: Vec<String>,
    sweep: Box<dyn FnMut() -> Result<(), Error> + 'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Started,
    Swept,
    Failed,
}

impl<'a> Sweepers<'a> {
    /// No sweepers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sweeper that runs once those named in `after` have succeeded.
    #[must_use]
    pub fn add(
        mut self,
        name: &str,
        after: &[&str],
        sweep: impl FnMut() -> Result<(), Error> + 'a,
    ) -> Self {
        let after = after.iter().map(|&name| name.to_owned()).collect();
        self.sweepers.push(Sweeper { name: name.to_owned(), after, sweep: Box::new(sweep) });
        self
    }

    /// Runs every sweeper once.
    ///
    /// # Errors
    /// With a line for each that failed or was held back.
    pub fn run(&mut self) -> Result<(), Error> {
        let names: Vec<String> = self.sweepers.iter().map(|each| each.name.clone()).collect();
        self.run_only(&names.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Runs the named sweepers, and those that must come before them.
    ///
    /// # Errors
    /// As [`Sweepers::run`], and for a name that no sweeper has.
    pub fn run_only(&mut self, names: &[&str]) -> Result<(), Error> {
        let (mut progress, mut faults) = (BTreeMap::new(), Vec::new());
        for name in names {
            self.visit(name, &mut progress, &mut faults);
        }
        if faults.is_empty() { Ok(()) } else { Err(Error::new(faults.join("\n"))) }
    }

    fn visit(
        &mut self,
        name: &str,
        progress: &mut BTreeMap<String, Progress>,
        faults: &mut Vec<String>,
    ) -> bool {
        if let Some(&known) = progress.get(name) {
            if known == Progress::Started {
                faults.push(format!("{name}: it comes after itself"));
            }
            return known == Progress::Swept;
        }
        progress.insert(name.to_owned(), Progress::Started);
        let earlier_faults = faults.len();
        let named = |index: &usize| self.sweepers[*index].name == name;
        let indexes: Vec<usize> = (0..self.sweepers.len()).filter(named).collect();
        if indexes.is_empty() {
            faults.push(format!("{name}: there is no such sweeper"));
        }
        for index in indexes {
            let mut failed = self.sweepers[index].after.clone();
            failed.retain(|first| !self.visit(first, progress, faults));
            if !failed.is_empty() {
                faults.push(format!("{name}: held back by {}", failed.join(", ")));
            } else if let Err(error) = (self.sweepers[index].sweep)() {
                faults.push(format!("{name}: {}", error.message()));
            }
        }
        let swept = faults.len() == earlier_faults;
        progress.insert(name.to_owned(), if swept { Progress::Swept } else { Progress::Failed });
        swept
    }
}

impl fmt::Debug for Sweepers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.sweepers.iter().map(|sweeper| &sweeper.name)).finish()
    }
}
