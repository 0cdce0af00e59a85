//! Everything but the resources' own lives.

use provider_sdk_testing::Import;
use serde_json::json;
use terraform_provider_postgres::server;

use crate::server::Server;

#[test]
fn tls_is_used_where_offered_and_verified_on_request() {
    let (secure, plain) = (Server::start(true), Server::start(false));
    let config = r#"data "postgres_server" "this" {}"#;
    let mut tf = secure.workspace(server());
    let state = tf.config(config).apply();
    assert_eq!(state.get("data.postgres_server.this.encrypted"), true);
    assert_eq!(state.get("data.postgres_server.this.current_role"), "admin");
    tf.env("PGSSLROOTCERT", plain.certificate()).plan_error("invalid peer certificate");
    tf.env("PGSSLROOTCERT", secure.certificate()).plan();

    let mut tf = plain.workspace(server());
    assert_eq!(tf.config(config).apply().get("data.postgres_server.this.encrypted"), false);
    tf.env("PGSSLROOTCERT", plain.certificate()).plan_error("server does not support TLS");
    tf.env_remove("PGSSLROOTCERT");
}

#[test]
fn existing_roles_are_found_and_imported_without_a_change() {
    let postgres = Server::start(false);
    postgres.sql("postgres", "CREATE ROLE app_group; CREATE ROLE app_user LOGIN IN ROLE app_group");
    let mut tf = postgres.workspace(server());
    let mut names = |filter: &str| -> Vec<String> {
        let found = tf.query(&format!(
            "list \"postgres_role\" \"all\" {{\n provider = postgres\n {filter}\n}}"
        ));
        found.into_iter().map(|role| role.display_name).collect()
    };
    assert_eq!(names(""), ["admin", "app_group", "app_user"]);
    assert_eq!(names("config {\n name_prefix = \"app_\"\n login = true\n}"), ["app_user"]);

    let config =
        tf.generate_config("postgres_role.user", Import::identity(json!({"name": "app_user"})));
    assert!(config.contains(r#"["app_group"]"#), "{config}");
}

#[test]
fn a_login_works_is_renewed_and_is_gone_afterwards() {
    let postgres = Server::start(false);
    let mut tf = postgres.workspace(server());
    tf.config(
        r#"ephemeral "postgres_login" "temporary" {
          member_of = ["pg_monitor"]
          ttl       = "8s"
        }
        provider "postgres" {
          alias    = "temporary"
          username = ephemeral.postgres_login.temporary.username
          password = ephemeral.postgres_login.temporary.password
        }
        resource "terraform_data" "wait" {
          provisioner "local-exec" { command = "until [ -e renewed ]; do sleep 0.1; done" }
        }
        data "postgres_server" "as_temporary" {
          provider   = postgres.temporary
          depends_on = [terraform_data.wait]
        }"#,
    );
    let renewed = tf.dir().join("renewed");
    let state = tf.unchecked().apply_while(|apply| {
        apply.wait_for("terraform_data.wait: Creating");
        let before = postgres.log().len();
        apply.wait_until(|| postgres.log()[before..].contains("ALTER ROLE \"terraform_"));
        std::fs::write(&renewed, "").unwrap();
    });
    let role = state.unwrap().get("data.postgres_server.as_temporary.current_role");
    assert!(role.as_str().starts_with("terraform_"));
    assert_eq!(
        postgres.sql("postgres", "SELECT count(*) FROM pg_roles WHERE rolname ~ '^terraform_'"),
        "0"
    );
}

#[test]
fn the_action_reports_each_table_and_the_function_quotes() {
    let postgres = Server::start(false);
    postgres.sql("postgres", r#"CREATE TABLE "A b" (n int); CREATE TABLE c (n int)"#);
    let mut tf = postgres.workspace(server());
    tf.config("action \"postgres_vacuum\" \"all\" {\n config { database = \"postgres\" }\n}");
    let progress = tf.invoke("action.postgres_vacuum.all");
    assert_eq!(progress, [r#"Vacuuming public."A b" (1 of 2)"#, "Vacuuming public.c (2 of 2)"]);
    assert!(postgres.log().contains(r#"VACUUM (ANALYZE true) public."A b""#));

    assert_eq!(tf.eval(r#"provider::postgres::quote_identifier("a\"b")"#), r#""a""b""#);
    tf.eval_error(r#"provider::postgres::quote_identifier("")"#, "must have 1 to 63 bytes");
}
