//! What a provider says about itself.

use provider_sdk_testing::Workspace;
use provider_sdk_testing::json::ProviderSchema;
use serde_json::{Value, json};

use crate::shop;

fn described(server: provider_sdk::Server<()>) -> Value {
    serde_json::from_str(&server.describe().unwrap()).unwrap()
}

#[test]
fn the_schema_is_the_one_that_terraform_prints() {
    let own = described(shop::full())["schema"].to_string();
    let own: ProviderSchema = serde_json::from_str(&own).unwrap();
    assert_eq!(&own, Workspace::new(shop::full()).schemas().provider("shop"));
}

#[test]
fn a_nested_attribute_rules_out_protocol_5() {
    assert_eq!(described(shop::empty())["protocols"], json!([5, 6]));
    assert_eq!(described(shop::full())["protocols"], json!([6]));
}

#[test]
fn a_sensitive_default_is_not_shown() {
    let description = described(shop::empty());
    let default = &description["behavior"]["provider"]["fields"]["token"]["default"];
    assert!(default.as_str().unwrap().starts_with("(sensitive"), "{default}");
    assert!(!description.to_string().contains("sesame"));
}
