//! The `postgres_role` resource, and its list.

use std::collections::BTreeSet;

use postgres_protocol::escape::escape_literal;
use postgres_protocol::password::scram_sha_256;
use provider_sdk::prelude::*;
use tokio_postgres::Row;

use crate::cluster::Cluster;
use crate::name::Name;

/// A role: a user or a group.
#[derive(Resource)]
pub struct Role {
    /// The role's name.
    #[tf(identity)]
    name: Name,
    /// Whether the role may log in.
    #[tf(default = false)]
    login: bool,
    /// The password. It is set when the role is created, and when `password_wo_version` changes.
    #[tf(requires(password_wo_version))]
    password_wo: WriteOnly<Option<String>>,
    /// Any number. Change it to set the password again, or without `password_wo` to remove it.
    #[tf(unreturned)]
    password_wo_version: Option<u32>,
    /// The roles of which this one is a member. Other memberships are revoked.
    #[tf(optional)]
    member_of: BTreeSet<Name>,
}

const SELECT: &str = "
    SELECT rolname::text, rolcanlogin,
        array(SELECT pg_get_userbyid(roleid)::text FROM pg_auth_members WHERE member = r.oid)
    FROM pg_roles r";

impl Role {
    fn from_row(row: &Row, password_wo_version: Option<u32>) -> Self {
        let member_of = row.get::<_, Vec<String>>(2).into_iter().map(Name).collect();
        let (name, login) = (Name(row.get(0)), row.get(1));
        Self { name, login, password_wo: WriteOnly::new(), password_wo_version, member_of }
    }
}

/// The server gets only a hash, so its log cannot show the password either.
pub fn password_clause(password: Option<&str>) -> String {
    let hash = password.map(|password| escape_literal(&scram_sha_256(password.as_bytes())));
    format!("PASSWORD {}", hash.as_deref().unwrap_or("NULL"))
}

fn login_clause(login: bool) -> &'static str {
    if login { "LOGIN" } else { "NOLOGIN" }
}

/// The statements that move `role` from the groups `old` to the groups `new`.
pub fn memberships(role: &Name, old: &BTreeSet<Name>, new: &BTreeSet<Name>) -> String {
    let role = role.sql();
    let revokes = old.difference(new).map(|group| format!("REVOKE {} FROM {role};", group.sql()));
    let grants = new.difference(old).map(|group| format!("GRANT {} TO {role};", group.sql()));
    revokes.chain(grants).collect()
}

impl Lifecycle for Role {
    type Client = Cluster;

    async fn create(cluster: &Cluster, req: Create<Self>) -> Result<Self> {
        let role = req.input;
        let (name, login) = (role.name.sql(), login_clause(role.login));
        let password = password_clause(role.password_wo.as_deref());
        let grants = memberships(&role.name, &BTreeSet::new(), &role.member_of);
        let mut connection = cluster.connect().await?;
        let transaction = connection.transaction().await?;
        transaction
            .batch_execute(&format!("CREATE ROLE {name} {login} {password}; {grants}"))
            .await?;
        // A commit may succeed even if its answer is lost. If it failed, the next read says so.
        req.checkpoint.save_known();
        transaction.commit().await?;
        Ok(role.into())
    }

    async fn read(cluster: &Cluster, req: Read<Self>) -> Result<Option<Self>> {
        let version = req.stored.get(Self::PASSWORD_WO_VERSION)?.known();
        let sql = format!("{SELECT} WHERE rolname = $1");
        let row = cluster.connect().await?.query_opt(&sql, &[&req.identity.name.0]).await?;
        Ok(row.map(|row| Self::from_row(&row, version)))
    }

    async fn update(cluster: &Cluster, req: Update<Self>) -> Result<Self> {
        let role = req.input;
        let mut sql = memberships(&role.name, &req.prior.member_of, &role.member_of);
        sql += &format!("ALTER ROLE {} {} ", role.name.sql(), login_clause(role.login));
        if req.changes.has(Self::PASSWORD_WO_VERSION) {
            sql += &password_clause(role.password_wo.as_deref());
        }
        // The statements of one batch are one transaction.
        cluster.connect().await?.batch_execute(&sql).await?;
        Ok(role.into())
    }

    async fn delete(cluster: &Cluster, req: Delete<Self>) -> Result<()> {
        let sql = format!("DROP ROLE IF EXISTS {}", req.prior.name.sql());
        Ok(cluster.connect().await?.batch_execute(&sql).await?)
    }
}

/// Finds roles, other than the server's own.
#[derive(Object)]
pub struct RoleFilter {
    /// Only the roles whose name starts with this.
    #[tf(default = "")]
    name_prefix: String,
    /// Only the roles that may log in, or only those that may not.
    login: Option<bool>,
}

impl Search for Role {
    type Filter = RoleFilter;

    async fn list(cluster: &Cluster, req: List<Self>) -> Result<()> {
        let sql = format!(
            "{SELECT} WHERE starts_with(rolname, $1) AND NOT starts_with(rolname, 'pg_')
            AND rolcanlogin = coalesce($2, rolcanlogin) ORDER BY rolname LIMIT $3"
        );
        let limit = i64::try_from(req.limit).ok();
        let RoleFilter { name_prefix, login } = req.filter;
        for row in cluster.connect().await?.query(&sql, &[&name_prefix, &login, &limit]).await? {
            let role = Self::from_row(&row, None);
            req.results.send(&role.name.0, &role).await;
        }
        Ok(())
    }
}
