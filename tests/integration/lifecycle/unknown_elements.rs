//! Elements that are unknown as a whole.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

use super::api::{Api, block, later, stored};

#[derive(Resource)]
struct Realm {
    #[tf(identity)]
    name: String,
    list: Vec<Login>,
    map: BTreeMap<String, Login>,
    single: Login,
}

#[derive(Object)]
struct Login {
    user: String,
    password: WriteOnly<String>,
    #[tf(default = 1)]
    level: u8,
}

stored!(Realm, |api, req| {
    let store = |login: LoginInput| {
        api.note(format!("{} has {}", login.user, login.password));
        Login { user: login.user, password: WriteOnly::new(), level: login.level }
    };
    Realm {
        name: req.input.name,
        list: req.input.list.into_iter().map(store).collect(),
        map: req.input.map.into_iter().map(|(key, login)| (key, store(login))).collect(),
        single: store(req.input.single),
    }
});

#[test]
fn may_hold_a_write_only_value() {
    let api = Api::default();
    let mut tf = Workspace::new(api.server().resource::<Realm>());
    let login = "terraform_data.later.output";
    let realm = block(
        "realm",
        "a",
        &format!("list = [{login}]; map = {{ k = {login} }}; single = {login}"),
    );
    for (user, call) in [("ann", "create a"), ("bob", "update a")] {
        let login = format!("{{ user = {user:?}, password = \"secret\" }}");
        let state = tf.config(later(&login) + &realm).apply();
        assert_eq!(api.take_notes(), [&format!("{user} has secret"), call]);
        assert_eq!(state.get("fake_realm.a.list[0].level"), 1);
        assert!(state.get("fake_realm.a.map[\"k\"].password").is_null());
    }
}
