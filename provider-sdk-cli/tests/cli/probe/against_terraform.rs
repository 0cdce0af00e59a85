//! The words that probing writes for Go providers, against what Terraform plans with those.
//!
//! Each argument gets two resources: one whose value changes, and one that gains the argument. The
//! values here are not the probe's samples.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{Ipv4Addr, SocketAddr};

use provider_sdk_testing::{Installer, Plugin, Workspace};
use serde_json::{Value as Json, json};

use super::words::Ported;
use crate::port::{port, printed_schema};
use crate::support::Scratch;

/// Two values for the arguments that do not take just any.
fn special_values(name: &str) -> Option<Json> {
    let of_both = |resource: &str, attribute: &str| {
        json!([0, 1].map(|index| format!("${{{resource}.fixture[{index}].{attribute}}}")))
    };
    Some(match name {
        "length" | "max" | "validity_period_hours" => json!([20, 21]),
        "algorithm" => json!(["ECDSA", "ED25519"]),
        "ecdsa_curve" => json!(["P256", "P384"]),
        "allowed_uses" => json!([["cert_signing"], ["server_auth"]]),
        "ip_addresses" => json!([["192.0.2.7"], ["192.0.2.8"]]),
        "private_key_pem" | "ca_private_key_pem" => of_both("tls_private_key", "private_key_pem"),
        "cert_request_pem" => of_both("tls_cert_request", "cert_request_pem"),
        "ca_cert_pem" => of_both("tls_self_signed_cert", "cert_pem"),
        "object_type" => json!(["table", "sequence"]),
        "parallel" => json!(["SAFE", "RESTRICTED"]),
        "volatility" => json!(["STABLE", "IMMUTABLE"]),
        _ => return None,
    })
}

/// What the certificates' arguments refer to.
const TLS_FIXTURES: &str = r#"
    resource "tls_private_key" "fixture" {
      count     = 2
      algorithm = "ED25519"
    }
    resource "tls_cert_request" "fixture" {
      count           = 2
      private_key_pem = tls_private_key.fixture[count.index].private_key_pem
      subject {
        common_name = "leaf"
      }
    }
    resource "tls_self_signed_cert" "fixture" {
      count                 = 2
      private_key_pem       = tls_private_key.fixture[0].private_key_pem
      is_ca_certificate     = true
      validity_period_hours = 100 + count.index
      allowed_uses          = ["cert_signing"]
      subject {
        common_name = "ca"
      }
    }
"#;

fn values(name: &str, attribute: &Json) -> Json {
    special_values(name).unwrap_or_else(|| match &attribute["type"] {
        ty if ty == "bool" => json!([true, false]),
        ty if ty == "number" => json!([4, 3]),
        ty if ty == "string" => json!(["one", "two"]),
        ty if ty[0] == "map" => json!([{"k": "one"}, {"k": "two"}]),
        _ => json!([["one"], ["two"]]),
    })
}

