//! What is drawn has the promised form.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use provider_sdk_testing::{Cli, Workspace};
use serde_json::json;
use uuid::Uuid;

use crate::{block, comparable, ours};

#[test]
fn results_follow_their_arguments() {
    let blocks = [
        ("string", "length = 2000"),
        ("string", "length = 40; upper = false; min_upper = 3; numeric = false; special = false"),
        (
            "string",
            r#"length = 90; upper = false; lower = false; number = false; override_special = "éü""#,
        ),
        ("password", "length = 80"),
        ("bytes", "length = 20"),
        ("id", r#"byte_length = 8; prefix = "p-""#),
        ("integer", "count = 40; min = -1; max = 0"),
        ("integer", "min = -9223372036854775808; max = 9223372036854775807"),
        ("integer", r#"min = 1; max = 1000000; seed = "a""#),
        ("shuffle", r#"input = ["a", "b", "c", "d", "e"]; seed = "a""#),
        ("shuffle", r#"input = ["a", null, "c"]; result_count = 7"#),
        ("pet", r#"length = 4; prefix = "my"; separator = "::""#),
        ("uuid4", ""),
        ("uuid7", ""),
    ];
    let config: String =
        blocks.iter().enumerate().map(|(n, (k, rest))| block(n, k, rest)).collect();
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, ours());
        let state = tf.config(&config).apply();
        let text = |path: &str| state.get(&format!("random_{path}")).as_str().to_owned();

        let used: BTreeSet<char> = text("string.r0.result").chars().collect();
        assert_eq!((text("string.r0.id").len(), used.len()), (2000, 26 + 26 + 10 + 21));
        let count =
            |class: fn(&char) -> bool| text("string.r1.result").chars().filter(class).count();
        assert_eq!((count(char::is_ascii_uppercase), count(char::is_ascii_lowercase)), (3, 37));
        assert_eq!(BTreeSet::from_iter(text("string.r2.result").chars()), ['é', 'ü'].into());
        let password = comparable(&state.get("random_password.r3"));
        assert_eq!(password["result"].as_str().unwrap().len(), 80);

        let bytes = STANDARD.decode(text("bytes.r4.base64")).unwrap();
        assert_eq!((bytes.len(), hex::encode(&bytes)), (20, text("bytes.r4.hex")));
        let number = u64::from_str_radix(&text("id.r5.hex")[2..], 16).unwrap();
        assert_eq!(text("id.r5.dec"), format!("p-{number}"));
        assert_eq!(text("id.r5.b64_std"), format!("p-{}", STANDARD.encode(number.to_be_bytes())));
        let drawn = BTreeSet::from_iter((0..40).map(|n| text(&format!("integer.r6[{n}].id"))));
        assert_eq!(drawn, ["-1".into(), "0".into()].into());

        // Users rely on a seed's result, so a release must not change these.
        assert_eq!(state.get("random_integer.r8.result"), 119_202);
        assert_eq!(state.get("random_shuffle.r9.result"), json!(["a", "e", "b", "c", "d"]));

        let dealt: Vec<Option<String>> = state.get("random_shuffle.r10.result").deserialize();
        let rounds: Vec<_> =
            dealt.chunks(3).map(|round| BTreeSet::from_iter(round).len()).collect();
        assert_eq!(rounds, [3, 3, 1]);
        let name = text("pet.r11.id");
        assert!(name.starts_with("my::") && name.split("::").count() == 5, "{name}");
        let version = |path| text(path).parse::<Uuid>().unwrap().get_version_num();
        assert_eq!([version("uuid4.r12.result"), version("uuid7.r13.id")], [4, 7]);
        tf.forget();
    }
}

#[test]
fn ephemeral_results_follow_their_arguments_and_are_not_stored() {
    let mut tf = Workspace::new(ours());
    tf.config(
        "ephemeral random_bytes a { length = 5 }
         ephemeral random_password a {
           length  = 30
           upper   = false
           lower   = false
           special = false
         }",
    );
    let both = tf.ephemeral("[ephemeral.random_password.a, ephemeral.random_bytes.a]").elements();
    let digits = comparable(&both[0])["result"].as_str().unwrap().to_owned();
    assert!(digits.len() == 30 && digits.bytes().all(|byte| byte.is_ascii_digit()), "{digits}");
    let bytes = STANDARD.decode(both[1].get("base64").as_str()).unwrap();
    assert_eq!((bytes.len(), &*hex::encode(&bytes)), (5, both[1].get("hex").as_str()));
    assert!(!tf.raw_state().contains(&digits));
}
