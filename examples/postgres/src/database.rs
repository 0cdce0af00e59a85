//! The `postgres_database` resource.

use provider_sdk::prelude::*;
use tokio_postgres::error::Severity;

use crate::cluster::Cluster;
use crate::name::Name;

/// A database. Destroying it deletes its data.
#[derive(Resource)]
#[tf(timeouts(create = "10m", delete = "10m"))]
pub struct Database {
    /// The database's name.
    #[tf(identity)]
    name: Name,
    /// The role that owns it. If omitted, that is the provider's role.
    #[tf(optional, computed, stable)]
    owner: Name,
}

impl Database {
    pub async fn find(cluster: &Cluster, name: Name) -> Result<Option<Self>> {
        let sql = "SELECT pg_get_userbyid(datdba)::text FROM pg_database WHERE datname = $1";
        let row = cluster.connect().await?.query_opt(sql, &[&name.0]).await?;
        Ok(row.map(|row| Self { name, owner: Name(row.get(0)) }))
    }
}

impl Lifecycle for Database {
    type Client = Cluster;

    async fn create(cluster: &Cluster, req: Create<Self>) -> Result<Self> {
        let DatabaseInput { name, owner } = req.input;
        if Self::find(cluster, name.clone()).await?.is_some() {
            return Err(
                Error::new("The database exists already. To manage it, import it.").at(Self::NAME)
            );
        }
        let owner = owner.map(|owner| format!("OWNER {}", owner.sql())).unwrap_or_default();
        let sql = format!("CREATE DATABASE {} {owner}", name.sql());
        let outcome = cluster.connect().await?.batch_execute(&sql).await;
        // This statement allows no transaction. Unless the server refused it, it may have run.
        let answer = outcome.as_ref().err().and_then(|error| error.as_db_error());
        if answer.is_none_or(|answer| answer.parsed_severity() != Some(Severity::Error)) {
            req.checkpoint.save_known();
        }
        outcome?;
        Ok(Self::find(cluster, name).await?.ok_or("The new database was dropped at once.")?)
    }

    async fn read(cluster: &Cluster, req: Read<Self>) -> Result<Option<Self>> {
        Self::find(cluster, req.identity.name).await
    }

    async fn update(cluster: &Cluster, req: Update<Self>) -> Result<Self> {
        let (name, owner) = (req.input.name, req.input.owner.unwrap_or(req.prior.owner));
        let sql = format!("ALTER DATABASE {} OWNER TO {}", name.sql(), owner.sql());
        cluster.connect().await?.batch_execute(&sql).await?;
        Ok(Self { name, owner })
    }

    async fn delete(cluster: &Cluster, req: Delete<Self>) -> Result<()> {
        cluster.disconnect_from(&req.prior.name).await?;
        let sql = format!("DROP DATABASE IF EXISTS {}", req.prior.name.sql());
        Ok(cluster.connect().await?.batch_execute(&sql).await?)
    }
}