fn entries(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

/// One resource, whose configuration goes from `before` to `after`.
struct Edit {
    resource: String,
    /// Such as `subject.country`.
    path: String,
    before: Json,
    after: Json,
}

fn required(block: &Json) -> Json {
    let required = entries(&block["attributes"]).filter(|(_, schema)| schema["required"] == true);
    let mut config: Json =
        required.map(|(name, schema)| (name, values(name, schema)[0].clone())).collect();
    // What a self-signed certificate needs before it can be its own authority.
    if !block["attributes"]["set_authority_key_id"].is_null() {
        config["subject"] = json!([{"common_name": "ca"}]);
    }
    config
}

fn edits_in(resource: &str, block: &Json) -> Vec<Edit> {
    let smallest = required(block);
    let mut edits = Vec::new();
    for (name, schema) in entries(&block["attributes"]) {
        let is_argument = schema["required"] == true || schema["optional"] == true;
        if !is_argument || name == "id" || schema["write_only"] == true {
            continue;
        }
        let mut without = smallest.clone();
        match &**name {
            "set_authority_key_id" => without["set_subject_key_id"] = json!(true),
            "max_path_length" => without["is_ca_certificate"] = json!(true),
            _ => {}
        }
        let [first, second] = [0, 1].map(|index| {
            let mut config = without.clone();
            config[name] = values(name, schema)[index].clone();
            if let Some(secret) = name.strip_suffix("_version").filter(|rest| rest.ends_with("_wo"))
            {
                config[secret] = json!("secret");
            }

            config
        });
        let mut pairs = vec![(first.clone(), second)];
        if schema["optional"] == true {
            pairs.push((without, first));
        }
        edits.extend(pairs.into_iter().map(|(before, after)| Edit {
            resource: resource.into(),
            path: name.clone(),
            before,
            after,
        }));
    }
    for (name, nested) in entries(&block["block_types"]) {
        let around = |inner: Json| {
            let mut config = smallest.clone();
            config[name] = json!([inner]);
            config
        };
        edits.extend(edits_in(resource, &nested["block"]).into_iter().map(|edit| Edit {
            path: format!("{name}.{}", edit.path),
            before: around(edit.before),
            after: around(edit.after),
            ..edit
        }));
    }
    edits
}

/// Plans one side of each edit, and returns the changes in the same order.
fn plan(tf: &mut Workspace, edits: &[Edit], side: fn(&Edit) -> &Json) -> Vec<Json> {
    let mut resources = json!({});
    for (index, edit) in edits.iter().enumerate() {
        resources[&edit.resource][format!("r{index}")] = side(edit).clone();
    }
    tf.file("edits.tf.json", json!({"resource": resources}).to_string());
    let planned = tf.run(&["plan", "-refresh=false", "-no-color", "-out=plan"]);
    assert!(planned.success(), "{}", planned.stderr);
    let shown: Json = serde_json::from_str(&tf.run(&["show", "-json", "plan"]).stdout).unwrap();
    let changes = shown["resource_changes"].as_array().unwrap();
    let change = |index| changes.iter().find(|each| each["name"] == format!("r{index}")).unwrap();
    (0..edits.len()).map(|index| change(index)["change"].clone()).collect()
}

/// The state that the planned creates might leave, for a provider that has no server here.
fn imagined_state(source: &str, schemas: &Json, edits: &[Edit], creates: &[Json]) -> String {
    let resources = edits.iter().zip(creates).enumerate().map(|(index, (edit, create))| {
        let mut attributes = create["after"].clone();
        for (name, schema) in entries(&schemas[&edit.resource]["block"]["attributes"]) {
            if create["after_unknown"][name] == true {
                attributes[name] = values(name, schema)[1].clone();
            }
        }
        json!({
            "mode": "managed",
            "type": edit.resource,
            "name": format!("r{index}"),
            "provider": format!("provider[\"{source}\"]"),
            "instances": [{"attributes": attributes}],
        })
    });
    let resources: Json = resources.collect();
    json!({"version": 4, "serial": 1, "lineage": "test", "resources": resources}).to_string()
}

fn at<'a>(object: &'a Json, path: &str) -> &'a Json {
    object.pointer(&format!("/{}", path.replace('.', "/0/"))).unwrap_or(&Json::Null)
}

/// How many of the things that Terraform showed have their word.
#[derive(Debug, Default)]
struct Tally {
    found: usize,
    missed: Vec<String>,
}

impl Tally {
    fn add(&mut self, place: String, is_found: bool) {
        if is_found { self.found += 1 } else { self.missed.push(place) }
    }
}

/// Terraform's plans for one provider, beside the port.
struct Comparison {
    ported: Ported,
    edits: Vec<Edit>,
    creates: Vec<Json>,
    updates: Vec<Json>,
}

impl Comparison {
    fn arguments(&self) -> BTreeSet<(&str, &str)> {
        self.edits.iter().map(|edit| (&*edit.resource, &*edit.path)).collect()
    }

    fn has_word(&self, resource: &str, path: &str, word: &str) -> bool {
        self.ported.words(resource, path).split(", ").any(|each| each == word)
    }

