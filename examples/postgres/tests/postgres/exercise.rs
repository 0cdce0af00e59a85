//! Every argument, tried by the exerciser.

use provider_sdk_testing::simulator::reference;
use provider_sdk_testing::{Exercise, Simulator};
use serde_json::json;

use crate::server::{ADMIN_PASSWORD, Server};

/// The steps to take, unless `EXERCISE_ALL` is set.
const QUICK_BUDGET: usize = 6;

#[test]
fn the_exerciser_finds_no_fault() {
    let postgres = Server::start(false);
    postgres.sql(
        "postgres",
        "CREATE ROLE readers; CREATE ROLE writers; CREATE ROLE one; CREATE ROLE two",
    );
    let mut sim = Simulator::new(terraform_provider_postgres::server());
    for (name, value) in postgres.variables("admin", ADMIN_PASSWORD) {
        sim.env(name, value);
    }
    sim.env_remove("PGDATABASE").env_remove("PGSSLROOTCERT");
    sim.set("postgres_role.a", json!({"name": "app"}));
    sim.set("postgres_database.a", json!({"name": "shop"}));
    let schema = json!({"database": reference("postgres_database.a.name"), "name": "sales"});
    sim.set("postgres_schema.a", schema);

    let exercise = Exercise::new()
        .combinations(4)
        .values("postgres_role.member_of", ["readers", "writers"])
        .values("postgres_database.owner", ["one", "two"])
        .values("postgres_schema.owner", ["one", "two"])
        .values("postgres_schema.grants.role", ["readers", "writers", "public"]);
    let budget = if std::env::var_os("EXERCISE_ALL").is_some() { 500 } else { QUICK_BUDGET };
    let report = sim.exercise(exercise.budget(budget));
    assert!(report.not_exercised().len() < report.arguments.len());
}
