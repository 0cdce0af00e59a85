//! The `postgres_server` data source.

use provider_sdk::prelude::*;

use crate::cluster::Cluster;

/// The server, as the provider sees it.
#[derive(DataSource)]
#[tf(name = "server")]
pub struct ServerInfo {
    /// The major version, such as 17.
    #[tf(computed)]
    major_version: i32,
    /// The role that the provider connects as.
    #[tf(computed)]
    current_role: String,
    /// Whether the provider's connections use TLS.
    #[tf(computed)]
    encrypted: bool,
}

impl Lookup for ServerInfo {
    type Client = Cluster;

    async fn read(cluster: &Cluster, _: Fetch<Self>) -> Result<Self> {
        let sql =
            "SELECT current_setting('server_version_num')::int / 10000, current_user::text, ssl
            FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
        let row = cluster.connect().await?.query_one(sql, &[]).await?;
        Ok(Self { major_version: row.get(0), current_role: row.get(1), encrypted: row.get(2) })
    }
}
