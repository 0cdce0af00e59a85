//! Provider-defined functions.

use std::fmt;
use std::net::Ipv4Addr;
use std::str::FromStr;
use std::time::Duration;

use provider_sdk::Protocol;
use provider_sdk::prelude::*;
use provider_sdk::value::Type;
use provider_sdk_testing::{Cli, Diagnostic};
use serde_json::json;

use super::cloud::Cloud;
use super::{both_protocols, every_client, on, terraform};

pub fn add_to(server: Server<Cloud>) -> Server<Cloud> {
    server
        .function::<greet>()
        .function::<total>()
        .function::<first>()
        .function::<same>()
        .function::<double>()
        .function::<endpoints>()
        .function::<divide>()
        .function::<later>()
        .function::<sign>()
        .function::<legacy_pi>()
}

/// Greets someone.
///
/// Without a name, it greets the world.
#[function]
fn greet(
    /// Whom to greet.
    name: Option<String>,
) -> String {
    format!("Hello, {}!", name.as_deref().unwrap_or("world"))
}

#[function]
fn total(start: u8, #[tf(variadic, each(range(1..=100)))] terms: Vec<u8>) -> Result<u8> {
    terms.iter().enumerate().try_fold(start, |sum, (at, term)| {
        sum.checked_add(*term).ok_or_else(|| Error::new("overflows").at(total::TERMS.index(at)))
    })
}

#[function]
fn first(#[tf(variadic)] values: Vec<Option<Dynamic>>) -> Option<Dynamic> {
    values.into_iter().flatten().next()
}

#[function]
fn same(value: Dynamic) -> Dynamic {
    value
}

#[derive(CustomType, PartialEq)]
struct Hex(u32);

impl FromStr for Hex {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u32::from_str_radix(text, 16).map(Self).map_err(|_| "must be hexadecimal")
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", self.0)
    }
}

#[function]
fn double(number: Hex) -> Hex {
    Hex(number.0 * 2)
}

#[derive(Object)]
struct Endpoint {
    host: Ipv4Addr,
    #[tf(default = 443, validate(range(1..)))]
    port: u16,
}

#[function]
fn endpoints(#[tf(validate(length(1..)))] list: Vec<Endpoint>) -> Vec<Endpoint> {
    list
}

#[function]
fn divide(dividend: i64, divisor: i64) -> Result<i64> {
    assert!(dividend != 13, "unlucky dividend");
    dividend.checked_div(divisor).ok_or_else(|| Error::new("must not be zero.").at(divide::DIVISOR))
}

#[function]
async fn later(text: String) -> Result<u32, std::num::ParseIntError> {
    tokio::time::sleep(Duration::from_millis(1)).await;
    text.parse()
}

#[function]
fn sign(#[tf(sensitive)] key: String) -> Result<String> {
    Err(Error::new(format!("{key} is revoked")))
}

#[function(name = "pi", deprecated = "Write the number.")]
fn legacy_pi() -> f64 {
    3.25
}

/// The source text that an error underlines.
fn underlined(error: &Diagnostic) -> &str {
    let snippet = error.snippet.as_ref().unwrap();
    &snippet.code[snippet.highlight_start_offset..snippet.highlight_end_offset]
}

