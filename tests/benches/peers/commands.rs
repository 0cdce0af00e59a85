//! Whole commands through Terraform.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use provider_sdk_testing::{Cli, Driver};
use tempfile::TempDir;

/// A configuration of null resources.
pub struct Project {
    driver: Driver,
    _dir: TempDir,
}

impl Project {
    pub fn new(cli: &Cli, binary: &Path, count: usize) -> Self {
        let dir = tempfile::tempdir().unwrap();
        // Without `triggers`, which tf-provider's example does not let a configuration set.
        let config = format!("resource null_resource a {{ count = {count} }}");
        fs::write(dir.path().join("main.tf"), config).unwrap();
        let mut driver = Driver::new(cli.clone(), dir.path()).unwrap();
        driver.binary("hashicorp/null", binary).unwrap();
        Self { driver, _dir: dir }
    }

    /// How long a command takes, which must print `expected`.
    pub fn time(&self, arguments: &[&str], expected: &str) -> Duration {
        let mut command = self.driver.command(arguments).unwrap();
        command.arg("-no-color").env_remove("TF_LOG");
        let started = Instant::now();
        let output = command.output().unwrap();
        let time = started.elapsed();
        let is_right = String::from_utf8_lossy(&output.stdout).contains(expected);
        assert!(output.status.success() && is_right, "{}", String::from_utf8_lossy(&output.stderr));
        time
    }
}
