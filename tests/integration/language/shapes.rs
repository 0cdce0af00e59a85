//! Each shape through apply and an empty plan: null, empty, filled, and unknown until apply.

use std::fmt::Write;

use provider_sdk::value::Value;
use provider_sdk_testing::{Cli, Workspace};
use serde_json::json;

use super::marks::assert_marked;
use super::provider::server;

/// An attribute with an empty and a filled value, in JSON, which HCL reads too. State must hold
/// them as they are written.
type Row = (&'static str, &'static str, &'static str);

const SCALARS: &[Row] = &[
    ("bool", "false", "true"),
    ("string", r#""""#, r#""é \"\n 🦀""#),
    ("i8", "-128", "127"),
    ("i16", "-32768", "32767"),
    ("i32", "-2147483648", "2147483647"),
    ("i64", "-9223372036854775808", "9223372036854775807"),
    ("i128", "-170141183460469231731687303715884105728", "170141183460469231731687303715884105727"),
    ("u8", "0", "255"),
    ("u16", "0", "65535"),
    ("u32", "0", "4294967295"),
    ("u64", "0", "18446744073709551615"),
    ("u128", "0", "340282366920938463463374607431768211455"),
    ("f32", "0", "0.1"),
    ("f64", "0", "-0.1234567890123456789012345"),
    ("number", "0", "123456789012345678901234567890123456789012345.678901234567890123456789"),
    ("dynamic", "{}", r#"{"a": [1, "b", {"c": true}]}"#),
    ("boxed", r#""""#, r#""a""#),
    ("tuple", r#"["", 0, null]"#, r#"["a", 1, true]"#),
    ("color", r#""dark-blue""#, r##""#0f0""##),
];

const COLLECTIONS: &[Row] = &[
    ("vec", "[]", r#"["b", "a", "b"]"#),
    ("deque", "[]", "[2, -1]"),
    ("linked", "[]", "[true, false]"),
    ("set", "[]", "[0.1, 2]"),
    ("btree_set", "[]", r#"["dark-blue", "red"]"#),
    ("hash_set", "[]", r#"["a", "b", "c"]"#),
    ("btree_map", "{}", r#"{"": 0, "a.b": 65535}"#),
    ("hash_map", "{}", r#"{"a": [], "b": [1]}"#),
    ("sparse", "[null]", r#"["a", null, ""]"#),
    ("deep", r#"[{}, {"a": []}]"#, r#"[{"a": [[1, "b"]]}]"#),
    ("loose_list", "[]", r#"["a"]"#),
    ("loose_set", "[]", "[1, 2]"),
    ("loose_map", "{}", r#"{"a": false}"#),
];

/// Each filled value is spelt otherwise than its type would write it.
const CUSTOMS: &[Row] = &[
    ("path", r#""""#, r#""a//b/""#),
    ("duration", r#""0""#, r#""90m""#),
    ("ip", r#""0.0.0.0""#, r#""2001:DB8:0::1""#),
    ("ipv4", r#""0.0.0.0""#, r#""192.0.2.1""#),
    ("ipv6", r#""::""#, r#""2001:0db8::0001""#),
    ("socket", r#""0.0.0.0:0""#, r#""[2001:DB8::1]:443""#),
    ("mac", r#""00:00:00:00:00:00""#, r#""00-00-5E-00-53-01""#),
    ("net", r#""0.0.0.0/0""#, r#""2001:DB8::/32""#),
    ("net4", r#""0.0.0.0/0""#, r#""192.0.2.1/24""#),
    ("net6", r#""::/0""#, r#""2001:0db8::/32""#),
    ("time", r#""1970-01-01T00:00:00Z""#, r#""2030-01-02T15:04:05+01:00""#),
    ("date", r#""1970-01-01""#, r#""2030-01-02""#),
    ("url", r#""a:""#, r#""HTTPS://Example.com""#),
    ("uuid", r#""00000000-0000-0000-0000-000000000000""#, r#""67E5504410B1426F9247BB680E5FE0C8""#),
    ("json", r#""null""#, r#""{ \"b\": 1.0, \"a\": [] }""#),
    ("policy", r#""{\"allow\":[]}""#, r#""{ \"weight\": 1, \"allow\": [\"a\"] }""#),
    ("host", r#""""#, r#""Example.COM""#),
    ("hosts", "{}", r#"{"a": ["X", "y"]}"#),
    ("even", "0", "42"),
    ("span", r#"{"from": 0, "to": 0}"#, r#"{"from": 1, "to": 9}"#),
];

const ONE: &str = r#"{"host": "a", "port": 1}"#;
const TWO: &str = r#"[{"host": "a", "port": 1}, {"host": "b", "port": null}]"#;

const NESTED: &[Row] = &[
    ("single", r#"{"host": "", "port": null}"#, ONE),
    ("list", "[]", TWO),
    ("set", "[]", TWO),
    ("map", "{}", r#"{"x": {"host": "a", "port": 1}}"#),
    ("sparse", "[null]", r#"[null, {"host": "a", "port": 1}]"#),
    ("plain", r#"{"host": "", "port": null}"#, ONE),
    ("plain_list", "[]", TWO),
    ("grid", "[[]]", r#"[[{"host": "a", "port": 1}], []]"#),
    ("nothing", "{}", "{}"),
    ("nothings", "[]", "[{}, {}]"),
    (
        "source",
        r#"{"url": null, "remote": null, "inline": null, "absent": {}}"#,
        r#"{"url": null, "remote": null, "inline": {"text": "a", "type": "b"}, "absent": null}"#,
    ),
    (
        "tree",
        r#"{"branches": {}}"#,
        r#"{"branches": {"a": {"leaves": [{"url": "u", "remote": null, "inline": null, "absent": null}]}}}"#,
    ),
    ("anything", r#"{"value": null}"#, r#"{"value": [1, "a"]}"#),
    ("label", r#""""#, r#""a""#),
    ("note", r#""""#, r#""b""#),
];

const TYPES: [(&str, &[Row]); 4] = [
    ("lang_scalars", SCALARS),
    ("lang_collections", COLLECTIONS),
    ("lang_customs", CUSTOMS),
    ("lang_nested", NESTED),
];

const FORMS: [&str; 4] = ["null", "empty", "filled", "unknown"];

fn text(form: &str, (_, empty, filled): &Row) -> &'static str {
    match form {
        "null" => "null",
        "empty" => empty,
        _ => filled,
    }
}

/// One resource of each type for each form. `shift` gives each the form of a later one.
fn attributes_config(shift: usize) -> String {
    let mut config = format!("resource terraform_data later {{ input = {shift} }}\n");
    for (ty, rows) in TYPES {
        for index in 0..FORMS.len() {
            let form = FORMS[(index + shift) % FORMS.len()];
            writeln!(config, "resource {ty} r{index} {{").unwrap();
            for row in rows {
                let (name, value) = (row.0, text(form, row));
                match form {
                    "unknown" => writeln!(
                        config,
                        "{name} = [{value}][terraform_data.later.output - {shift}]"
                    ),
                    _ => writeln!(config, "{name} = {value}"),
                }
                .unwrap();
            }
            config.push_str("}\n");
        }
    }
    config
}

/// Compares through JSON text, in which no digit is lost and a set is a list.
fn plain(value: &Value) -> Value {
    Value::from_plain_json(&value.to_plain_json().unwrap()).unwrap()
}

#[test]
fn attributes_keep_their_values_through_create_and_update() {
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, server());
        for shift in 0..2 {
            let plan = tf.config(attributes_config(shift)).plan();
            let state = tf.saved_plan().apply();
            for (ty, rows) in TYPES {
                for (index, row) in (0..FORMS.len()).flat_map(|i| rows.iter().map(move |r| (i, r)))
                {
                    let form = FORMS[(index + shift) % FORMS.len()];
                    let path = format!("{ty}.r{index}.{}", row.0);
                    assert_eq!(plan.after(&path).is_unknown(), form == "unknown", "{path}");
                    let expected = Value::from_plain_json(text(form, row)).unwrap();
                    assert_eq!(plain(state.get(&path).value()), expected, "{path}, {form}");
                }
            }
        }
    }
}

/// Each block as a `dynamic` one, over `hosts`, `one_host` or, for a single block, `single`.
fn blocks(name: &str, hosts: &str, one_host: &str, single: &str) -> String {
    let block = |name: &str, hosts: &str, labels: &str, body: &str| {
        format!(
            "dynamic {name} {{\nfor_each = {hosts}\niterator = it\n{labels}\ncontent {{\n{body}\n}}\n}}\n"
        )
    };
    let host = "host = it.value";
    let body = [
        block("single", single, "", host),
        block("list", hosts, "", host),
        block("set", hosts, "", host),
        block("lone", one_host, "", host),
        block("group", one_host, "", &block("member", hosts, "", host)),
        block("nothing", single, "", ""),
        block("target", single, "", "remote {\nhost = it.value\n}"),
    ];
    format!("resource lang_blocks {name} {{\n{}}}\n", body.concat())
}

#[test]
fn blocks_keep_their_values() {
    let first = "[local.later.one[0]]";
    let config = [
        "resource terraform_data later { input = { two = [\"a\", \"b\"], one = [\"a\"], none = [] } }\n",
        "resource lang_blocks omitted {}\n",
        "locals { later = terraform_data.later.output }\n",
        &blocks("empty", "[]", "[]", "[]"),
        &blocks("filled", r#"["a", "b"]"#, r#"["a"]"#, r#"["a"]"#),
        &blocks("unknown_inside", r#"[local.later.one[0], "b"]"#, first, first),
        &blocks("unknown", "local.later.two", "local.later.one", "local.later.one"),
        // Terraform plans a single block of unknown count as present, and holds the apply to that.
        &blocks("unknown_empty", "local.later.none", "local.later.none", "[]"),
        r#"resource lang_blocks labelled {
          map "x" { host = "a" }
          map "y" { host = terraform_data.later.output.two[1] }
        }"#,
    ];
    let (a, b) = (json!({"host": "a", "port": null}), json!({"host": "b", "port": null}));
    let empty = json!({
        "single": null, "list": [], "set": [], "map": {}, "lone": [], "group": [],
        "nothing": null, "target": null, "counted": null,
    });
    let filled = json!({
        "single": a, "list": [a, b], "set": [a, b], "map": {}, "lone": [a],
        "group": [{"name": null, "member": [a, b]}],
        "nothing": {}, "target": {"remote": a, "name": null}, "counted": null,
    });
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, server());
        let state = tf.config(config.concat()).apply();
        for name in ["omitted", "empty", "unknown_empty"] {
            assert_eq!(state.get(&format!("lang_blocks.{name}")), empty, "{name}");
        }
        for name in ["filled", "unknown_inside", "unknown"] {
            assert_eq!(state.get(&format!("lang_blocks.{name}")), filled, "{name}");
        }
        assert_eq!(state.get("lang_blocks.labelled.map"), json!({"x": a, "y": b}));
    }
}

#[test]
fn a_value_that_does_not_fit_its_type_is_refused_at_its_place() {
    let config = r#"
      resource lang_scalars above {
        i8    = 128                     #! from -128 to 127
        i16   = 32768                   #! to 32767
        i32   = 2147483648              #! to 2147483647
        i64   = 9223372036854775808     #! to 9223372036854775807
        i128  = 170141183460469231731687303715884105728 #! to 170141183460469231731687303715884105727
        u8    = 256                     #! from 0 to 255
        u16   = 65536                   #! to 65535
        u32   = 4294967296              #! to 4294967295
        u64   = 18446744073709551616    #! to 18446744073709551615
        u128  = 340282366920938463463374607431768211456 #! to 340282366920938463463374607431768211455
        f32   = 1e39                    #! to 3.4028235e38
        f64   = 1e309                   #! to 1.7976931348623157e308
        number = 1 / 0                  #! must be a finite number
        tuple = ["a", 256, true]        #! `tuple[1]`
        color = "Red"                   #! must be `red`, `dark-blue` or `#0f0`
      }
      resource lang_scalars below {
        i8  = -129                      #! whole number
        i32 = 1.5                       #! whole number
        i64 = 1.00000000000000000000001 #! whole number
        u64 = -1                        #! whole number
      }
      resource lang_collections a {
        btree_map = {
          fits = 1
          big  = 65536                  #! `btree_map["big"]`
        }
        vec = [
          "a",
          null,                         #! `vec[1]`: must not be null
        ]
        deep = [{ a = [[-1, "b"]] }]    #! whole number
      }
      resource lang_customs a {
        duration = "1 day"              #! must be a duration
        ip       = "1.2.3"              #! must be an IP address
        ipv4     = "::1"                #! must be an IPv4 address
        ipv6     = "192.0.2.1"          #! must be an IPv6 address
        socket   = "192.0.2.1"          #! with a port
        mac      = "00:00"              #! must be a MAC address
        net      = "192.0.2.0"          #! CIDR
        net4     = "::/0"               #! IPv4 network
        net6     = "0.0.0.0/0"          #! IPv6 network
        time     = "2030-01-02"         #! RFC 3339
        date     = "2030-02-30"         #! must be a date
        url      = "/path"              #! absolute URL
        uuid     = "1"                  #! must be a UUID
        json     = "{"                  #! must be JSON
        policy   = "{}"                 #! missing field `allow`
        hosts    = { a = ["b", "c d"] } #! `hosts["a"][1]`: "c d" has a space
        even     = 3                    #! must be even
        span     = { from = 2, to = 1 } #! must not end before it starts
      }
      resource lang_nested two_variants {
        source = { url = "a", absent = {} } #! Set exactly one of
      }
      resource lang_nested no_variant {
        source = {}                     #! Set exactly one of
        single = { host = null }        #! `host` is required
      }"#;
    let failure = Workspace::new(server()).config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
}
