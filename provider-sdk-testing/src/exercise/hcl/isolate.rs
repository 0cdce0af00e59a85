//! Takes out of a file whatever would reach the user's own state or objects, or keep the
//! exerciser from destroying its own.

use hcl_edit::Span;
use provider_sdk::value::Value;

use super::{parse, without};
use crate::exercise::config::children_mut;

/// The blocks in `terraform` that say where and how the state is kept.
const STATE_SETTINGS: [&str; 4] = ["backend", "cloud", "encryption", "state_store"];

pub(crate) fn isolate(text: &str, is_json: bool) -> Result<String, String> {
    let text = text.trim_start_matches('\u{FEFF}');
    if is_json { isolate_json(text) } else { isolate_hcl(text) }
}

fn isolate_hcl(text: &str) -> Result<String, String> {
    let body = parse(text)?;
    // An import would adopt a real object, which the exerciser would then change and destroy.
    let imports = body.get_blocks("import").map(Span::span);
    let settings = body
        .get_blocks("terraform")
        .flat_map(|terraform| terraform.body.blocks())
        .filter(|block| STATE_SETTINGS.contains(&block.ident.as_str()))
        .map(Span::span);
    let guards = body
        .get_blocks("resource")
        .flat_map(|resource| resource.body.get_blocks("lifecycle"))
        .filter_map(|lifecycle| lifecycle.body.get_attribute("prevent_destroy"))
        .map(Span::span);
    let parts: Option<Vec<_>> = imports.chain(settings).chain(guards).collect();
    Ok(without(text, parts.ok_or("the parser does not say where its blocks are")?))
}

fn isolate_json(text: &str) -> Result<String, String> {
    let mut file = Value::from_plain_json(text).map_err(|error| error.to_string())?;
    remove(&mut file, &["import"]);
    for name in STATE_SETTINGS {
        remove(&mut file, &["terraform", name]);
    }
    remove(&mut file, &["resource", "*", "*", "lifecycle", "prevent_destroy"]);
    file.to_plain_json().map_err(|error| error.to_string())
}

/// Removes the members at `path`. At any level, an array may stand for several objects.
fn remove(json: &mut Value, path: &[&str]) {
    match (json, path) {
        (Value::Object(members), [name]) => drop(members.remove(name)),
        (Value::Object(members), [name, rest @ ..]) => {
            let named = members.iter_mut().filter(|(key, _)| key == name || *name == "*");
            named.for_each(|(_, member)| remove(member, rest));
        }
        (other, _) => children_mut(other).into_iter().for_each(|item| remove(item, path)),
    }
}
