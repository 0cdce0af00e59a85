//! Secrets in other spellings than the user's, at later times, and in an author's own log.

use std::fs;

use provider_sdk_testing::Cli;

use super::workspace;

const QUOTING: &str = r#"resource habits_job a {
  habit    = "quote_secrets"
  url      = "HTTPS://admin:pass=w0rd@Example.com"
  document = "{ \"key\": \"k3y-text\", \"pin\": 77 }"
  tenants  = ["6F9619FF-8B86-D011-B42D-00C04FC964FF"]
}"#;

const MASKED: &str = "url (sensitive value) password (sensitive value) json (sensitive value) \
    debug Key { pin: 77, key: \"(sensitive value)\" } tenant (sensitive value)";

#[test]
fn a_secret_is_masked_as_its_rust_type_prints_it() {
    for cli in Cli::both() {
        let mut tf = workspace(cli, QUOTING);
        assert_eq!(tf.env("TF_LOG", "info").apply_error("url").detail, MASKED);
        assert!(tf.log().contains(&format!(": {MASKED}")));
        for secret in ["w0rd", "k3y-text", "6f9619ff"] {
            assert_eq!(tf.log().lines().find(|line| line.contains(secret)), None);
        }
    }
}

#[test]
fn a_subscriber_of_the_authors_own_can_keep_the_masking() {
    let mut tf = workspace(Cli::terraform(), QUOTING);
    let own_log = tf.scratch().join("log");
    tf.env("HABITS_OWN_LOG", &own_log).apply_error("url");
    let log = fs::read_to_string(own_log).unwrap();
    assert!(log.contains(MASKED) && !log.contains("w0rd"), "{log}");
}

#[test]
fn a_secret_stays_masked_in_a_task_that_outlives_its_call() {
    let config = r#"
        resource habits_job first {
          habit = "log_later"
          url   = "https://example.com/t0ken-text"
        }
        resource habits_job second {
          habit      = "log_later"
          depends_on = [habits_job.first]
        }"#;
    let mut tf = workspace(Cli::terraform(), config);
    assert!(tf.env("TF_LOG", "info").run(&["apply", "-auto-approve"]).success());
    assert!(tf.log().contains("later (sensitive value)") && !tf.log().contains("t0ken-text"));
}
