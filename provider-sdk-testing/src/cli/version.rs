//! Versions of the CLIs, and requirements on them in Terraform's own syntax.

use std::cmp::Ordering;
use std::str::FromStr;
use std::{fmt, io};

/// The version of a CLI. A pre-release counts as the release that it leads to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version([u32; 3]);

impl Version {
    /// The version `major.minor.patch`.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self([major, minor, patch])
    }

    /// Also returns how many of the three parts were written.
    fn parse_partial(text: &str) -> Option<(Self, usize)> {
        let mut parts = [0; 3];
        let mut written = 0;
        for part in text.strip_prefix('v').unwrap_or(text).split('.') {
            *parts.get_mut(written)? = part.parse().ok()?;
            written += 1;
        }
        Some((Self(parts), written))
    }
}

impl FromStr for Version {
    type Err = io::Error;

    fn from_str(text: &str) -> io::Result<Self> {
        let release = text.split(['-', '+']).next().unwrap_or(text);
        match Self::parse_partial(release) {
            Some((version, _)) => Ok(version),
            None => Err(invalid(format!("{text:?} is not a version such as \"1.15.5\""))),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Conditions that a version must all meet.
pub(super) struct Requirement(Vec<Condition>);

struct Condition {
    operator: &'static str,
    bound: Version,
    /// How many parts of `bound` were written.
    written: usize,
}

impl Condition {
    fn matches(&self, version: Version) -> bool {
        let same_first = |parts: usize| version.0[..parts] == self.bound.0[..parts];
        let order = version.cmp(&self.bound);
        match self.operator {
            ">=" => order != Ordering::Less,
            "<=" => order != Ordering::Greater,
            ">" => order == Ordering::Greater,
            "<" => order == Ordering::Less,
            "~>" => order != Ordering::Less && same_first((self.written - 1).max(1)),
            "!=" => !same_first(self.written),
            _ => same_first(self.written),
        }
    }
}

impl Requirement {
    pub(super) fn parse(text: &str) -> io::Result<Self> {
        let condition = |text: &str| {
            let text = text.trim();
            let operators = [">=", "<=", "~>", "!=", ">", "<", "=", ""];
            let operator = operators.into_iter().find(|operator| text.starts_with(operator))?;
            let (bound, written) = Version::parse_partial(text[operator.len()..].trim())?;
            Some(Condition { operator, bound, written })
        };
        text.split(',').map(condition).collect::<Option<_>>().map(Self).ok_or_else(|| {
            invalid(format!(
                "{text:?} is not a version requirement such as \"1.5.7\" or \">= 1.12, < 1.14\""
            ))
        })
    }

    pub(super) fn matches(&self, version: Version) -> bool {
        self.0.iter().all(|condition| condition.matches(version))
    }

    /// The version to install: the newest fitting one of `known`, else a bound that fits.
    pub(super) fn choose(&self, known: &[Version]) -> Option<Version> {
        let fits = |version: &Version| self.matches(*version);
        let bounds = self.0.iter().map(|condition| condition.bound);
        known.iter().copied().filter(fits).max().or_else(|| bounds.filter(fits).max())
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_choose_the_newest_fitting_version() {
        let known = ["1.3.9", "1.5.7", "1.13.5", "1.15.5"].map(|text| text.parse().unwrap());
        for (requirement, chosen) in [
            (">= 1.12", Some("1.15.5")),
            (">=1.4,<1.14", Some("1.13.5")),
            ("~> 1.5.0", Some("1.5.7")),
            ("~> 1.5", Some("1.15.5")),
            ("1.5", Some("1.5.7")),
            ("= v1.6.2", Some("1.6.2")),
            ("!= 1.15, > 1", Some("1.13.5")),
            ("<= 1.3.9", Some("1.3.9")),
            (">= 1.16", Some("1.16.0")),
            ("> 2, < 1", None),
        ] {
            let found = Requirement::parse(requirement).unwrap().choose(&known);
            assert_eq!(found.map(|found| found.to_string()).as_deref(), chosen, "{requirement}");
        }
    }

    #[test]
    fn bad_requirements_are_errors() {
        for text in ["", "latest", ">=", "1.2.3.4", "1..2", "^1.5", "1.5,", "../1"] {
            assert!(Requirement::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_pre_release_counts_as_its_release() {
        assert_eq!("v1.16.0-rc2".parse::<Version>().unwrap(), Version::new(1, 16, 0));
    }
}
