//! Repositories, their data sources and their query.

use provider_sdk_testing::{Action, Cli};
use serde_json::json;

use crate::server::Gitea;

const SHOP: &str = "gitea_repository.shop";

fn with_acme() -> Gitea {
    let gitea = Gitea::start();
    gitea.send("POST", "orgs", json!({"username": "Acme"}));
    gitea
}

fn repository(name: &str, arguments: &str) -> String {
    format!(
        "resource gitea_repository shop {{\n owner = \"acme\"\n name = {name:?}\n {arguments}\n}}"
    )
}

const SETTINGS: &str = r#"
    description         = "Sells things"
    website             = "https://example.com"
    private             = true
    auto_init           = true
    default_branch      = "trunk"
    has_wiki            = false
    allow_rebase        = false
    default_merge_style = "squash""#;

#[test]
fn a_repository_is_set_up_repaired_renamed_and_cleared() {
    let gitea = with_acme();
    let mut tf = gitea.workspace();
    tf.config(repository("shop", SETTINGS)).apply();
    let wanted = json!({
        "id": 1, "description": "Sells things", "private": true, "empty": false, "has_wiki": false,
        "default_branch": "trunk", "allow_rebase": false, "default_merge_style": "squash",
    });
    gitea.check("repos/acme/shop", wanted.clone());

    let drift =
        json!({"name": "moved", "description": "", "has_wiki": true, "has_pull_requests": false});
    gitea.send("PATCH", "repos/acme/shop", drift);
    tf.apply();
    assert_eq!(tf.action(SHOP), Action::Update);
    gitea.check("repos/acme/shop", wanted);
    gitea.check("repos/acme/shop", json!({"name": "shop"}));

    let state = tf.config(repository("Store", "")).apply();
    assert_eq!(tf.action(SHOP), Action::Update);
    assert_eq!(state.identity(SHOP), json!({"owner": "acme", "name": "Store"}));
    assert!(state.get("gitea_repository.shop.clone_url").as_str().ends_with("/Store.git"));
    let cleared = json!({
        "id": 1, "name": "Store", "description": "", "website": "", "private": false,
        "has_wiki": true, "allow_rebase": true, "default_merge_style": "merge",
    });
    gitea.check("repos/acme/store", cleared);

    tf.check_contract(SHOP, "acme/Store");
    tf.check_destroy();
}

#[test]
fn the_settings_for_merges_outlast_pull_requests() {
    let gitea = with_acme();
    let mut tf = gitea.workspace();
    tf.cli(Cli::opentofu());
    tf.config(repository("shop", "has_pull_requests = false\n allow_rebase = false")).apply();
    gitea.check("repos/acme/shop", json!({"has_pull_requests": false}));
    tf.config(repository("shop", "allow_rebase = false")).apply();
    gitea.check("repos/acme/shop", json!({"allow_rebase": false, "allow_squash_merge": true}));
    tf.config(repository("shop", "allow_squash_merge = false")).apply();
    gitea.check("repos/acme/shop", json!({"allow_rebase": true, "allow_squash_merge": false}));
}

#[test]
fn an_update_leaves_alone_what_the_provider_does_not_manage() {
    let gitea = with_acme();
    let mut tf = gitea.workspace();
    tf.config(repository("shop", "")).apply();
    let wiki = json!({"external_wiki_url": "https://example.com/wiki"});
    gitea.send("PATCH", "repos/acme/shop", json!({"has_wiki": true, "external_wiki": wiki}));
    tf.config(repository("shop", "description = \"new\"")).apply();
    gitea.check("repos/acme/shop", json!({"description": "new", "external_wiki": wiki}));
}

#[test]
fn a_user_owns_repositories_too() {
    let gitea = Gitea::start();
    let token = gitea.add_user("ada");
    for (name, token) in [("by-root", &gitea.token), ("by-ada", &token)] {
        let mut tf = gitea.workspace();
        tf.env("GITEA_TOKEN", token).config(repository(name, "").replace("acme", "Ada")).apply();
        gitea.check(&format!("repos/ada/{name}"), json!({"full_name": format!("ada/{name}")}));
    }
}

#[test]
fn a_refusal_points_at_its_argument_and_never_empties_state() {
    let gitea = with_acme();
    let mut tf = gitea.workspace();
    let error = tf.config(repository("a b", "")).apply_error("AlphaDashDot");
    assert_eq!(error.source_line(), "name = \"a b\"");

    tf.config(repository("shop", "")).apply();
    tf.env("GITEA_TOKEN", "wrong").plan_error("401");
    tf.env("GITEA_TOKEN", &gitea.token).check_no_changes();
}

#[test]
fn many_repositories_are_listed_queried_and_refreshed_by_pages() {
    let gitea = with_acme();
    let mut tf = gitea.workspace();
    let many = r#"resource gitea_repository many {
        count   = 20
        owner   = "acme"
        name    = "r${count.index}"
        private = count.index == 7
    }
    "#;
    tf.config(many).apply();
    let requests = gitea.requests_during(|| assert!(tf.plan().is_empty()));
    let pages = requests.iter().filter(|request| request.contains("/users/acme/repos")).count();
    assert!(pages > 0 && requests.len() < 20, "{requests:#?}");

    let data = r#"
    data gitea_repositories all { owner = "acme" }
    data gitea_repository one {
        owner = "acme"
        name  = "r7"
    }"#;
    let state = tf.config(format!("{many}{data}")).apply();
    let all = state.get("data.gitea_repositories.all.repositories").elements();
    let private: Vec<_> = all.iter().filter(|it| it.get("private") == true).collect();
    assert_eq!((all.len(), private.len()), (20, 1));
    assert_eq!(private[0].value(), state.get("data.gitea_repository.one").value());

    let found = tf.query(
        "list gitea_repository all {\n provider = gitea\n config {\n owner = \"acme\"\n }\n}",
    );
    assert_eq!(found.len(), 20);
    let seventh = found.iter().find(|found| found.display_name == "r7").unwrap();
    assert_eq!(seventh.identity, json!({"owner": "acme", "name": "r7"}));
}

#[test]
fn the_example_applies() {
    let gitea = Gitea::start();
    let mut tf = gitea.workspace();
    tf.config(include_str!("../../examples/main.tf")).apply();
    gitea.check("repos/acme/shop/branch_protections/main", json!({"required_approvals": 1}));
    tf.check_destroy();
}
