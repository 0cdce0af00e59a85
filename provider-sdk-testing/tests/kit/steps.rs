use std::fs;

use provider_sdk_testing::{Action, Cli, Import, Plugin, Workspace, quote};
use serde_json::json;

use crate::{assert_contains, panic_message};

#[test]
fn a_resource_lives_through_every_step() {
    for cli in Cli::both() {
        let mut tf = Workspace::empty();
        tf.cli(cli).config(
            r#"variable "text" {}
               resource "terraform_data" "a" { input = var.text }
               output "big" { value = 123456789012345678901234567890.000000000000000000001 }"#,
        );
        let state = tf.var("text", "${not} \"interpolated\"").apply();
        assert_eq!(tf.action("terraform_data.a"), Action::Create);
        assert_eq!(state.get("terraform_data.a.output"), "${not} \"interpolated\"");
        let digits = "123456789012345678901234567890.000000000000000000001";
        assert_eq!(state.output("big").to_string(), digits);
        assert!(tf.warnings().is_empty(), "{:?}", tf.warnings());

        assert_eq!(tf.var("text", [1, 2]).plan().action("terraform_data.a"), Action::Update);
        assert_eq!(tf.saved_plan().apply().get("terraform_data.a.output"), [1, 2]);
        assert_eq!(tf.action("terraform_data.a"), Action::Update);
        assert_contains(panic_message(|| tf.action("terraform_data.b")), &["neither the step"]);
        assert!(tf.taint("terraform_data.a").refresh().resource("terraform_data.a").tainted);
        assert_eq!(tf.run(&["state", "list"]).stdout, "terraform_data.a\n");
        tf.destroy();
        assert!(tf.state().resources.is_empty());
    }
}

