//! From a Go provider to a release with one resource in Rust, and back, on the same state.

#[allow(dead_code, reason = "the example's own tests use the rest")]
#[path = "../../examples/postgres/tests/postgres/server.rs"]
mod server;

use std::fs;
use std::os::unix::fs::symlink;

use provider_sdk_testing::{Action, Cli, Plugin, Workspace};
use tempfile::TempDir;

use super::{go_binary, use_pair};

/// A directory as a release's zip unpacks: the Rust binary, and the Go one beside it.
fn postgresql_release() -> (TempDir, Plugin) {
    let dir = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let rust = dir.path().join("terraform-provider-postgresql_v2.0.0");
    fs::hard_link(env!("CARGO_BIN_EXE_terraform-provider-postgresql"), &rust).unwrap();
    symlink(go_binary("postgresql", "1.26.0"), dir.path().join("postgresql-go")).unwrap();
    (dir, Plugin::binary(rust))
}

const BEFORE: &str = r#"
    provider postgresql { sslmode = "disable" }
    resource postgresql_role readers { name = "readers" }
    resource postgresql_role app {
      name             = "app"
      login            = true
      password         = "first secret"
      connection_limit = 5
      roles            = [postgresql_role.readers.name]
    }
    resource postgresql_database shop {
      name             = "shop"
      owner            = postgresql_role.app.name
      connection_limit = 10
    }
    resource postgresql_schema sales {
      name  = "sales"
      owner = postgresql_role.app.id
    }"#;

/// A role that refers to the Go side, and a grant that refers to that role.
const ADDED: &str = r#"
    resource postgresql_role report {
      name              = "${postgresql_database.shop.id}_report"
      search_path       = [postgresql_schema.sales.name]
      statement_timeout = 5000
    }
    resource postgresql_grant report {
      role        = postgresql_role.report.id
      database    = "postgres"
      schema      = postgresql_schema.sales.name
      object_type = "schema"
      privileges  = ["USAGE"]
    }"#;

#[test]
fn postgresql_moves_its_role_to_rust_and_back() {
    let go = || Plugin::conda("postgresql", "1.26.0");
    let database = server::Server::start(false);
    let ask = |sql| database.sql("postgres", sql);
    for (cli, is_refreshed) in [(Cli::terraform(), true), (Cli::opentofu(), false)] {
        let (_release, pair) = postgresql_release();
        let mut tf = database.workspace(go());
        tf.cli(cli).config(BEFORE).apply();
        // Go stores an omitted collection as null at first, and as empty from its next refresh on.
        if is_refreshed {
            tf.refresh();
        }
        assert!(tf.provider(pair).plan().is_empty());

        let edited = BEFORE
            .replace("first secret", "second secret")
            .replace("connection_limit = 5", "connection_limit = 6")
            .replace("connection_limit = 10", "connection_limit = 20");
        let state = tf.config(edited + ADDED).apply();
        assert_eq!(tf.action("postgresql_role.app"), Action::Update);
        assert_eq!(tf.action("postgresql_database.shop"), Action::Update);
        assert_eq!(state.get("postgresql_grant.report.role"), "shop_report");
        assert!(database.can_log_in("app", "second secret"));
        assert_eq!(ask("SELECT rolconnlimit FROM pg_roles WHERE rolname = 'app'"), "6");
        assert_eq!(ask("SELECT datconnlimit FROM pg_database WHERE datname = 'shop'"), "20");
        assert_eq!(ask("SELECT has_schema_privilege('shop_report', 'sales', 'USAGE')"), "t");
        // Only Rust creates a role with a statement that has no options.
        assert!(database.log().contains(r#"CREATE ROLE "shop_report"; "#));

        tf.provider(go()).check_no_changes();
        let (_release, pair) = postgresql_release();
        tf.provider(pair).destroy();
        assert_eq!(ask("SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_'"), "admin");
    }
}

#[test]
fn random_moves_its_uuid_to_rust_and_back() {
    let config = |generation| {
        format!(
            r#"resource random_pet name {{ length = {generation} }}
            resource random_uuid kept {{}}
            resource random_uuid middle {{ keepers = {{ pet = random_pet.name.id }} }}
            resource random_id last {{
              byte_length = 4
              keepers     = {{ uuid = random_uuid.middle.result }}
            }}
            ephemeral random_password a {{ length = 17 }}
            ephemeral random_bytes a {{ length = 3 }}"#
        )
    };
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, Plugin::conda("random", "3.9.0"));
        let before = tf.config(config(1)).apply();

        use_pair(&mut tf, "random", go_binary("random", "3.9.0"), "uuid");
        tf.check_no_changes();
        let after = tf.config(config(2)).apply();
        for address in ["random_pet.name", "random_uuid.middle", "random_id.last"] {
            assert_eq!(tf.action(address), Action::Replace);
        }
        assert_eq!(after.get("random_uuid.kept.id"), before.get("random_uuid.kept.id"));
        assert_eq!(after.get("random_id.last.keepers.uuid"), after.get("random_uuid.middle.id"));
        let lengths =
            "[length(ephemeral.random_password.a.result), length(ephemeral.random_bytes.a.hex)]";
        assert_eq!(tf.ephemeral(lengths), serde_json::json!([17, 6]));
        let schemas = tf.schemas();
        assert_eq!(
            schemas.provider("random").resource_schemas["random_uuid"].block.description,
            "A random UUID."
        );

        tf.provider(Plugin::conda("random", "3.9.0")).check_no_changes();
    }
}