    fn check_defaults(&self) -> Tally {
        let mut tally = Tally::default();
        for (resource, path) in self.arguments() {
            let omits = |edit: &Edit| {
                let has_block = path.split_once('.').is_none_or(|(b, _)| !edit.before[b].is_null());
                edit.resource == resource && has_block && at(&edit.before, path).is_null()
            };
            let omitting = self.edits.iter().zip(&self.creates).filter(|(edit, _)| omits(edit));
            let planned: Vec<&Json> = omitting.map(|(_, plan)| at(&plan["after"], path)).collect();
            let words = self.ported.words(resource, path);
            let is_written = words.starts_with("default = ");
            for value in planned.iter().filter(|_| is_written) {
                let literal = match value {
                    Json::Number(number) => format!("Number::from({number})"),
                    other => other.to_string(),
                };
                let expected = format!("default = {literal},");
                assert!(format!("{words},").starts_with(&expected), "{resource}.{path}: {value}");
            }
            assert!(!is_written || !planned.is_empty(), "{resource}.{path} was never omitted");
            if planned.iter().any(|value| !value.is_null() && **value != json!([])) {
                tally.add(format!("{resource}.{path}"), is_written);
            }
        }
        tally
    }

    fn check_replacements(&self) -> Tally {
        let mut outcomes: BTreeMap<(&str, &str), Vec<bool>> = BTreeMap::new();
        for (edit, update) in self.edits.iter().zip(&self.updates) {
            // Setting an argument to its default is no change.
            if at(&update["before"], &edit.path) != at(&update["after"], &edit.path) {
                let replaces = update["actions"] != json!(["update"]);
                outcomes.entry((&edit.resource, &edit.path)).or_default().push(replaces);
            }
        }
        let mut tally = Tally::default();
        for (resource, path) in self.arguments() {
            let outer = path.split('.').next().unwrap();
            let is_written = [path, outer].iter().any(|at| self.has_word(resource, at, "replace"));
            let seen = outcomes.remove(&(resource, path)).unwrap_or_default();
            let always_replaces = seen.contains(&true) && !seen.contains(&false);
            assert!(always_replaces || !is_written, "{resource}.{path} has `replace`: {seen:?}");
            if seen.contains(&true) {
                tally.add(format!("{resource}.{path}"), is_written);
            }
        }
        tally
    }

    /// Returns how many values were seen to stay as `stable` says.
    fn check_stable_values(&self) -> usize {
        let mut kept = BTreeSet::new();
        for (edit, update) in self.edits.iter().zip(&self.updates) {
            let names =
                entries(&update["before"]).filter(|_| update["actions"] == json!(["update"]));
            for (name, before) in names.filter(|(name, _)| edit.after[name].is_null()) {
                if self.has_word(&edit.resource, name, "stable") {
                    assert_ne!(update["after_unknown"][name], true, "{}.{name}", edit.resource);
                    assert_eq!(update["after"][name], *before, "{}.{name}", edit.resource);
                    kept.insert((&edit.resource, name));
                }
            }
        }
        kept.len()
    }