#[test]
fn functions_take_and_return_every_kind_of_value() {
    let calls = [
        (r#"greet("Ada")"#, json!("Hello, Ada!")),
        ("greet(null)", json!("Hello, world!")),
        ("total(1)", json!(1)),
        (r#"total(1, 2, "3")"#, json!(6)),
        ("total(1, [2, 3, 4]...)", json!(10)),
        ("first()", json!(null)),
        (r#"first(tostring(null), [1, "a"], true)"#, json!([1, "a"])),
        (r#"same({ a = [1, null], b = toset(["x"]) })"#, json!({"a": [1, null], "b": ["x"]})),
        (r#"double("0A")"#, json!("14")),
        (
            r#"endpoints([{ host = "10.0.0.1", port = null }])"#,
            json!([{"host": "10.0.0.1", "port": 443}]),
        ),
        (r#"later("12")"#, json!(12)),
        ("pi()", json!(3.25)),
        ("greet(timestamp())", json!(null)),
    ];
    let list: String =
        calls.iter().map(|(call, _)| format!("provider::cloud::{call},\n")).collect();
    for (mut tf, _) in every_client() {
        let results = tf.eval(&format!("[{list}]")).elements();
        assert_eq!(results.len(), calls.len());
        for ((call, expected), result) in calls.iter().zip(&results).take(calls.len() - 1) {
            assert_eq!(result, expected, "{call}");
        }
        assert!(results.last().unwrap().is_unknown());
    }
}

#[test]
fn a_null_without_a_type_reaches_a_dynamic_parameter_only_in_terraform() {
    let call = "provider::cloud::first(null, 1)";
    assert_eq!(terraform().0.eval(call), 1);
    assert!(on(Cli::opentofu(), Protocol::V6).0.eval(call).is_unknown());
}

#[test]
fn an_error_points_at_its_argument() {
    // The call, the message, and the argument that is underlined.
    let failures = [
        ("divide(6, 0)", r#""divisor" parameter: must not be zero."#, Some("0")),
        ("divide(1.5, 2)", r#""dividend" parameter: must be a whole number"#, Some("1.5")),
        ("divide(null, 2)", "argument must not be null", Some("null")),
        ("total(1, 2, 101)", r#""terms" parameter: must be"#, Some("101")),
        ("total(200, 50, 9, 1)", r#""terms" parameter: overflows."#, Some("9")),
        (r#"double("xyz")"#, "must be hexadecimal", Some("xyz")),
        ("endpoints([])", r#""list" parameter: must have"#, Some("[")),
        (r#"endpoints([{ host = "nope", port = 1 }])"#, "[0].host: ", Some("[")),
        (r#"endpoints([{ host = "10.0.0.1", port = 0 }])"#, "[0].port: must be", Some("[")),
        (r#"later("x")"#, ": invalid digit found in string.", None),
        ("divide(13, 1)", "The provider panicked: unlucky dividend", None),
        (r#"sign(join("-", ["old", "key"]))"#, ": (sensitive value) is revoked.", None),
    ];
    let output = |(at, (call, ..)): (usize, &(&str, _, _))| {
        format!("output o{at} {{ value = provider::cloud::{call} }}\n")
    };
    let config: String = failures.iter().enumerate().map(output).collect();
    let clients = both_protocols().map(|(tf, _)| (tf, false));
    for (mut tf, is_opentofu) in clients.chain([(on(Cli::opentofu(), Protocol::V6).0, true)]) {
        let failure = tf.config(&config).try_plan().unwrap_err();
        assert_eq!(failure.errors().len(), failures.len(), "{failure}");
        for (at, (call, message, argument)) in failures.iter().enumerate() {
            let error = failure.errors().iter().find(|e| e.line() == Some(at + 1)).unwrap();
            assert!(error.contains(message), "{call}: {error}");
            assert_eq!(underlined(error), argument.unwrap_or(underlined(error)), "{call}");
            // OpenTofu blames the first argument for an error that names none.
            let blames_argument = error.summary == "Invalid function argument";
            assert_eq!(blames_argument, argument.is_some() || is_opentofu, "{error}");
        }
        assert!(!tf.log().contains("old-key"), "{}", tf.log());
    }
}

#[test]
fn signature_and_doc_comment_give_the_definition() {
    let schemas = terraform().0.schemas();
    let functions = &schemas.provider("cloud").functions;

    let definition = &functions["greet"];
    assert_eq!(definition.summary, "Greets someone.");
    assert_eq!(definition.description, "Greets someone.\n\nWithout a name, it greets the world.");
    let name = &definition.parameters[0];
    assert_eq!(
        (&*name.name, &*name.description, name.is_nullable),
        ("name", "Whom to greet.", true)
    );
    assert_eq!((&name.ty, &definition.return_type), (&Type::String, &Type::String));

    let terms = functions["total"].variadic_parameter.as_ref().unwrap();
    assert_eq!((&*terms.name, &terms.ty, terms.is_nullable), ("terms", &Type::Number, false));
    assert!(terms.description.contains("100"), "{}", terms.description);
    assert_eq!(functions["same"].return_type, Type::Dynamic);
    assert_eq!(functions["pi"].deprecation_message, "Write the number.");
}

#[test]
fn a_function_stays_a_rust_function() {
    assert_eq!(greet(Some("Ada".into())), "Hello, Ada!");
    assert_eq!(total(250, vec![5, 1]).unwrap_err().path().to_string(), "terms[1]");
}
