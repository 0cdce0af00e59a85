//! A provider's schema with every concept, every shape, and names and text that are hard to keep.

use serde_json::{Map, Value, json};

pub const ADDRESS: &str = "registry.terraform.io/hashicorp/odd";

const TEXTS: &[&str] = &[
    "He said \"no\" \\ */ /* and left.\n\")] compile_error!(\"out\"); //",
    "```\npanic!()\n```\n\n    indented\n~~~",
    "\n  starts and ends with space \r\n\t\n",
    "/ slash, \u{202e}reversed\u{2066}, \0, \u{85}, \u{2028}, \u{feff} and 🦀 {braces}",
    "A list:\n- one\n  two\n1. three\n\n\n| a | b |",
    "A long line that must be wrapped somewhere, but not before - a dash, 1. a number, # a hash, \
     > a quote, | a bar or ``` a fence, - - - - - - - - - - - - - - - - - - - - - - - - - - - - - \
     and  not  between  two  spaces, **whatever** comes.\n\nAnother paragraph.",
    " ",
];

/// `base` with each of `flags` set.
fn flagged(mut base: Value, flags: &str) -> Value {
    flags.split(' ').for_each(|flag| base[flag] = true.into());
    base
}

fn plain(ty: Value, flags: &str) -> Value {
    flagged(json!({"type": ty}), flags)
}

fn string(flags: &str) -> Value {
    plain("string".into(), flags)
}

fn nested(mode: &str, flags: &str, attributes: Value) -> Value {
    flagged(json!({"nested_type": {"nesting_mode": mode, "attributes": attributes}}), flags)
}

fn block(mode: &str, min: u32, max: u32, block: Value) -> Value {
    let mut nested = json!({"nesting_mode": mode, "block": block});
    for (key, limit) in [("min_items", min), ("max_items", max)].into_iter().filter(|l| l.1 > 0) {
        nested[key] = limit.into();
    }
    nested
}

fn described(mut base: Value, text: &str, kind: &str) -> Value {
    base["description"] = text.into();
    base["description_kind"] = kind.into();
    base
}

fn with(attributes: Value) -> Value {
    json!({"attributes": attributes})
}

fn schema(version: u32, block: Value) -> Value {
    json!({"version": version, "block": block})
}

fn texts(kind: &str) -> Value {
    let mut attributes = Map::new();
    for (at, text) in TEXTS.iter().enumerate() {
        for kind in ["plain", "markdown"] {
            attributes.insert(format!("{kind}_{at}"), described(string("optional"), text, kind));
        }
    }
    let mut old = string("optional deprecated");
    old["deprecation_message"] = TEXTS[0].into();
    attributes.insert("old".into(), old);
    let inner = described(json!({"deprecated": true}), TEXTS[1], "plain");
    let blocks = json!({"inner": block("list", 0, 0, inner)});
    described(json!({"attributes": attributes, "block_types": blocks}), TEXTS[0], kind)
}

fn names() -> Value {
    let usual = "type self self_ crate gen 2fa _a a a__b with computed connection __tf_fields";
    let mut attributes: Map<_, _> =
        usual.split(' ').map(|n| (n.into(), string("optional"))).collect();
    let hostile = ["maxAge", "max-age", "a\"b\n*/", "../../x", "é", "Self", "```"];
    let hostile: Map<_, _> = hostile.map(|name| (name.into(), "bool".into())).into_iter().collect();
    attributes.insert("hostile".into(), plain(json!(["object", hostile]), "optional"));
    for name in ["option", "string", "names", "names_input", "result"] {
        attributes
            .insert(name.into(), nested("single", "optional", json!({name: string("required")})));
    }
    with(attributes.into())
}

