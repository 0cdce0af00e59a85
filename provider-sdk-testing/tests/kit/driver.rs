use provider_sdk_testing::{Cli, Driver};

use crate::assert_contains;

#[cfg(unix)]
#[test]
fn a_rebuilt_binary_just_runs_even_after_init() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use provider_sdk_testing::Installer;

    let null = Installer::new().conda_provider("null", "3.3.0").unwrap();
    for cli in [Cli::terraform_version("0.13.7"), Cli::terraform_version("1.5.7"), Cli::opentofu()]
    {
        let dir = tempfile::Builder::new().prefix("a \"b\" é").tempdir().unwrap();
        let config = r#"
            terraform {
              required_providers {
                null = { source = "acme/null" }
              }
            }
            resource "null_resource" "a" {}"#;
        fs::write(dir.path().join("main.tf"), config).unwrap();
        let binary = dir.path().join("build");
        for (build, args) in [(1, &["init"][..]), (2, &["apply", "-auto-approve"])] {
            fs::write(&binary, format!("#!/bin/sh\n# {build}\nexec '{}'\n", null.display()))
                .unwrap();
            fs::set_permissions(&binary, fs::Permissions::from_mode(0o755)).unwrap();
            let mut driver = Driver::new(cli.clone(), dir.path()).unwrap();
            driver.binary("acme/null", &binary).unwrap().prepare().unwrap();
            let output = driver.command(args).unwrap().output().unwrap();
            assert!(output.status.success(), "{cli}: {}", String::from_utf8_lossy(&output.stderr));
        }
        let state = fs::read_to_string(dir.path().join("terraform.tfstate")).unwrap();
        assert_contains(state, &["acme/null", "null_resource"]);
        assert!(!dir.path().join(".terraform.lock.hcl").exists());
    }
}

#[test]
fn a_source_cannot_lead_out_of_the_drivers_directory() {
    let mut driver = Driver::new(Cli::terraform(), ".").unwrap();
    for source in ["files", "../files", "a/../b", "/a/b", "a/b/c/d", "a/b\"c"] {
        let error = driver.binary(source, "Cargo.toml").unwrap_err();
        assert_contains(error, &["is not a provider's source address"]);
    }
}