/// Runs itself again, since a test cannot safely change its own environment.
#[test]
fn the_users_settings_do_not_reach_the_cli() {
    let settings = [
        ("TF_VAR_text", "from the shell"),
        ("TF_CLI_ARGS_plan", "-no-such-flag"),
        ("TF_CLI_CONFIG_FILE", "Cargo.toml"),
        ("TF_WORKSPACE", "not/a/name"),
        ("TF_REATTACH_PROVIDERS", "not JSON"),
    ];
    if std::env::var("TF_VAR_text").as_deref() == Ok("from the shell") {
        let mut tf = Workspace::empty();
        assert_eq!(tf.config("variable text { default = 1 }").eval("var.text"), 1);
        assert_eq!(tf.env("TF_VAR_text", "from the test").eval("var.text"), "from the test");
        return;
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again.arg("the_users_settings").envs(settings).output().unwrap();
    assert_contains(String::from_utf8_lossy(&output.stdout), &["ok. 1 passed"]);
}

#[test]
fn errors_and_warnings_come_with_their_line() {
    let mut tf = Workspace::empty();
    tf.config(
        "resource terraform_data a {\n  inptu = 1\n}\noutput b {\n  valeu = 1\n  value = 2\n}",
    );
    let error = tf.validate_error("\"valeu\" is not expected");
    assert_eq!((error.line(), error.source_line()), (Some(5), "valeu = 1"));

    tf.config("resource terraform_data a {\n  inptu = 1\n}");
    let message = panic_message(|| tf.plan());
    assert_contains(message, &["step 2 (plan, on Terraform 1.", "on main.tf line 2: inptu = 1"]);
    let message = panic_message(|| tf.apply_error("something else"));
    assert_contains(message, &["\"something else\"", "Unsupported argument"]);

    tf.config(
        "check c {\n assert {\n  condition = path.module == 1\n  error_message = \"Odd.\"\n }\n}",
    );
    assert_contains(panic_message(|| tf.plan_error("Odd")), &["but plan succeeded"]);
    assert_eq!(tf.warning("Odd.").line(), Some(3));
}

#[test]
fn a_configuration_comes_from_a_directory_or_a_file() {
    let mut tf = Workspace::empty();
    let source = tf.scratch();
    fs::create_dir(source.join("child")).unwrap();
    fs::write(source.join("root.tf"), "\u{feff}module child {\r\n source = \"./child\"\r\n}\r\n")
        .unwrap();
    fs::write(source.join("child/main.tf"), "resource terraform_data a { count = 1 }").unwrap();
    fs::write(source.join("terraform.tfstate"), "left by hand").unwrap();
    let plan = tf.config_from(&source).plan();
    assert_eq!(plan.action("module.child.terraform_data.a[0]"), Action::Create);

    let plan = tf.config_from(source.join("child/main.tf")).plan();
    assert_eq!(plan.to_string(), "terraform_data.a[0]: Create");

    assert_contains(panic_message(|| _ = tf.file("../x.tf", "")), &["inside the workspace"]);
    assert_contains(panic_message(|| _ = tf.config_from("absent.tf")), &["absent.tf"]);
}

#[test]
fn quoted_text_stays_text() {
    let mut random = fastrand::Rng::with_seed(1);
    let alphabet = ['$', '$', '%', '{', '{', '}', '"', '\\', '\n', '\r', '\t', '\0', 'u', '~', 'é'];
    let mut text = || (0..random.usize(..9)).map(|_| random.choice(alphabet).unwrap()).collect();
    let texts: Vec<String> = (0..2000).map(|_| text()).collect();
    let literals: Vec<String> = texts.iter().map(quote).collect();
    let values = Workspace::empty().eval(&format!("[{}]", literals.join(",\n")));
    assert_eq!(values.elements().len(), texts.len());
    for ((value, text), literal) in values.elements().iter().zip(&texts).zip(&literals) {
        assert_eq!(value, text, "{literal}");
    }
}

#[test]
fn expressions_and_ephemeral_values_can_be_seen() {
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, Plugin::conda("random", "3.9.0"));
        tf.config("ephemeral random_password a { length = 21 }\nresource terraform_data b {}");
        let secret = tf.ephemeral("ephemeral.random_password.a.result");
        assert_eq!(secret.as_str().len(), 21);
        assert!(tf.raw_state().contains(r#""name":"b""#) && !tf.raw_state().contains("zz_test"));
        tf.check_no_changes();
        assert!(tf.eval("null").is_null());
        assert_eq!(tf.eval("{ a = upper(\"x\") }"), json!({"a": "X"}));
        assert_eq!(tf.eval_error("upper([])", "string required").source_line(), "upper([])");
    }
}

#[test]
fn every_way_of_importing_works() {
    let mut tf = Workspace::new(Plugin::conda("random", "3.9.0"));
    let generated = tf.generate_config("random_integer.a", "5,1,9");
    assert_contains(&generated, &["resource \"random_integer\" \"a\"", "max"]);
    let state = tf.config(&generated).import("random_integer.a", "5,1,9");
    assert_eq!(state.get("random_integer.a.result"), 5);
    tf.check_import("random_integer.a", Import::command("5,1,9"));
    let failure = tf.try_check_import("random_integer.a", "6,1,9").unwrap_err();
    assert_contains(failure, &["importing random_integer.a by ID", "result: 5 -> 6"]);
    tf.check_import("random_integer.a", Import::id("6,1,9").ignore("result").ignore("id"));

    let failure = tf.forget().try_import("random_integer.a", Import::command("x")).unwrap_err();
    failure.error("Invalid import usage");
    let failure = tf.try_import("random_integer.a", "5,1,8").unwrap_err();
    assert_contains(failure, &["max: 8 -> 9 (forces replacement)"]);
    assert_eq!(tf.raw_state(), "");
}

#[cfg(unix)]
#[test]
fn an_apply_can_be_interrupted() {
    let mut tf = Workspace::empty();
    tf.config(
        r#"resource "terraform_data" "a" {
             provisioner "local-exec" { command = "echo under way; exec sleep 100" }
           }"#,
    );
    let result = tf.apply_while(|apply| apply.wait_for("(local-exec): under way").interrupt());
    result.unwrap_err().error("interrupt");
    assert!(tf.state().resource("terraform_data.a").tainted);

    tf.forget().config("resource nothing {}");
    let message = panic_message(|| tf.apply_while(|apply| _ = apply.wait_until(|| false)));
    assert_contains(message, &["ended before the condition held", "Missing name for resource"]);
}
