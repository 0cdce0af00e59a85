//! The `postgres_schema` resource.

use std::collections::BTreeSet;

use deadpool_postgres::{GenericClient, Transaction};
use provider_sdk::prelude::*;

use crate::cluster::Cluster;
use crate::database::Database;
use crate::name::Name;

/// A schema in a database, with who may use it. Only an empty one can be destroyed.
#[derive(Resource)]
#[tf(import_id = "{database}/{name}")]
pub struct Schema {
    /// The database that holds it.
    #[tf(identity)]
    database: Name,
    /// The schema's name.
    #[tf(identity)]
    name: Name,
    /// The role that owns it. If omitted, that is the provider's role.
    #[tf(optional, computed, stable)]
    owner: Name,
    /// What roles other than the owner may do. All other grants are revoked.
    #[tf(optional)]
    grants: Set<Grant>,
}

#[derive(Object)]
struct Grant {
    /// A role, or `public` for all roles.
    #[tf(key)]
    role: Name,
    /// What the role may do.
    #[tf(validate(length(1..)))]
    privileges: BTreeSet<Privilege>,
}

#[derive(Object, PartialEq, Eq, PartialOrd, Ord)]
enum Privilege {
    Usage,
    Create,
}

const SELECT: &str = "
    SELECT pg_get_userbyid(nspowner)::text,
        CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee)::text END,
        bool_or(privilege_type = 'USAGE'), bool_or(privilege_type = 'CREATE')
    FROM pg_namespace LEFT JOIN aclexplode(nspacl) ON grantee <> nspowner
    WHERE nspname = $1 GROUP BY nspowner, grantee";

async fn find(
    connection: &impl GenericClient,
    database: &Name,
    name: &Name,
) -> Result<Option<Schema>> {
    let rows = connection.query(SELECT, &[&name.0]).await?;
    let grants = rows.iter().filter_map(|row| {
        let role = Name(row.get::<_, Option<String>>(1)?);
        let held = [(Privilege::Usage, 2), (Privilege::Create, 3)]
            .into_iter()
            .filter(|(_, at)| row.get(at));
        Some(Grant { role, privileges: held.map(|(privilege, _)| privilege).collect() })
    });
    let (database, name, grants) = (database.clone(), name.clone(), grants.collect());
    Ok(rows.first().map(|row| Schema { database, name, owner: Name(row.get(0)), grants }))
}

/// Gives an existing schema the owner and the grants of `input`.
async fn converge(transaction: &Transaction<'_>, input: SchemaInput) -> Result<Schema> {
    let name = input.name.sql();
    if let Some(owner) = &input.owner {
        transaction.batch_execute(&format!("ALTER SCHEMA {name} OWNER TO {}", owner.sql())).await?;
    }
    let current =
        find(transaction, &input.database, &input.name).await?.ok_or("The schema is gone.")?;
    if input.grants.iter().any(|grant| grant.role == current.owner) {
        let message = "The owner has every privilege already. Remove its grant.";
        return Err(Error::new(message).at(Schema::GRANTS));
    }
    let mut sql = String::new();
    for grant in &current.grants {
        sql += &format!("REVOKE ALL ON SCHEMA {name} FROM {};", grant.role.sql());
    }
    for grant in &input.grants {
        for privilege in &grant.privileges {
            let privilege = if *privilege == Privilege::Usage { "USAGE" } else { "CREATE" };
            sql += &format!("GRANT {privilege} ON SCHEMA {name} TO {};", grant.role.sql());
        }
    }
    transaction.batch_execute(&sql).await?;
    Ok(input.with(SchemaComputed { owner: current.owner }))
}

impl Lifecycle for Schema {
    type Client = Cluster;

    async fn create(cluster: &Cluster, req: Create<Self>) -> Result<Self> {
        let mut connection = cluster.connect_to(&req.input.database).await?;
        let transaction = connection.transaction().await?;
        transaction.batch_execute(&format!("CREATE SCHEMA {}", req.input.name.sql())).await?;
        let schema = converge(&transaction, req.input).await?;
        // A commit may succeed even if its answer is lost.
        req.checkpoint.save(&schema);
        transaction.commit().await?;
        Ok(schema)
    }

    async fn read(cluster: &Cluster, req: Read<Self>) -> Result<Option<Self>> {
        let SchemaIdentity { database, name } = req.identity;
        if Database::find(cluster, database.clone()).await?.is_none() {
            return Ok(None);
        }
        find(&cluster.connect_to(&database).await?, &database, &name).await
    }

    async fn update(cluster: &Cluster, req: Update<Self>) -> Result<Self> {
        let mut connection = cluster.connect_to(&req.input.database).await?;
        let transaction = connection.transaction().await?;
        let schema = converge(&transaction, req.input).await?;
        transaction.commit().await?;
        Ok(schema)
    }

    async fn delete(cluster: &Cluster, req: Delete<Self>) -> Result<()> {
        if Database::find(cluster, req.prior.database.clone()).await?.is_some() {
            let sql = format!("DROP SCHEMA IF EXISTS {}", req.prior.name.sql());
            cluster.connect_to(&req.prior.database).await?.batch_execute(&sql).await?;
        }
        Ok(())
    }
}
