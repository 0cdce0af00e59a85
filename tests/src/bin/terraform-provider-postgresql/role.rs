//! `postgresql_role`, with every attribute that release 1.26.0 of the Go provider stores.

use std::collections::BTreeSet;

use postgres_protocol::escape::{escape_identifier, escape_literal};
use provider_sdk::prelude::*;

use crate::Cluster;

/// A role: a user or a group.
#[derive(Resource)]
pub struct Role {
    #[tf(computed, depends_on(name))]
    id: String,
    name: String,
    #[tf(sensitive, unreturned, optional)]
    password: String,
    #[tf(sensitive, requires(password_wo_version))]
    password_wo: WriteOnly<Option<String>>,
    #[tf(unreturned, optional)]
    password_wo_version: String,
    #[tf(unreturned, deprecated = "PostgreSQL encrypts every password.")]
    encrypted: Option<String>,
    #[tf(unreturned, default = true)]
    encrypted_password: bool,
    #[tf(default = false)]
    superuser: bool,
    #[tf(default = false)]
    create_database: bool,
    #[tf(default = false)]
    create_role: bool,
    #[tf(default = true)]
    inherit: bool,
    #[tf(default = false)]
    login: bool,
    #[tf(default = false)]
    replication: bool,
    #[tf(default = false)]
    bypass_row_level_security: bool,
    #[tf(default = -1)]
    connection_limit: i32,
    #[tf(default = "infinity")]
    valid_until: String,
    // SDKv2 has stored `[]`, `""` and `0` for these, where the user wrote nothing.
    #[tf(default = BTreeSet::new())]
    roles: BTreeSet<String>,
    #[tf(default = Vec::new())]
    search_path: Vec<String>,
    #[tf(default = "")]
    assume_role: String,
    #[tf(default = 0)]
    statement_timeout: u32,
    #[tf(default = 0)]
    idle_in_transaction_session_timeout: u32,
    #[tf(unreturned, default = false)]
    skip_drop_role: bool,
    #[tf(unreturned, default = false)]
    skip_reassign_owned: bool,
}

const SELECT: &str = "
    SELECT rolsuper, rolcreatedb, rolcreaterole, rolinherit, rolcanlogin, rolreplication,
        rolbypassrls, rolconnlimit, coalesce(rolvaliduntil::text, 'infinity') AS valid_until,
        coalesce(rolconfig, '{}') AS settings,
        array(SELECT pg_get_userbyid(roleid)::text FROM pg_auth_members WHERE member = r.oid) AS roles
    FROM pg_roles r WHERE rolname = $1";

async fn fetch(cluster: &Cluster, name: &str) -> Result<Option<Role>> {
    let Some(row) = cluster.connect().await?.query_opt(SELECT, &[&name]).await? else {
        return Ok(None);
    };
    let settings: Vec<&str> = row.get("settings");
    let setting = |key| settings.iter().find_map(|each| each.strip_prefix(key)?.strip_prefix('='));
    let milliseconds = |key| setting(key).map_or(Ok(0), str::parse);
    let schemas = setting("search_path").into_iter().flat_map(|path| path.split(", "));
    Ok(Some(Role {
        id: name.into(),
        name: name.into(),
        superuser: row.get("rolsuper"),
        create_database: row.get("rolcreatedb"),
        create_role: row.get("rolcreaterole"),
        inherit: row.get("rolinherit"),
        login: row.get("rolcanlogin"),
        replication: row.get("rolreplication"),
        bypass_row_level_security: row.get("rolbypassrls"),
        connection_limit: row.get("rolconnlimit"),
        valid_until: row.get("valid_until"),
        roles: row.get::<_, Vec<String>>("roles").into_iter().collect(),
        search_path: schemas.map(|schema| schema.trim_matches('"').to_owned()).collect(),
        assume_role: setting("role").unwrap_or_default().into(),
        statement_timeout: milliseconds("statement_timeout")?,
        idle_in_transaction_session_timeout: milliseconds("idle_in_transaction_session_timeout")?,
        // The SDK keeps what state has for these.
        password: String::new(),
        password_wo: WriteOnly::new(),
        password_wo_version: String::new(),
        encrypted: None,
        encrypted_password: true,
        skip_drop_role: false,
        skip_reassign_owned: false,
    }))
}

