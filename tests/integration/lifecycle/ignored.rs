//! `ignore_changes`, which copies prior values into the configuration after it is validated.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, assert_says, block, error_of, later, stored};
use super::everywhere::{PLACES, all, everywhere, find};

fn ignoring(paths: &str) -> String {
    format!("lifecycle {{; ignore_changes = {paths}; }}")
}

mod computed {
    use super::*;

    #[derive(Object)]
    struct Rule {
        name: String,
        port: u16,
        #[tf(computed)]
        revision: String,
    }

    everywhere!(Rule, |api, rule| rule.with(RuleComputed { revision: api.fresh() }));

    #[test]
    fn values_below_an_ignored_path_are_still_the_servers() {
        let config = |note: &str, port: &str| {
            let [paths, everything] = [format!("[{}]", PLACES.join(", ")), "all".into()]
                .map(|paths| format!("note = {note:?}; {}", ignoring(&paths)));
            all("x", &paths, &[("a", port), ("b", port)]) + &all("y", &everything, &[("a", port)])
        };
        let mut tf = workspace(&Api::default());
        let before = tf.config(config("old", "port = 1")).apply().get("fake_all.x");
        let after = tf.config(config("new", "port = 2")).apply().get("fake_all.x");
        assert_eq!(
            ["fake_all.x", "fake_all.y"].map(|a| tf.action(a)),
            [Action::Update, Action::NoOp]
        );
        for ((place, old), (_, new)) in find(&before, "b").into_iter().zip(find(&after, "b")) {
            assert_eq!(new.get("port"), 1, "{place}");
            assert_ne!(new.get("revision").to_string(), old.get("revision").to_string(), "{place}");
        }
    }

    #[derive(Resource)]
    struct Page {
        #[tf(identity)]
        name: String,
        text: String,
        #[tf(computed)]
        etag: String,
    }

    stored!(Page, |api, req| req.input.with(PageComputed { etag: api.fresh() }));

    #[test]
    fn a_field_that_is_ignored_itself_still_changes() {
        let page = |text| block("page", "a", &format!("text = {text:?}; {}", ignoring("[etag]")));
        let mut tf = Workspace::new(Api::default().server().resource::<Page>());
        tf.config(page("old")).apply();
        assert_eq!(tf.config(page("new")).apply().get("fake_page.a.etag"), "n2");
    }
}

#[derive(Resource)]
struct Site {
    #[tf(identity)]
    name: String,
    note: Option<String>,
    #[tf(optional)]
    origins: Vec<Origin>,
    #[tf(optional)]
    users: Vec<User>,
}

#[derive(Object)]
enum Origin {
    Git(String),
    Url(String),
}

#[derive(Object)]
struct User {
    #[tf(key)]
    login: String,
    password: WriteOnly<Option<String>>,
}

stored!(Site, |api, req| {
    let SiteInput { name, note, origins, users } = req.input;
    let users = users.into_iter().map(|user| {
        api.note(format!("password of {}: {:?}", user.login, user.password));
        User { login: user.login, password: WriteOnly::new() }
    });
    Site { name, note, origins, users: users.collect() }
});

#[test]
fn a_mix_that_update_cannot_take_fails_the_plan() {
    let git = r#"origins = [{ git = "g" }]"#;
    let url = r#"origins = [{ url = "u" }]; note = terraform_data.later.output"#;
    let users =
        |first, second| format!("users = [{{ login = {first:?} }}, {{ login = {second:?} }}]");
    let sites = |origins: &str, users: &str| {
        block("site", "both", &format!("{origins}; {}", ignoring("[origins[0].git]")))
            + &block("site", "neither", &format!("{origins}; {}", ignoring("[origins[0].url]")))
            + &block("site", "twins", &format!("{users}; {}", ignoring("[users[0].login]")))
    };
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Site>());
    tf.config(sites(git, &users("ann", "bob"))).apply();

    tf.config(later("\"x\"") + &sites(url, &users("bob", "ann")));
    let failure = tf.try_plan().unwrap_err();
    for address in ["fake_site.both", "fake_site.neither"] {
        assert_says(error_of(&failure, address), "`ignore_changes`");
        assert_says(error_of(&failure, address), "Set exactly one of `git` and `url`.");
    }
    assert_says(error_of(&failure, "fake_site.twins"), "two elements with the same key");

    // The error's advice works.
    let whole = block("site", "both", &format!("{url}; {}", ignoring("[origins[0]]")));
    let state = tf.config(later("\"x\"") + &whole).apply();
    assert_eq!(state.get("fake_site.both.origins[0].git"), "g");
}

#[test]
fn a_write_only_value_goes_to_the_element_that_it_was_written_for() {
    let site = |note: &str, logins: [&str; 2]| {
        let users =
            logins.map(|login| format!("{{ login = {login:?}, password = \"{login}'s\" }}"));
        let body =
            format!("note = {note:?}; users = [{}]; {}", users.join(","), ignoring("[users]"));
        block("site", "a", &body)
    };
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Site>());
    tf.config(site("old", ["ann", "bob"])).apply();
    api.take_notes();
    tf.config(site("new", ["bob", "cy"])).apply();
    let expected = ["password of ann: None", r#"password of bob: Some("bob's")"#, "update a"];
    assert_eq!(api.take_notes(), expected);
}
