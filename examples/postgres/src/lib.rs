//! A Terraform provider for the roles, databases and schemas of a PostgreSQL server.

mod cluster;
mod database;
mod login;
mod name;
mod role;
mod schema;
mod server_info;
mod tls;
mod vacuum;

use std::path::PathBuf;
use std::time::Duration;

use provider_sdk::prelude::*;

pub use crate::cluster::Cluster;
use crate::name::Name;

/// Manages a PostgreSQL server. Connections use TLS where the server offers it.
#[derive(Provider)]
struct Postgres {
    /// The server's host name or address, or the directory of its socket.
    #[tf(env = "PGHOST", default = "localhost")]
    host: String,
    /// The server's port.
    #[tf(env = "PGPORT", default = 5432)]
    port: u16,
    /// The role to connect as.
    #[tf(env = "PGUSER")]
    username: String,
    /// That role's password.
    #[tf(env = "PGPASSWORD", sensitive)]
    password: Option<String>,
    /// The database to connect to, for what belongs to the whole server.
    #[tf(env = "PGDATABASE", default = "postgres")]
    database: Name,
    /// A PEM file of trusted certificates. With it, TLS is required and the server's certificate
    /// is verified. Without it, as in `psql`, any certificate is accepted.
    #[tf(env = "PGSSLROOTCERT")]
    root_certificate: Option<PathBuf>,
}

impl Configure for Postgres {
    type Client = Cluster;

    async fn configure(req: Setup<Self>) -> Result<Cluster> {
        let Self { host, port, username, password, database, root_certificate } = req.input;
        let mut config = tokio_postgres::Config::new();
        config.host(&host).port(port).user(username).password(password.unwrap_or_default());
        config.connect_timeout(Duration::from_secs(30));
        if root_certificate.is_some() {
            config.ssl_mode(tokio_postgres::config::SslMode::Require);
        }
        let tls = tls::connector(root_certificate.as_deref())
            .map_err(|error| error.at(Self::ROOT_CERTIFICATE))?;
        Ok(Cluster::new(format!("{host}:{port}"), config, tls, database))
    }
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<Cluster> {
    Server::new::<Postgres>()
        .resource::<role::Role>()
        .list::<role::Role>()
        .resource::<database::Database>()
        .resource::<schema::Schema>()
        .data_source::<server_info::ServerInfo>()
        .ephemeral::<login::Login>()
        .action::<vacuum::Vacuum>()
        .function::<name::quote_identifier>()
}
