//! Each planning word, in every nesting mode.

use provider_sdk::prelude::*;
use provider_sdk_testing::{Action, Workspace};

use super::api::{Api, later, stored};
use super::everywhere::{Element, PLACES, all, all_with, everywhere, find};

mod defaults {
    use super::*;

    #[derive(Object)]
    struct Grant {
        name: String,
        #[tf(default = true)]
        read: bool,
        #[tf(default = false)]
        write: bool,
        #[tf(default_with = title)]
        title: String,
    }

    fn title(config: &Config<Grant>) -> Result<Maybe<String>> {
        Ok(config.get(Grant::NAME)?.map(|name| name.to_uppercase()))
    }

    everywhere!(Grant, |_, grant| grant);

    #[test]
    fn show_in_the_plan_and_return_when_a_value_is_dropped_or_drifts() {
        let api = Api::default();
        let mut tf = workspace(&api);
        let plan = tf.config(all("x", "", &[("a", "read = false"), ("b", "write = true")])).plan();
        for (name, both, title) in [("a", false, "A"), ("b", true, "B")] {
            for (place, grant) in find(&plan.after("fake_all.x"), name) {
                assert_eq!(grant.get("read"), both, "{place}");
                assert_eq!(grant.get("write"), both, "{place}");
                assert_eq!(grant.get("title"), title, "{place}");
            }
        }
        tf.saved_plan().apply();

        api.edit("x", |x: &mut All| x.set.iter_mut().for_each(|grant| grant.title.clear()));
        let state = tf.config(all("x", "", &[("a", "read = false"), ("b", "")])).apply();
        for (place, grant) in find(&state.get("fake_all.x"), "b") {
            assert_eq!(grant.get("write"), false, "{place}");
            assert_eq!(grant.get("title"), "B", "{place}");
        }

        // An unknown value that turns out null takes the default at apply.
        let unknown = "read = terraform_data.later.output == 1 ? null : false";
        let state = tf.config(later("1") + &all("x", "", &[("a", ""), ("b", unknown)])).apply();
        for (place, grant) in find(&state.get("fake_all.x"), "b") {
            assert_eq!(grant.get("read"), true, "{place}");
        }
    }
}

mod keyed {
    use super::*;

    #[derive(Object)]
    struct Rule {
        #[tf(key)]
        name: String,
        port: u16,
        #[tf(computed, stable)]
        id: String,
        #[tf(computed, depends_on(port))]
        service: String,
        #[tf(computed)]
        revision: String,
    }

    everywhere!(Rule, |api, rule| {
        let (id, service) = (format!("id-{}", rule.name), format!("tcp/{}", rule.port));
        rule.with(RuleComputed { id, service, revision: api.fresh() })
    });

    #[test]
    fn elements_keep_their_computed_values_wherever_they_move() {
        let mut tf = workspace(&Api::default());
        tf.config(all("x", "", &[("a", "port = 1"), ("b", "port = 2")])).apply();

        let elements = [("c", "port = 3"), ("a", "port = 1"), ("b", "port = 22")];
        let after = tf.config(all("x", "", &elements)).plan().after("fake_all.x");
        for (place, rule) in find(&after, "a") {
            assert_eq!(rule.get("id"), "id-a", "{place}");
            assert_eq!(rule.get("service"), "tcp/1", "{place}");
            assert!(rule.get("revision").is_unknown(), "{place}");
        }
        for (place, rule) in find(&after, "b") {
            assert_eq!(rule.get("id"), "id-b", "{place}");
            assert!(rule.get("service").is_unknown(), "{place}");
        }
        for (place, rule) in find(&after, "c") {
            assert!(rule.get("id").is_unknown(), "{place}");
        }
        tf.saved_plan().apply();

        // An unknown port that turns out as it was.
        let elements = [("a", "port = terraform_data.later.output"), ("b", "port = 22")];
        let after = tf.config(later("1") + &all("x", "", &elements)).plan().after("fake_all.x");
        for (place, rule) in find(&after, "a") {
            assert_eq!(rule.get("id"), "id-a", "{place}");
            assert!(rule.get("service").is_unknown(), "{place}");
        }
        tf.saved_plan().apply();
    }
}

