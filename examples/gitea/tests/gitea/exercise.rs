//! Every argument, tried by the exerciser.

use provider_sdk_testing::exercise::Report;
use provider_sdk_testing::{Exercise, Simulator};
use serde_json::{Value, json};

use crate::server::Gitea;
use crate::settings::PUBLIC_KEY;

const OTHER_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f";

/// The steps for each resource, unless `EXERCISE_ALL` is set.
const QUICK_BUDGET: usize = 3;

/// One resource at a time, so that each step reads one object and not all of them.
fn exercise(gitea: &Gitea, address: &str, arguments: Value, mut settings: Exercise) -> Report {
    if std::env::var_os("EXERCISE_ALL").is_none() {
        settings = settings.budget(QUICK_BUDGET);
    }
    let mut sim = Simulator::new(terraform_provider_gitea::server());
    sim.env("GITEA_URL", &gitea.url).env("GITEA_TOKEN", &gitea.token);
    sim.set(address, arguments).try_exercise(settings.combinations(4)).unwrap()
}

#[test]
fn the_exerciser_finds_no_fault() {
    let gitea = Gitea::start();
    // Leaving a team takes away all access, so others are collaborators.
    for user in ["ada", "bob", "dee", "eve"] {
        gitea.add_user(user);
    }
    gitea.send("POST", "orgs", json!({"username": "acme"}));
    gitea.send("POST", "orgs/acme/repos", json!({"name": "shop"}));
    let team = json!({"name": "staff", "includes_all_repositories": true, "units_map": {"repo.code": "write"}});
    let team = gitea.send("POST", "orgs/acme/teams", team);
    gitea.send("PUT", "repos/acme/shop/collaborators/dee", json!({"permission": "write"}));
    gitea.send("PUT", "repos/acme/shop/collaborators/eve", json!({"permission": "write"}));
    let in_shop = |kind: &str| {
        Exercise::new()
            .skip(&format!("gitea_{kind}.owner"))
            .skip(&format!("gitea_{kind}.repository"))
    };

    let cases = [
        ("organization", json!({"name": "globex"}), Exercise::new()),
        (
            "user",
            json!({"username": "cy", "email": "cy@example.com", "password": "first-password"}),
            Exercise::new(),
        ),
        (
            "repository",
            json!({"owner": "acme", "name": "site"}),
            // Without pull requests Gitea forgets the settings for merges, so no import has them.
            Exercise::new()
                .values("gitea_repository.owner", ["ada"])
                .skip("gitea_repository.has_pull_requests"),
        ),
        (
            "team",
            json!({"organization": "acme", "name": "developers", "units_map": {"repo.code": "write"}}),
            Exercise::new().skip("gitea_team.organization").values(
                "gitea_team.units_map",
                [
                    json!({"repo.code": "read", "repo.wiki": "write"}),
                    json!({"repo.issues": "read"}),
                ],
            ),
        ),
        (
            "team_membership",
            json!({"team_id": team["id"], "username": "ada"}),
            Exercise::new().values("gitea_team_membership.username", ["bob"]),
        ),
        (
            "branch_protection",
            json!({"owner": "acme", "repository": "shop", "rule_name": "main"}),
            in_shop("branch_protection")
                .values("gitea_branch_protection.push_whitelist_usernames", ["dee", "eve"])
                .values("gitea_branch_protection.push_whitelist_teams", ["staff"]),
        ),
        (
            "webhook",
            json!({"owner": "acme", "repository": "shop", "url": "http://127.0.0.1:9/hook"}),
            in_shop("webhook"),
        ),
        (
            "deploy_key",
            json!({"owner": "acme", "repository": "shop", "title": "CI", "key": PUBLIC_KEY}),
            in_shop("deploy_key").values("gitea_deploy_key.key", [OTHER_KEY]),
        ),
    ];
    let mut failed = Vec::new();
    for (kind, arguments, settings) in cases {
        let report = exercise(&gitea, &format!("gitea_{kind}.a"), arguments, settings);
        println!("{report}\n");
        failed.extend((!report.passed()).then_some(kind));
    }
    assert!(failed.is_empty(), "{failed:?}");
}