fn shapes() -> Value {
    let mixed =
        json!({"a": string("required"), "b": string("optional computed"), "c": string("computed")});
    let output = json!({"c": string("computed sensitive")});
    let wide: Map<_, _> = (0..25).map(|at| (format!("f{at}"), string("optional"))).collect();
    let leaf = || with(json!({"a": string("optional computed")}));
    json!({
        "attributes": {
            "any": plain("dynamic".into(), "optional"),
            "tuple": plain(json!(["tuple", ["bool", ["tuple", ["number"]], ["object", {}]]]), "required"),
            "deep": plain(json!(["map", ["set", ["object", {"a": ["list", ["object", {"b": "number"}]]}]]]), "optional computed"),
            "secret": string("required sensitive write_only"),
            "secrets": nested("list", "optional write_only", json!({"a": string("optional write_only")})),
            "single": nested("single", "required", mixed.clone()),
            "list": nested("list", "optional computed", mixed.clone()),
            "set": nested("set", "optional sensitive", mixed.clone()),
            "map": nested("map", "computed", json!({"inner": nested("list", "computed", output)})),
            "sloppy": nested("list", "computed", mixed),
        },
        "block_types": {
            "maybe": block("single", 0, 0, leaf()),
            "surely": block("single", 1, 1, leaf()),
            "at_most_one": block("list", 0, 1, with(wide.into())),
            "exactly_one": block("list", 1, 1, json!({"block_types": {"empty": block("list", 0, 1, json!({}))}})),
            "some": block("list", 2, 5, leaf()),
            "set_of_one": block("set", 1, 1, leaf()),
            "labelled": block("map", 0, 0, leaf()),
            "timeouts": block("single", 0, 0, with(json!({"default": string("optional")}))),
        },
    })
}

fn functions() -> Value {
    json!({
        "bool": {"return_type": "bool"},
        "camelCase": {"return_type": "dynamic", "variadic_parameter": {"name": "rest", "type": "dynamic"}},
        "match": {
            "summary": TEXTS[0],
            "description": TEXTS[1],
            "deprecation_message": TEXTS[3],
            "return_type": ["list", ["object", {"a": "number"}]],
            "parameters": [
                {"name": "type", "type": "string", "description": TEXTS[2], "is_nullable": true},
                {"name": "Options", "type": ["object", {"a": ["set", "string"]}]},
            ],
        },
    })
}

pub fn provider() -> Value {
    let small = || with(json!({"name": string("required")}));
    let limits = with(json!({"create": string("optional"), "delete": string("optional")}));
    let twin = json!({"block_types": {
        "rules": block("list", 0, 0, small()),
        "timeouts": block("single", 0, 0, limits),
    }});
    let identity = json!({"version": 2, "attributes": {
        "account": {"type": "string", "optional_for_import": true, "description": TEXTS[2]},
        "provider": {"type": ["list", "number"], "required_for_import": true},
    }});
    json!({
        "provider": schema(0, json!({
            "attributes": {"source": string("optional sensitive")},
            "block_types": {"odd": block("set", 0, 0, small())},
        })),
        "resource_schemas": {
            "odd": schema(0, small()),
            "odd_mod": schema(0, flagged(small(), "deprecated")),
            "odd_a_b_3": schema(0, small()),
            "odd_names": schema(0, names()),
            "odd_shapes": schema(3, shapes()),
            "odd_texts": schema(0, texts("plain")),
            "odd_twin_one": schema(0, twin.clone()),
            "odd_twin_two": schema(0, twin),
            "Other-Prefix": schema(0, json!({})),
        },
        "resource_identity_schemas": {"odd_shapes": identity},
        "list_resource_schemas": {"odd_shapes": schema(0, described(small(), TEXTS[4], "markdown"))},
        "data_source_schemas": {"odd_texts": schema(1, texts("markdown"))},
        "ephemeral_resource_schemas": {"odd_string": schema(0, with(json!({"a": string("computed")})))},
        "action_schemas": {"odd_action": {"block": with(json!({"a": string("optional write_only")}))}},
        "functions": functions(),
    })
}