    /// Terraform must accept each listed value and refuse another. Returns the number of lists.
    fn check_allowed_values(&self, tf: &mut Workspace) -> usize {
        let mut resources = json!({});
        let mut expected = BTreeSet::new();
        for (resource, path) in self.arguments() {
            let words = self.ported.words(resource, path);
            let Some((_, list)) = words.split_once("one_of(") else { continue };
            let list = &list[..=list.find(']').unwrap()];
            let list: Vec<String> = serde_json::from_str(list).unwrap();
            let edit =
                self.edits.iter().find(|e| e.resource == resource && e.path == path).unwrap();
            let ignores_case = words.contains("ignore_case");
            let other_case = [list[0].to_uppercase(), list[0].to_lowercase()];
            let other_case = other_case.into_iter().find(|value| !list.contains(value)).unwrap();
            let mut cases: Vec<_> = list.into_iter().map(|value| (value, true)).collect();
            cases.extend([("other".into(), false), (other_case, ignores_case)]);
            for (index, (value, is_allowed)) in cases.into_iter().enumerate() {
                let mut config = edit.after.clone();
                config[path] = if config[path].is_array() { json!([value]) } else { json!(value) };
                resources[resource][format!("{path}{index}")] = config;
                expected.extend((!is_allowed).then(|| format!("{resource}.{path}{index}")));
            }
        }
        if expected.is_empty() {
            return 0;
        }
        tf.file("edits.tf.json", json!({"resource": resources}).to_string());
        let validated: Json = serde_json::from_str(&tf.run(&["validate", "-json"]).stdout).unwrap();
        let errors = validated["diagnostics"].as_array().unwrap().iter();
        let errors = errors.filter(|each| each["severity"] == "error");
        let refused: BTreeSet<_> =
            errors.map(|each| each["address"].as_str().unwrap().into()).collect();
        assert_eq!(refused, expected);
        let has_list =
            |(resource, path): &(&str, &str)| self.ported.words(resource, path).contains("one_of");
        self.arguments().into_iter().filter(has_list).count()
    }
}

/// Checks that no word is wrong, and that 90% of the defaults and replacing arguments have theirs.
/// Returns those that do not.
fn compare(name: &str, version: &str, fixtures: &str) -> Vec<String> {
    let binary = Installer::new().conda_provider(name, version).unwrap();
    let mut tf = Workspace::new(Plugin::binary_as(name, &binary));
    let printed = printed_schema(tf.config(fixtures));
    let scratch = Scratch::new();
    port(&scratch, &printed, &["--probe", super::text(&binary)]).exits(0);

    let source = format!("registry.terraform.io/hashicorp/{name}");
    let schema: Json = serde_json::from_str(&printed).unwrap();
    let schemas = &schema["provider_schemas"][&source]["resource_schemas"];
    let resources = entries(schemas);
    let edits: Vec<_> = resources.flat_map(|(name, each)| edits_in(name, &each["block"])).collect();
    let creates = plan(&mut tf, &edits, |edit| &edit.before);
    if name == "postgresql" {
        tf.set_raw_state(imagined_state(&source, schemas, &edits, &creates));
    } else {
        let applied = tf.run(&["apply", "-no-color", "plan"]);
        assert!(applied.success(), "{}", applied.stderr);
    }
    let updates = plan(&mut tf, &edits, |edit| &edit.after);
    tf.forget();

    let comparison =
        Comparison { ported: Ported::read(&scratch.path("out")), edits, creates, updates };
    let defaults = comparison.check_defaults();
    let replacing = comparison.check_replacements();
    let stable = comparison.check_stable_values();
    let lists = comparison.check_allowed_values(&mut tf);
    let missed = [defaults.missed, replacing.missed].concat();
    assert!(defaults.found + replacing.found >= 9 * missed.len(), "under 90% found: {missed:?}");
    assert!(replacing.found > 0);
    println!(
        "{name}: confirmed {} defaults, {} replacing arguments, {stable} stable values and {lists} \
         lists; missed {missed:?}",
        defaults.found, replacing.found
    );
    missed
}

#[test]
fn null() {
    assert!(compare("null", "3.3.0", "").is_empty());
}

#[test]
fn random() {
    // Each of the two takes the other's value, so a fixed default would be wrong.
    assert_eq!(
        compare("random", "3.9.0", ""),
        [
            "random_password.number",
            "random_password.numeric",
            "random_string.number",
            "random_string.numeric"
        ]
    );
}

#[test]
fn tls() {
    compare("tls", "4.3.0", TLS_FIXTURES);
}

#[test]
fn postgresql() {
    // The provider connects only to read and to apply. Should it try, this port refuses.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).unwrap();
    let port = closed.local_addr().unwrap().port();
    let provider = format!("provider \"postgresql\" {{\n host = \"127.0.0.1\"\n port = {port}\n}}");
    compare("postgresql", "1.26.0", &provider);
}
