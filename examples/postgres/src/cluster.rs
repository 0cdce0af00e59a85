//! Connections to the server's databases.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use deadpool_postgres::{Client, Manager, ManagerConfig, Pool, RecyclingMethod};
use provider_sdk::prelude::*;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::name::Name;

const APPLICATION: &str = "terraform";
const CONNECTIONS_PER_DATABASE: usize = 4;

/// One server, with a pool for each database in use.
pub struct Cluster {
    address: String,
    config: tokio_postgres::Config,
    tls: MakeRustlsConnect,
    main_database: Name,
    pools: Mutex<BTreeMap<Name, Pool>>,
}

impl Cluster {
    pub(crate) fn new(
        address: String,
        config: tokio_postgres::Config,
        tls: MakeRustlsConnect,
        main_database: Name,
    ) -> Self {
        Self { address, config, tls, main_database, pools: Mutex::default() }
    }

    /// A connection for what belongs to the whole server.
    pub(crate) async fn connect(&self) -> Result<Client> {
        self.connect_to(&self.main_database).await
    }

    pub(crate) async fn connect_to(&self, database: &Name) -> Result<Client> {
        let pool = self.pool(database)?;
        pool.get().await.context(format_args!("connecting to PostgreSQL at {}", self.address))
    }

    /// Ends this provider's idle connections to `database`, those of its aliases too. The server
    /// does not drop a database that has any.
    pub(crate) async fn disconnect_from(&self, database: &Name) -> Result<()> {
        let sql = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = $1 AND application_name = $2 AND usename = current_user AND state = 'idle'";
        self.connect().await?.execute(sql, &[&database.0, &APPLICATION]).await?;
        Ok(())
    }

    fn pool(&self, database: &Name) -> Result<Pool> {
        let mut pools = self.pools.lock().unwrap_or_else(PoisonError::into_inner);
        if !pools.contains_key(database) {
            let mut config = self.config.clone();
            config.dbname(&database.0).application_name(APPLICATION);
            let checks = ManagerConfig { recycling_method: RecyclingMethod::Verified };
            let manager = Manager::from_config(config, self.tls.clone(), checks);
            let pool = Pool::builder(manager).max_size(CONNECTIONS_PER_DATABASE).build()?;
            pools.insert(database.clone(), pool);
        }
        Ok(pools[database].clone())
    }
}
