//! The PostgreSQL provider in the middle of its move: `postgresql_role` is in Rust, and the Go
//! binary serves everything else. It connects without TLS.

mod role;

use provider_sdk::Fallback;
use provider_sdk::prelude::*;

/// The part of the Go provider's block that a role needs.
#[derive(Provider)]
struct Postgresql {
    #[tf(env = "PGHOST", default = "localhost")]
    host: String,
    #[tf(env = "PGPORT", default = 5432)]
    port: u16,
    #[tf(env = "PGUSER", default = "postgres")]
    username: String,
    #[tf(env = "PGPASSWORD", sensitive)]
    password: Option<String>,
    #[tf(env = "PGDATABASE", default = "postgres")]
    database: String,
}

pub struct Cluster(tokio_postgres::Config);

impl Cluster {
    async fn connect(&self) -> Result<tokio_postgres::Client> {
        let (client, connection) = self.0.connect(tokio_postgres::NoTls).await?;
        tokio::spawn(connection);
        Ok(client)
    }
}

impl Configure for Postgresql {
    type Client = Cluster;

    async fn configure(req: Setup<Self>) -> Result<Cluster> {
        let Self { host, port, username, password, database } = req.input;
        let mut config = tokio_postgres::Config::new();
        config.host(host).port(port).user(username).password(password.unwrap_or_default());
        config.dbname(database).application_name("rust");
        Ok(Cluster(config))
    }
}

fn main() -> ExitCode {
    Server::new::<Postgresql>()
        .resource::<role::Role>()
        .fallback(Fallback::beside("postgresql-go"))
        .serve()
}
