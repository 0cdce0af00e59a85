//! The `postgres_vacuum` action.

use provider_sdk::prelude::*;

use crate::cluster::Cluster;
use crate::name::Name;

/// Vacuums the tables of a database, one by one.
#[derive(Action)]
#[tf(timeouts(invoke = "1h"))]
pub struct Vacuum {
    /// The database to vacuum.
    database: Name,
    /// Whether to update the planner's statistics too.
    #[tf(default = true)]
    analyze: bool,
}

impl Perform for Vacuum {
    type Client = Cluster;

    async fn invoke(cluster: &Cluster, req: Invoke<Self>) -> Result<()> {
        let connection = cluster.connect_to(&req.input.database).await?;
        let sql = "SELECT format('%I.%I', schemaname, relname) FROM pg_stat_user_tables ORDER BY 1";
        let tables = connection.query(sql, &[]).await?;
        for (done, row) in tables.iter().enumerate() {
            let table: &str = row.get(0);
            req.progress
                .send(format_args!("Vacuuming {table} ({} of {})", done + 1, tables.len()))
                .await;
            let sql = format!("VACUUM (ANALYZE {}) {table}", req.input.analyze);
            connection.batch_execute(&sql).await.context(table)?;
        }
        Ok(())
    }
}