mod keyless {
    use super::*;

    #[derive(Object)]
    struct Member {
        name: String,
        #[tf(computed, stable)]
        id: String,
    }

    everywhere!(Member, |_, member| {
        let id = format!("id-{}", member.name);
        member.with(MemberComputed { id })
    });

    #[test]
    fn elements_pair_by_equal_configuration() {
        let mut tf = workspace(&Api::default());
        tf.config(all("x", "", &[("a", ""), ("b", "")])).apply();
        let plan = tf.config(all("x", "", &[("c", ""), ("a", ""), ("b", "")])).plan();
        for name in ["a", "b"] {
            for (place, member) in find(&plan.after("fake_all.x"), name) {
                assert_eq!(member.get("id"), format!("id-{name}"), "{place}");
            }
        }
        for (place, member) in find(&plan.after("fake_all.x"), "c") {
            assert!(member.get("id").is_unknown(), "{place}");
        }
        tf.saved_plan().apply();
    }
}

mod replacing {
    use super::*;

    #[derive(Object)]
    struct Disk {
        #[tf(key)]
        name: String,
        #[tf(optional, computed, replace)]
        zone: String,
        #[tf(replace_if = |old, new| new < old)]
        size: u32,
    }

    everywhere!(Disk, |_, disk| {
        let zone = disk.zone.clone().unwrap_or_else(|| "north".to_owned());
        disk.with(DiskComputed { zone })
    });

    #[test]
    fn only_a_real_change_replaces() {
        const OLD: &[Element] = &[("a", "size = 5"), ("b", "size = 5")];
        let edits: [(&str, &[Element], Action); 4] = [
            ("grown", &[("a", "size = 5"), ("b", "size = 6")], Action::Update),
            ("shrunk", &[("a", "size = 5"), ("b", "size = 4")], Action::Replace),
            ("pinned", &[("a", "size = 5"), ("b", "size = 5; zone = \"north\"")], Action::NoOp),
            ("moved", &[("a", "size = 5"), ("b", "size = 5; zone = \"south\"")], Action::Replace),
        ];
        let (mut before, mut after) = (all("noted", "", OLD), all("noted", "note = \"hi\"", OLD));
        let mut expected = vec![("noted".to_owned(), Action::Update)];
        for place in PLACES {
            for (edit, new, action) in edits {
                let name = format!("{edit}_{place}");
                before += &all(&name, "", OLD);
                after += &all_with(&name, "", |other| if other == place { new } else { OLD });
                expected.push((name, action));
            }
        }
        let mut tf = workspace(&Api::default());
        tf.config(before).unchecked().apply();
        tf.config(after).apply();
        for (name, action) in expected {
            assert_eq!(tf.action(&format!("fake_all.{name}")), action, "{name}");
        }
    }
}

mod hooked {
    use super::*;

    #[derive(Object)]
    struct Package {
        #[tf(key)]
        name: String,
        #[tf(computed, plan = latest)]
        version: String,
        #[tf(computed)]
        updated_at: String,
    }

    async fn latest(plan: Plan<Package>, version: Attr<Package, String>) -> Result<()> {
        match (plan.client::<Api>(), plan.config(Package::NAME)?) {
            (Some(api), Maybe::Known(name)) => plan.set(version, &api.setting(&name)),
            _ => plan.set_unknown(version),
        }
    }

    everywhere!(Package, |api, package| {
        let version = api.setting(&package.name);
        package.with(PackageComputed { version, updated_at: api.fresh() })
    });

    #[test]
    fn a_change_that_a_hook_finds_makes_other_computed_values_unknown() {
        let api = Api::default();
        api.set("a", "1.0");
        api.set("b", "2.0");
        let mut tf = workspace(&api);
        tf.config(all("x", "", &[("a", ""), ("b", "")])).apply();

        api.set("b", "2.1");
        let plan = tf.plan();
        assert_eq!(plan.action("fake_all.x"), Action::Update);
        for (place, package) in find(&plan.after("fake_all.x"), "b") {
            assert_eq!(package.get("version"), "2.1", "{place}");
            assert!(package.get("updated_at").is_unknown(), "{place}");
        }
        tf.saved_plan().apply();
    }
}
