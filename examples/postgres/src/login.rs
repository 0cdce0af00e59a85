//! The `postgres_login` ephemeral resource.

use std::collections::BTreeSet;
use std::time::Duration;

use deadpool_postgres::Client;
use postgres_protocol::escape::escape_literal;
use provider_sdk::prelude::*;

use crate::cluster::Cluster;
use crate::name::Name;
use crate::role::{memberships, password_clause};

/// A role with a random password, which exists only while Terraform needs it.
#[derive(Ephemeral)]
pub struct Login {
    /// The roles whose privileges it has.
    #[tf(optional)]
    member_of: BTreeSet<Name>,
    /// How long the password stays valid if Terraform dies. While it runs, it extends that time.
    #[tf(default = "15m", validate(range(Duration::from_secs(2)..)))]
    ttl: Duration,
    /// The role's name.
    #[tf(computed)]
    username: Name,
    /// The role's password.
    #[tf(computed, sensitive)]
    password: String,
}

const LEASE: &str = "lease";

/// Asks the server for the time, since its clock is the one that counts.
async fn valid_until(connection: &Client, ttl: Duration) -> Result<String> {
    let sql = "SELECT (now() + make_interval(secs => $1))::text";
    let row = connection.query_one(sql, &[&ttl.as_secs_f64()]).await?;
    Ok(format!("VALID UNTIL {}", escape_literal(row.get(0))))
}

fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn lease(context: &Context) -> Result<(Name, Duration)> {
    let (username, ttl) = context.private(LEASE)?.ok_or("The login was never opened.")?;
    Ok((Name(username), ttl))
}

impl Lease for Login {
    type Client = Cluster;

    async fn open(cluster: &Cluster, req: Open<Self>) -> Result<Self> {
        let (username, password) =
            (Name(format!("terraform_{}", random_hex::<8>()?)), random_hex::<24>()?);
        let connection = cluster.connect().await?;
        let sql = format!(
            "CREATE ROLE {} LOGIN {} {}; {}",
            username.sql(),
            password_clause(Some(&password)),
            valid_until(&connection, req.input.ttl).await?,
            memberships(&username, &BTreeSet::new(), &req.input.member_of),
        );
        connection.batch_execute(&sql).await?;
        req.context.set_private(LEASE, &(&username.0, req.input.ttl))?;
        req.renewal.after(req.input.ttl / 2);
        Ok(req.input.with(LoginComputed { username, password }))
    }

    async fn renew(cluster: &Cluster, req: Renew<Self>) -> Result<()> {
        let (username, ttl) = lease(&req.context)?;
        let connection = cluster.connect().await?;
        let sql = format!("ALTER ROLE {} {}", username.sql(), valid_until(&connection, ttl).await?);
        connection.batch_execute(&sql).await?;
        req.renewal.after(ttl / 2);
        Ok(())
    }

    async fn close(cluster: &Cluster, req: Close<Self>) -> Result<()> {
        let sql = format!("DROP ROLE IF EXISTS {}", lease(&req.context)?.0.sql());
        Ok(cluster.connect().await?.batch_execute(&sql).await?)
    }
}