/// The statements that give an existing role, a member of `old_roles`, all that `role` asks for.
fn alter(role: &RoleInput, old_roles: &BTreeSet<String>) -> String {
    let name = escape_identifier(&role.name);
    let switches = [
        ("SUPERUSER", role.superuser),
        ("CREATEDB", role.create_database),
        ("CREATEROLE", role.create_role),
        ("INHERIT", role.inherit),
        ("LOGIN", role.login),
        ("REPLICATION", role.replication),
        ("BYPASSRLS", role.bypass_row_level_security),
    ];
    let switches =
        switches.map(|(word, is_on)| if is_on { word.into() } else { format!("NO{word}") });
    // An empty password removes it.
    let password = role.password_wo.as_deref().unwrap_or(&role.password);
    let mut sql = format!(
        "ALTER ROLE {name} {} CONNECTION LIMIT {} VALID UNTIL {} PASSWORD {};",
        switches.join(" "),
        role.connection_limit,
        escape_literal(&role.valid_until),
        escape_literal(password),
    );

    let schemas: Vec<_> = role.search_path.iter().map(|schema| escape_identifier(schema)).collect();
    let settings = [
        ("search_path", schemas.join(", ")),
        ("role", escape_literal(&role.assume_role)),
        ("statement_timeout", role.statement_timeout.to_string()),
        (
            "idle_in_transaction_session_timeout",
            role.idle_in_transaction_session_timeout.to_string(),
        ),
    ];
    for (key, value) in &settings {
        let value = if matches!(&**value, "" | "''" | "0") { "DEFAULT" } else { value };
        sql += &format!("ALTER ROLE {name} SET {key} TO {value};");
    }
    for group in old_roles.difference(&role.roles) {
        sql += &format!("REVOKE {} FROM {name};", escape_identifier(group));
    }
    for group in role.roles.difference(old_roles) {
        sql += &format!("GRANT {} TO {name};", escape_identifier(group));
    }
    sql
}

/// The statements of one batch are one transaction.
async fn save(cluster: &Cluster, sql: &str, role: RoleInput) -> Result<Role> {
    cluster.connect().await?.batch_execute(sql).await?;
    let id = role.name.clone();
    Ok(role.with(RoleComputed { id }))
}

impl Lifecycle for Role {
    type Client = Cluster;

    async fn create(cluster: &Cluster, req: Create<Self>) -> Result<Self> {
        let name = escape_identifier(&req.input.name);
        let sql = format!("CREATE ROLE {name}; {}", alter(&req.input, &BTreeSet::new()));
        save(cluster, &sql, req.input).await
    }

    async fn read(cluster: &Cluster, req: Read<Self>) -> Result<Option<Self>> {
        fetch(cluster, &req.prior()?.id).await
    }

    async fn update(cluster: &Cluster, req: Update<Self>) -> Result<Self> {
        let mut sql = alter(&req.input, &req.prior.roles);
        if req.changes.has(Self::NAME) {
            let old = escape_identifier(&req.prior.name);
            sql =
                format!("ALTER ROLE {old} RENAME TO {}; {sql}", escape_identifier(&req.input.name));
        }
        save(cluster, &sql, req.input).await
    }

    async fn delete(cluster: &Cluster, req: Delete<Self>) -> Result<()> {
        let name = escape_identifier(&req.prior.name);
        let mut sql = String::new();
        if !req.prior.skip_reassign_owned {
            sql += &format!("REASSIGN OWNED BY {name} TO CURRENT_USER; DROP OWNED BY {name};");
        }
        if !req.prior.skip_drop_role {
            sql += &format!("DROP ROLE {name};");
        }
        Ok(cluster.connect().await?.batch_execute(&sql).await?)
    }
}
