//! Each import ID gives the same state, or is refused by both.

use provider_sdk_testing::{Plan, Workspace, quote};

use crate::{block, comparable, go, ours};

const ACCEPTED: [(&str, &str); 19] = [
    ("bytes", "AQID/w=="),
    ("bytes", "AR=="),
    ("bytes", "AQID\r\n"),
    ("id", "AQID_w"),
    ("id", "p-,x,________________________"),
    ("id", ",AQID"),
    ("id", "AR"),
    ("id", "p,"),
    ("integer", "-15,-20,50"),
    ("integer", "+015,100,50,s"),
    ("integer", "1,1,5,"),
    ("password", "h\u{e9}llo \"${x}\""),
    ("string", "h\u{e9}llo"),
    ("uuid", "AABBCCDD-EEFF-0011-2233-445566778899"),
    ("uuid4", "aabbccddeeff40112233445566778899"),
    ("uuid4", "aabbccdd-eeff-7011-8233-445566778899"),
    ("uuid7", "AABBCCDD-EEFF-7011-8233-445566778899"),
    ("uuid7", "urn:uuid:aabbccdd-eeff-7011-8233-445566778899"),
    ("uuid7", "{aabbccdd-eeff-7011-8233-445566778899}"),
];

const REFUSED: [(&str, &str); 13] = [
    ("bytes", "AQID/w"),
    ("bytes", "AQID_w=="),
    ("id", "AQID_w=="),
    ("id", "AQID/w"),
    ("integer", "1,1"),
    ("integer", "1,1,5,a,b"),
    ("integer", "1.5,1,5"),
    ("integer", "1,1,99999999999999999999"),
    ("pet", "brave-otter"),
    ("shuffle", "-"),
    ("uuid", "aabbccddeeff00112233445566778899"),
    ("uuid4", "nonsense"),
    ("uuid7", "aabbccdd-eeff-7011-8233-44556677889"),
];

#[test]
fn each_id_gives_the_same_state() {
    let import = |(n, (kind, id)): (usize, &(&str, &str))| {
        let required = match *kind {
            "bytes" | "password" | "string" => "length = 1",
            "id" => "byte_length = 1",
            "integer" => "min = 1; max = 1",
            "shuffle" => "input = []",
            _ => "",
        };
        let resource = block(n, kind, required);
        format!("{resource}import {{\n to = random_{kind}.r{n}\n id = {}\n}}\n", quote(id))
    };
    let config: String = ACCEPTED.iter().chain(&REFUSED).enumerate().map(import).collect();
    let [theirs, own] = [go(), ours()].map(|plugin| {
        let mut tf = Workspace::new(plugin);
        // A plan that fails is still saved, with the imports that did not.
        assert!(!tf.config(&config).run(&["plan", "-out=partial"]).success());
        let shown = tf.run(&["show", "-json", "partial"]);
        serde_json::from_str::<Plan>(&shown.stdout).expect(&shown.stderr)
    });
    for (n, (kind, id)) in ACCEPTED.iter().enumerate() {
        let [expected, state] =
            [&theirs, &own].map(|plan| comparable(&plan.before(&format!("random_{kind}.r{n}"))));
        assert_eq!(state, expected, "{id}");
    }
    assert_eq!([theirs, own].map(|plan| plan.resource_changes.len()), [ACCEPTED.len(); 2]);
}
