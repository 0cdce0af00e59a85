//! Roles, databases and schemas.

use std::io::Write;
use std::process::Stdio;

use provider_sdk_testing::{Action, Cli, Plugin, quote};
use serde_json::json;
use terraform_provider_postgres::server;

use crate::server::{ADMIN_PASSWORD, Server};

const ODD_NAME: &str = r#"Team "A"; drop role x --"#;

#[test]
fn a_role_keeps_odd_text_as_text_and_its_password_out_of_sight() {
    let postgres = Server::start(false);
    postgres.sql("postgres", "CREATE ROLE x");
    let mut tf =
        postgres.workspace(Plugin::binary(env!("CARGO_BIN_EXE_terraform-provider-postgres")));
    tf.env("TF_LOG", "trace").config(format!(
        r#"variable "password" {{ ephemeral = true }}
        variable "revision" {{}}
        resource "postgres_role" "odd" {{
          name                = {}
          login               = true
          member_of           = ["x"]
          password_wo         = var.password
          password_wo_version = var.revision
        }}"#,
        quote(ODD_NAME)
    ));
    let (first, second) = (r#"it's "first-pw" \"#, "'; second-pw --");

    tf.var("password", first).var("revision", 1).apply();
    assert!(postgres.can_log_in(ODD_NAME, first));
    let mut seen = tf.log().to_owned();
    assert!(seen.contains("tf_resource_type"));

    tf.var("password", second).check_no_changes();
    seen += &format!("{:?}", tf.var("revision", 2).plan());
    tf.apply();
    assert!(postgres.can_log_in(ODD_NAME, second) && !postgres.can_log_in(ODD_NAME, first));
    seen.extend([tf.log(), &tf.raw_state(), &postgres.log()]);
    for secret in ["first-pw", "second-pw", ADMIN_PASSWORD] {
        assert!(!seen.contains(secret), "{secret}");
    }

    let import = provider_sdk_testing::Import::id(ODD_NAME).ignore("password_wo_version");
    tf.check_contract("postgres_role.odd", import);
    tf.check_destroy();
    assert_eq!(postgres.sql("postgres", "SELECT count(*) FROM pg_roles WHERE rolname = 'x'"), "1");
}

const SHOP: &str = r#"
    resource "postgres_role" "owner" { name = "owner" }
    resource "postgres_role" "reader" { name = "reader" }
    resource "postgres_role" "ada" {
      name      = "ada"
      member_of = [postgres_role.reader.name]
    }
    resource "postgres_database" "shop" {
      name  = "shop"
      owner = postgres_role.owner.name
    }
    resource "postgres_schema" "sales" {
      database = postgres_database.shop.name
      name     = "sales/\"eu\""
      grants = [
        { role = postgres_role.reader.name, privileges = ["usage", "create"] },
        { role = "public", privileges = ["usage"] },
      ]
    }"#;

#[test]
fn drift_is_found_and_repaired() {
    let postgres = Server::start(false);
    for cli in Cli::both() {
        let mut tf = postgres.workspace(server());
        let state = tf.cli(cli).config(SHOP).apply();
        assert_eq!(state.get("postgres_schema.sales.owner"), "admin");

        postgres
            .sql("postgres", "ALTER ROLE ada LOGIN; REVOKE reader FROM ada; GRANT owner TO ada");
        postgres.sql("postgres", "ALTER DATABASE shop OWNER TO admin");
        let schema = r#"ON SCHEMA "sales/""eu""""#;
        postgres.sql(
            "shop",
            &format!("REVOKE CREATE {schema} FROM reader; GRANT USAGE {schema} TO ada"),
        );
        tf.apply();
        for address in ["postgres_role.ada", "postgres_database.shop", "postgres_schema.sales"] {
            assert_eq!(tf.action(address), Action::Update, "{address}");
        }
        let facts = r#"SELECT rolcanlogin, pg_has_role('ada', 'reader', 'member'),
            pg_has_role('ada', 'owner', 'member'), has_schema_privilege('reader', 'sales/"eu"', 'create')
            FROM pg_roles WHERE rolname = 'ada'"#;
        assert_eq!(postgres.sql("shop", facts), "f|t|f|t");

        postgres.sql("postgres", "DROP DATABASE shop WITH (FORCE)");
        tf.apply();
        assert_eq!(tf.action("postgres_schema.sales"), Action::Create);
        tf.check_destroy();
    }
}

#[test]
fn a_schema_is_imported_by_both_parts() {
    let postgres = Server::start(false);
    let mut tf = postgres.workspace(server());
    let state = tf.config(SHOP).apply();
    assert_eq!(
        state.identity("postgres_schema.sales"),
        json!({"database": "shop", "name": "sales/\"eu\""})
    );
    tf.check_import("postgres_database.shop", "shop");
    tf.check_contract("postgres_schema.sales", "shop/sales/\"eu\"");
}

#[test]
fn an_apply_converges_after_the_server_went_away() {
    let postgres = Server::start(false);
    let mut tf = postgres.workspace(server());
    // An open transaction on the name holds the apply up at its last role.
    let mut psql = postgres.psql("admin", ADMIN_PASSWORD);
    let mut rival =
        psql.args(["-d", "postgres"]).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    writeln!(rival.stdin.as_ref().unwrap(), "BEGIN; CREATE ROLE ada;").unwrap();
    let has = |condition: &str| {
        postgres
            .sql("postgres", &format!("SELECT count(*) FROM pg_stat_activity WHERE {condition}"))
            != "0"
    };
    while !has("state = 'idle in transaction' AND query LIKE 'CREATE ROLE%'") {
        assert!(rival.try_wait().unwrap().is_none());
    }

    let outcome = tf.config(SHOP).apply_while(|apply| {
        apply.wait_until(|| has("wait_event = 'transactionid'"));
        postgres.kill();
    });
    rival.wait().unwrap();
    let failure = outcome.unwrap_err();
    assert!(failure.error("Cannot create postgres_role").contains("connection"), "{failure}");
    tf.plan_error("connecting to PostgreSQL at 127.0.0.1:");

    postgres.resume();
    tf.apply();
    assert_eq!(tf.action("postgres_role.reader"), Action::NoOp);
    assert_eq!(tf.action("postgres_role.ada"), Action::Create);
    tf.check_destroy();
}
