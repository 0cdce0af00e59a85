//! `provider_meta`.

use std::collections::BTreeSet;

use super::every_client;

#[test]
fn each_call_sees_the_block_of_its_own_module() {
    let child = r#"
        terraform {
          required_providers {
            cloud = { source = "hashicorp/cloud" }
          }
          provider_meta "cloud" { module = "network" }
        }
        resource cloud_machine inner { name = "inner" }
        data cloud_quota inner { project = "p" }"#;
    let root = r#"
        module child { source = "./child" }
        resource cloud_machine outer { name = "outer" }"#;
    for (mut tf, cloud) in every_client() {
        tf.file("child/main.tf", child).config(root).apply();
        let expected = [
            "meta of create inner: network 1",
            "meta of create outer: none",
            "meta of plan: network 1",
            "meta of plan: none",
            "meta of quota: network 1",
            "meta of read inner: network 1",
            "meta of read outer: none",
        ];
        assert_eq!(BTreeSet::from_iter(cloud.events("meta")), expected.map(String::from).into());
        tf.forget();
    }
}
