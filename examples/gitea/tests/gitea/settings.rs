//! What belongs to a repository: branch protections, webhooks and deploy keys.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use provider_sdk_testing::{Action, quote};
use ring::hmac;
use serde_json::json;

use crate::server::{Gitea, wait_until};

pub const PUBLIC_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f ci@example\n";

fn with_shop() -> Gitea {
    let gitea = Gitea::start();
    gitea.send("POST", "user/repos", json!({"name": "shop"}));
    gitea
}

fn resource(kind: &str, arguments: &str) -> String {
    format!(
        "resource gitea_{kind} a {{\n owner = \"root\"\n repository = \"shop\"\n {arguments}\n}}"
    )
}

#[test]
fn a_branch_protection_is_repaired_and_cleared() {
    let gitea = with_shop();
    gitea.add_user("ada");
    gitea.send("PUT", "repos/root/shop/collaborators/ada", json!({"permission": "write"}));
    let mut tf = gitea.workspace();
    let path = "repos/root/shop/branch_protections/release%2F*";
    let arguments = r#"rule_name = "release/*"
        enable_push              = true
        enable_push_whitelist    = true
        push_whitelist_usernames = ["Ada"]
        enable_status_check      = true
        status_check_contexts    = ["lint", "ci"]
        required_approvals       = 2"#;
    tf.config(resource("branch_protection", arguments)).apply();
    gitea.send("PATCH", path, json!({"enable_push": false, "require_signed_commits": true}));
    tf.apply();
    let wanted = json!({
        "enable_push_whitelist": true, "push_whitelist_usernames": ["ada"],
        "require_signed_commits": false, "required_approvals": 2,
    });
    gitea.check(path, wanted);

    tf.config(resource("branch_protection", "rule_name = \"release/*\"")).apply();
    let cleared = json!({
        "enable_push": false, "enable_push_whitelist": false, "push_whitelist_usernames": [],
        "status_check_contexts": [], "required_approvals": 0,
    });
    gitea.check(path, cleared);
    tf.check_contract("gitea_branch_protection.a", "root/shop/release/*");
    tf.check_destroy();
}

/// Opens an issue, and checks that the delivery which follows is signed with `secret`.
fn check_signature(gitea: &Gitea, receiver: &TcpListener, secret: &str) {
    gitea.send("POST", "repos/root/shop/issues", json!({"title": "news"}));
    let mut connection = None;
    wait_until(|| {
        connection = receiver.accept().ok();
        connection.is_some()
    });
    let (mut stream, _) = connection.unwrap();
    stream.set_nonblocking(false).unwrap();
    let mut reader = BufReader::new(&stream);
    let head: Vec<_> =
        (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap();
    let mut body = vec![0; header("Content-Length: ").parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").unwrap();

    let signature = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), &body);
    let hex: String = signature.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(header("X-Gitea-Signature: "), hex);
}

#[test]
fn a_webhook_signs_with_its_secret_and_has_only_its_events() {
    let gitea = with_shop();
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    receiver.set_nonblocking(true).unwrap();
    let url = format!("http://{}/hook", receiver.local_addr().unwrap());
    let webhook = |arguments| resource("webhook", &format!("url = {url:?}\n {arguments}"));
    let mut tf = gitea.workspace();
    let arguments = r#"secret = "first-secret"
        authorization_header = "Bearer header-secret"
        branch_filter        = "main"
        events               = ["issues", "pull_request"]"#;
    tf.config(webhook(arguments)).apply();
    assert!(!tf.log().contains("first-secret") && !tf.log().contains("header-secret"));
    assert_eq!(gitea.get("repos/root/shop/hooks/1")["events"].as_array().unwrap().len(), 2);

    gitea.send("PATCH", "repos/root/shop/hooks/1", json!({"active": false, "events": ["fork"]}));
    tf.config(webhook("secret = \"first-secret\"\n events = [\"issues\"]")).apply();
    let wanted = json!({"active": true, "events": ["issues"], "branch_filter": "", "authorization_header": ""});
    gitea.check("repos/root/shop/hooks/1", wanted);
    check_signature(&gitea, &receiver, "first-secret");

    tf.config(webhook("secret = \"second-secret\"\n events = [\"issues\"]")).apply();
    assert_eq!(tf.action("gitea_webhook.a"), Action::Replace);
    check_signature(&gitea, &receiver, "second-secret");
    tf.check_destroy();
}

#[test]
fn a_deploy_key_keeps_the_text_of_its_file() {
    let gitea = with_shop();
    let mut tf = gitea.workspace();
    let key = |more| {
        resource("deploy_key", &format!("title = \"CI\"\n key = {}\n {more}", quote(PUBLIC_KEY)))
    };
    let state = tf.config(key("")).apply();
    assert_eq!(state.get("gitea_deploy_key.a.key"), PUBLIC_KEY);
    gitea.check("repos/root/shop/keys/1", json!({"read_only": true}));

    tf.config(key("read_only = false")).apply();
    assert_eq!(tf.action("gitea_deploy_key.a"), Action::Replace);
    assert_eq!(gitea.get("repos/root/shop/keys")[0]["read_only"], false);
    tf.check_recreated("gitea_deploy_key.a");
    tf.check_destroy();
}
