//! What a provider's process writes, and `-debug`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use provider_sdk::prelude::*;
use provider_sdk_testing::{Cli, Driver, Workspace};

use super::{PROBE, probe};

const SECRETS: [&str; 3] = ["t0ken-text", "k3y-", "passw0rd-text"];

fn chatter(cli: Cli, name: &str) -> Workspace {
    let mut tf = probe(cli);
    tf.env("PROBE_TOKEN", SECRETS[0]).config(format!(
        r#"resource probe_chatter a {{
          name     = "{name}"
          key      = "k3y-\"text\"\n"
          password = "passw0rd-text"
        }}"#
    ));
    tf
}

/// Applies from an empty state, and gives the log.
fn log_of_apply(tf: &mut Workspace) -> String {
    let output = tf.run(&["apply", "-auto-approve"]);
    assert!(output.success(), "{}", output.stderr);
    let log = tf.log().to_owned();
    tf.forget();
    log
}

#[track_caller]
fn line<'a>(log: &'a str, texts: &[&str]) -> &'a str {
    let found = log.lines().find(|line| texts.iter().all(|text| line.contains(text)));
    found.unwrap_or_else(|| panic!("no line has {texts:?}"))
}

#[track_caller]
fn field<'a>(line: &'a str, name: &str) -> &'a str {
    let value = line.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    value.unwrap_or_else(|| panic!("no {name} in {line}"))
}

fn levels(log: &str) -> Vec<&str> {
    let levels = ["trace", "debug", "info", "warn", "error"].into_iter();
    levels.filter(|level| log.contains(&format!("chatter at {level}"))).collect()
}

