use provider_sdk_testing::ActionReason::*;
use provider_sdk_testing::{Action, Cli, Plugin, Workspace};

const BEFORE: &str = r#"
resource "terraform_data" "forced" { triggers_replace = 1 }
resource "terraform_data" "tainted" {}
resource "terraform_data" "requested" {}
resource "terraform_data" "triggered" {}
resource "terraform_data" "dropped" {}
resource "terraform_data" "repeated" { count = 1 }
resource "terraform_data" "counted" { count = 2 }
resource "terraform_data" "keyed" { for_each = toset(["a", "b"]) }
resource "terraform_data" "moved" {}
module "child" {
  source = "./child"
  count  = 2
}"#;

const AFTER: &str = r#"
resource "terraform_data" "forced" { triggers_replace = 2 }
resource "terraform_data" "tainted" {}
resource "terraform_data" "requested" {}
resource "terraform_data" "triggered" {
  lifecycle {
    replace_triggered_by  = [terraform_data.forced]
    create_before_destroy = true
  }
}
resource "terraform_data" "repeated" { for_each = toset([]) }
resource "terraform_data" "counted" { count = 1 }
resource "terraform_data" "keyed" { for_each = toset(["a"]) }
moved {
  from = terraform_data.moved
  to   = terraform_data.nowhere
}
module "child" {
  source = "./child"
  count  = 1
}
data "null_data_source" "unknown" { inputs = { id = terraform_data.forced.id } }
data "null_data_source" "pending" { depends_on = [terraform_data.forced] }
check "nested" {
  data "null_data_source" "nested" {}
  assert {
    condition     = data.null_data_source.nested.random != ""
    error_message = "Empty."
  }
}"#;

#[test]
fn one_real_plan_gives_every_action_reason() {
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli.clone(), Plugin::conda("null", "3.3.0"));
        tf.file("child/main.tf", r#"resource "terraform_data" "a" {}"#);
        tf.config(BEFORE).unchecked().apply();
        tf.taint("terraform_data.tainted").config(AFTER);
        let plan = tf.flag("-replace=terraform_data.requested").plan();
        for (address, reason) in [
            ("terraform_data.forced", ReplaceBecauseCannotUpdate),
            ("terraform_data.tainted", ReplaceBecauseTainted),
            ("terraform_data.requested", ReplaceByRequest),
            ("terraform_data.triggered", ReplaceByTriggers),
            ("terraform_data.dropped", DeleteBecauseNoResourceConfig),
            ("terraform_data.repeated[0]", DeleteBecauseWrongRepetition),
            ("terraform_data.counted[1]", DeleteBecauseCountIndex),
            ("terraform_data.keyed[\"b\"]", DeleteBecauseEachKey),
            ("module.child[1].terraform_data.a", DeleteBecauseNoModule),
            ("terraform_data.nowhere", DeleteBecauseNoMoveTarget),
            ("data.null_data_source.unknown", ReadBecauseConfigUnknown),
            ("data.null_data_source.pending", ReadBecauseDependencyPending),
            ("data.null_data_source.nested", ReadBecauseCheckNested),
        ] {
            assert_eq!(plan.change(address).action_reason, Some(reason), "{address} on {cli}");
        }
        assert_eq!(plan.change("terraform_data.counted[0]").action_reason, None);
        assert_eq!(plan.change("terraform_data.forced").replace_paths(), ["triggers_replace"]);
        assert_eq!(plan.action("terraform_data.tainted"), Action::Replace);
        assert_eq!(plan.action("terraform_data.triggered"), Action::CreateThenDelete);
        assert_eq!(plan.action("terraform_data.dropped"), Action::Delete);
        assert_eq!(plan.action("data.null_data_source.unknown"), Action::Read);
        tf.forget();
    }
}
