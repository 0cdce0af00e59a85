//! Derives and attributes that are passed on to the generated structs.

use provider_sdk::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Resource)]
#[tf(derive(Clone, Debug, PartialEq, Serialize, Deserialize))]
#[tf(attr(serde(rename_all = "camelCase")))]
struct Account {
    #[tf(identity)]
    login_name: String,
    #[tf(computed, attr(serde(rename = "uid")))]
    id: u64,
    #[tf(attr(serde(skip_serializing_if = "Option::is_none")))]
    note: Option<String>,
    key: Key,
}

#[derive(Object)]
#[tf(derive(PartialEq, Serialize, serde::Deserialize))]
struct Key {
    secret: WriteOnly<String>,
}

#[test]
fn a_typed_client_can_take_the_generated_structs() {
    let body = json!({"loginName": "ada", "key": {"secret": "hunter2"}});
    let input: AccountInput = serde_json::from_value(body.clone()).unwrap();
    assert_eq!(serde_json::to_value(&input).unwrap(), body);
    assert_eq!(input, input.clone());
    assert!(!format!("{input:?}").contains("hunter2"));

    let computed: AccountComputed = serde_json::from_value(json!({"uid": 7})).unwrap();
    assert_eq!(format!("{:?}", computed.clone()), "AccountComputed { id: 7 }");
    let identity = AccountIdentity { login_name: input.with(computed).login_name };
    assert_eq!(serde_json::to_value(identity).unwrap(), json!({"loginName": "ada"}));
}