#[test]
fn records_reach_the_log_with_their_level_and_fields_and_without_secrets() {
    for cli in Cli::both() {
        let log = log_of_apply(chatter(cli, "web").env("TF_LOG", "trace"));
        for level in ["trace", "debug", "info", "warn", "error"] {
            line(&log, &[&format!("[{}]", level.to_uppercase()), &format!(": chatter at {level}")]);
        }
        let record = line(&log, &["chatter at info"]);
        let fields = [
            ("@module", "probe"),
            ("attempt", "3"),
            ("machine", "web"),
            ("tf_rpc", "ApplyResourceChange"),
            ("tf_resource_type", "probe_chatter"),
            ("tf_provider_addr", "registry.terraform.io/hashicorp/probe"),
            ("tf_proto_version", "6.10"),
        ];
        for (name, value) in fields {
            assert_eq!(field(record, name), value);
        }
        assert!(field(record, "@caller").contains("probe.rs:"), "{record}");

        let id = field(record, "tf_req_id");
        let end = line(&log, &["[TRACE]", "Answered the request", id]);
        assert!(field(end, "tf_req_duration_ms").parse::<f64>().is_ok(), "{end}");
        assert_eq!(field(end, "@module"), "sdk.proto");
        assert_eq!(field(end, "diagnostic_error_count"), "0");
        assert_eq!(field(end, "diagnostic_warning_count"), "1");
        line(&log, &["[WARN]", r#"diagnostic_summary="Chatter is noisy""#, id]);
        assert_ne!(field(line(&log, &["tf_rpc=PlanResourceChange"]), "tf_req_id"), id);

        line(&log, &["[DEBUG]", "printed before serve"]);
        line(&log, &["[DEBUG]", "printed in create"]);
        line(&log, &["careless with (sensitive value)"]);
        for secret in SECRETS {
            assert_eq!(log.lines().find(|line| line.contains(secret)), None);
        }
    }
}

#[test]
fn the_variables_choose_what_is_logged() {
    let with = |variables: &[(&str, &str)]| {
        let mut tf = chatter(Cli::terraform(), "web");
        for (name, value) in variables {
            tf.env(name, value);
        }
        log_of_apply(&mut tf)
    };
    let log = with(&[("TF_LOG", "warn")]);
    assert_eq!(levels(&log), ["warn", "error"]);

    let log = with(&[
        ("TF_LOG_PROVIDER", "trace"),
        ("TF_LOG_PROVIDER_PROBE", "info"),
        ("TF_LOG_SDK", "off"),
    ]);
    assert_eq!(levels(&log), ["info", "warn", "error"]);
    assert_eq!(field(line(&log, &["chatter at info"]), "tf_resource_type"), "probe_chatter");
    assert!(!log.contains("@module=sdk"));
}

/// Terraform would drop the records in any case, so a script keeps what the process writes.
#[cfg(unix)]
#[test]
fn nothing_is_written_while_logging_is_off() {
    use std::os::unix::fs::PermissionsExt;

    let mut tf = chatter(Cli::terraform(), "web");
    let (script, stderr) = (tf.scratch().join("provider"), tf.scratch().join("stderr"));
    fs::write(&script, "#!/bin/sh\nexec \"$PROBE\" 2>> \"$PROBE_STDERR\"\n").unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    tf.provider(provider_sdk_testing::Plugin::binary_as("probe", &script));
    log_of_apply(tf.env("PROBE", PROBE).env("PROBE_STDERR", &stderr).env("TF_LOG", ""));
    assert_eq!(fs::read_to_string(stderr).unwrap(), "");
}

#[test]
fn a_panic_is_reported_without_its_secrets() {
    let mut tf = chatter(Cli::terraform(), "panic");
    let masked = r#"cannot use Some("(sensitive value)") or Some("(sensitive value)") with (sensitive value)"#;
    let error = tf.apply_error(masked);
    assert_eq!(error.summary, "Cannot create probe_chatter");
    line(tf.log(), &["[ERROR]", "panicked at", "probe.rs"]);
    for secret in SECRETS {
        assert_eq!(tf.log().lines().find(|line| line.contains(secret)), None);
    }
}

#[derive(Resource)]
struct Account {
    #[tf(identity)]
    name: String,
    #[tf(sensitive)]
    pin: u8,
    password: WriteOnly<String>,
    logins: Vec<Login>,
    #[tf(computed)]
    id: String,
}

#[derive(Object, Debug)]
struct Login {
    #[tf(sensitive)]
    key: String,
}

#[test]
fn generated_debug_output_hides_secrets() {
    let logins = vec![Login { key: "k3y".into() }];
    let input = AccountInput { name: "ada".into(), pin: 7, password: "hunter2".into(), logins };
    assert_eq!(
        format!("{input:?}"),
        r#"AccountInput { name: "ada", pin: (sensitive), password: (sensitive), logins: (sensitive) }"#
    );
    let account = input.with(AccountComputed { id: "1".into() });
    assert_eq!(format!("{:?}", account.password), "(write-only)");
}

struct Debugged(Child);

impl Drop for Debugged {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn one_debugged_process_serves_many_commands() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = Command::new(PROBE);
    command.arg("-debug").env("PLUGIN_UNIX_SOCKET_DIR", dir.path());
    let mut provider =
        Debugged(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(provider.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let variable = lines.by_ref().find_map(|line| {
        Some(line.strip_prefix("TF_REATTACH_PROVIDERS='")?.strip_suffix('\'')?.to_owned())
    });
    let variable = variable.unwrap();
    let printed = std::thread::spawn(|| lines.filter(|line| line == "printed in create").count());

    let config =
        "resource probe_chatter a { name = \"a\" }\noutput pid { value = probe_chatter.a.process }";
    fs::write(dir.path().join("main.tf"), config).unwrap();
    let driver = Driver::new(Cli::terraform(), dir.path()).unwrap();
    let run = |args: &[&str]| {
        let mut command = driver.command(args).unwrap();
        let output = command.env("TF_REATTACH_PROVIDERS", &variable).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    for _ in 0..2 {
        run(&["apply", "-auto-approve"]);
        assert_eq!(run(&["output", "-raw", "pid"]), provider.0.id().to_string());
        run(&["plan", "-detailed-exitcode"]);
        run(&["destroy", "-auto-approve"]);
    }
    drop(provider);
    assert_eq!(printed.join().unwrap(), 2);
}
