//! Ephemeral resources.

use std::time::Duration;

use provider_sdk::prelude::*;
use provider_sdk::tracing;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cloud::Cloud;
use super::{every_client, terraform};

/// The role says how the API behaves.
#[derive(Ephemeral)]
#[tf(timeouts(open = "5m"))]
pub struct Token {
    #[tf(validate(length(2..)))]
    role: String,
    #[tf(default = 60)]
    seconds: u32,
    #[tf(computed, sensitive)]
    secret: String,
}

#[derive(Serialize, Deserialize)]
struct Grant {
    role: String,
    secret: String,
    renewals: u32,
}

fn grant(context: &Context) -> Result<Grant> {
    context.private("grant")?.ok_or_else(|| Error::new("The grant is missing."))
}

impl Lease for Token {
    type Client = Cloud;

    async fn open(cloud: &Cloud, mut req: Open<Self>) -> Result<Self> {
        let role = req.input.role.clone();
        match role.as_str() {
            "denied" => return Err(Error::new("The role is denied.").at(Self::ROLE)),
            "slow" => std::future::pending().await,
            "renamed" => req.input.role = "other".into(),
            "brief" | "expired" => req.renewal.after(Duration::from_millis(20)),
            _ => {}
        }
        cloud.note(format!("token {role} opened"));
        let secret = format!("s3cret-of-{role}");
        req.context.set_private("grant", &Grant { role, secret: secret.clone(), renewals: 0 })?;
        Ok(req.input.with(TokenComputed { secret }))
    }

    async fn renew(cloud: &Cloud, req: Renew<Self>) -> Result<()> {
        let mut grant = grant(&req.context)?;
        grant.renewals += 1;
        tracing::info!("renewing {}", grant.secret);
        cloud.note(format!("token {} renewed {}", grant.role, grant.renewals));
        if grant.role == "expired" {
            return Err(Error::new(format!("{} has expired.", grant.secret)));
        }
        if grant.renewals < 2 {
            req.renewal.after(Duration::from_millis(20));
        }
        req.context.set_private("grant", &grant)
    }

    async fn close(cloud: &Cloud, req: Close<Self>) -> Result<()> {
        let Grant { role, secret, .. } = grant(&req.context)?;
        cloud.note(format!("token {role} closed"));
        match role.as_str() {
            "sticky" => Err(Error::new(format!("{secret} cannot be revoked."))),
            _ => Ok(()),
        }
    }
}

fn token(role: &str, more: &str) -> String {
    format!("ephemeral cloud_token {role} {{\n role = \"{role}\"\n {more}\n}}\n")
}

/// A machine whose creation lasts until `event`, and keeps the token `role` in use meanwhile.
fn user(role: &str, event: &str) -> String {
    format!(
        r#"
        provider cloud {{
          alias  = "inner"
          region = ephemeral.cloud_token.{role}.secret
        }}
        resource cloud_machine user {{
          provider = cloud.inner
          name     = "after {event}"
        }}"#
    )
}

#[test]
fn a_value_is_opened_seen_and_closed() {
    for (mut tf, cloud) in every_client() {
        let seen = tf.config(token("admin", "")).ephemeral("ephemeral.cloud_token.admin");
        let expected =
            json!({"role": "admin", "seconds": 60, "secret": "s3cret-of-admin", "timeouts": null});
        assert_eq!(seen, expected);
        // Once for the plan and once for the apply.
        assert_eq!(cloud.events("token"), ["token admin opened", "token admin closed"].repeat(2));
    }
}

#[test]
fn a_value_in_use_is_renewed_and_reaches_no_plan_or_state() {
    for (mut tf, cloud) in every_client() {
        tf.config(token("brief", "") + &user("brief", "token brief renewed 2"));
        assert!(tf.run(&["plan", "-out=saved"]).success());
        let plan = tf.run(&["show", "-json", "saved"]).stdout;
        assert!(plan.contains("cloud_machine.user") && !plan.contains("s3cret"), "{plan}");

        cloud.forget_events();
        let applied = tf.run(&["apply", "saved"]);
        assert!(applied.success(), "{}", applied.stderr);
        let steps = ["opened", "renewed 1", "renewed 2", "closed"];
        assert_eq!(cloud.events("token"), steps.map(|step| format!("token brief {step}")));
        assert!(tf.log().contains("renewing (sensitive value)"), "{}", tf.log());
        let state = tf.raw_state();
        assert!(state.contains("cloud_machine") && !state.contains("s3cret"), "{state}");
        tf.forget();
    }
}

#[test]
fn failures_to_open_and_close_are_reported() {
    for (mut tf, cloud) in every_client() {
        let slow = token("slow", r#"timeouts { open = "50ms" }"#);
        tf.config(["denied", "renamed", "sticky"].map(|role| token(role, "")).concat() + &slow);
        let failure = tf.try_plan().unwrap_err();
        assert_eq!(failure.error("The role is denied.").source_line(), r#"role = "denied""#);
        failure.error("timed out");
        failure.error("(sensitive value) cannot be revoked.");
        failure.error("`role` differs");
        // OpenTofu repeats the error of a close.
        let others = failure.errors().iter().filter(|error| !error.contains("cannot be revoked"));
        assert_eq!(others.count(), 3, "{failure}");
        // Terraform closes nothing that failed to open, so the SDK has to.
        assert_eq!(cloud.events("token renamed"), ["token renamed opened", "token renamed closed"]);
    }
}

#[test]
fn a_bad_argument_fails_validation() {
    let (mut tf, cloud) = terraform();
    let error = tf.config(token("x", "")).validate_error("at least 2");
    assert_eq!(error.source_line(), r#"role = "x""#);
    assert_eq!(cloud.events("token"), [""; 0]);
}

#[test]
fn a_failed_renewal_is_logged_and_the_value_closed() {
    for (mut tf, cloud) in every_client() {
        tf.config(token("expired", "") + &user("expired", "token expired renewed"));
        // Only OpenTofu fails for it.
        tf.run(&["apply", "-auto-approve"]);
        assert!(tf.log().contains("(sensitive value) has expired."), "{}", tf.log());
        assert_eq!(cloud.events("token").last().unwrap(), "token expired closed");
        tf.forget();
    }
}
