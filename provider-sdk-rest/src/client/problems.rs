//! Finds the API's own words in the body of an error.

use std::collections::BTreeMap;
use std::fmt;

use provider_sdk::api::Document;

use super::template::text_of;

pub(super) type Reader = fn(&Document) -> Vec<Problem>;

/// Keys that hold text for people, or more problems.
const MESSAGE_KEYS: [&str; 19] = [
    "title",
    "error",
    "message",
    "messages",
    "msg",
    "errormessage",
    "errormessages",
    "errordescription",
    "errorsummary",
    "errorcauses",
    "description",
    "reason",
    "detail",
    "details",
    "errors",
    "fields",
    "fieldviolations",
    "invalidparams",
    "nonfielderrors",
];

/// Places that name the field at fault.
const FIELD_PLACES: [&str; 7] =
    ["field", "param", "pointer", "source.pointer", "property", "loc", "target"];

/// One thing that the API objects to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The API's words.
    pub message: String,
    /// The field at fault as the API names it: `a.b`, `a[0].b` or `/a/0/b`.
    pub field: Option<String>,
}

impl Problem {
    /// A problem with no one field.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), field: None }
    }

    /// Names the field at fault.
    #[must_use]
    pub fn at(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into());
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.field {
            Some(field) => write!(f, "{field}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// Reads the formats that are in wide use; the tests show them.
pub(super) fn in_usual_places(body: &Document) -> Vec<Problem> {
    let mut problems = Vec::new();
    collect(body, None, &mut problems);
    problems.dedup();
    problems
}

fn collect(part: &Document, field: Option<&str>, problems: &mut Vec<Problem>) {
    match part {
        Document::String(text) if !text.trim().is_empty() => {
            problems.push(Problem { message: text.trim().into(), field: field.map(Into::into) });
        }
        Document::Array(items) => items.iter().for_each(|item| collect(item, field, problems)),
        Document::Object(members) => {
            let named = field_named_in(part);
            let count_before = problems.len();
            collect_members(members, named.as_deref().or(field), problems);
            if let Some(field) = named.filter(|_| problems.len() == count_before) {
                let code = part.get("code").and_then(text_of).filter(|it| !it.trim().is_empty());
                problems.push(Problem::new(code.unwrap_or_else(|| "not valid".into())).at(field));
            }
        }
        _ => {}
    }
}

fn collect_members(
    members: &BTreeMap<String, Document>,
    field: Option<&str>,
    problems: &mut Vec<Problem>,
) {
    let rank = |key: &str| {
        let plain = key.replace(['_', '-'], "").to_ascii_lowercase();
        MESSAGE_KEYS.iter().position(|known| *known == plain)
    };
    // In `{"name": ["is taken"]}` the keys are fields, even one that is called `description`.
    let is_list_of_texts = |value: &Document| {
        !value.items().is_empty() && value.items().iter().all(|item| item.as_str().is_some())
    };
    let is_by_field = members.values().all(is_list_of_texts);
    let mut in_order: Vec<_> = members.iter().collect();
    in_order.sort_by_key(|(key, _)| rank(key));
    for (key, value) in in_order {
        let may_be_a_field = rank(key).is_none() || ["title", "description"].contains(&&**key);
        if is_by_field && may_be_a_field {
            collect(value, Some(key), problems);
        } else if rank(key).is_some() {
            collect(value, field, problems);
        }
    }
}

fn field_named_in(problem: &Document) -> Option<String> {
    // Beside these keys `name` is a field's; elsewhere it is the error's.
    let name_is_field = ["reason", "messages"].iter().any(|key| problem.get(key).is_some());
    let mut places = FIELD_PLACES.into_iter().chain(name_is_field.then_some("name"));
    let field = match places.find_map(|place| problem.get(place))? {
        Document::Array(steps) => {
            let steps: Vec<_> = steps.iter().filter_map(text_of).collect();
            steps.join(".").trim_start_matches("body.").to_owned()
        }
        other => other.as_str()?.trim_start_matches('#').to_owned(),
    };
    (!field.is_empty()).then_some(field)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_formats_are_read() {
        for (body, expected) in [
            (r#""no""#, "no"),
            (r#"{"message":"no","url":"https://example.com"}"#, "no"),
            (r#"{"error":"invalid_client","error_description":"no"}"#, "invalid_client; no"),
            (r#"{"error":{"message":"no","param":"size"}}"#, "size: no"),
            (
                r#"{"message":"Failed","errors":[{"field":"a","code":"missing"}]}"#,
                "Failed; a: missing",
            ),
            (r#"{"errors":[{"field":"a","code":""}]}"#, "a: not valid"),
            (r#"{"errors":[{"field":"a","code":" ","message":""}]}"#, "a: not valid"),
            (r#"{"title":"Bad","invalid-params":[{"name":"age","reason":"no"}]}"#, "Bad; age: no"),
            (r##"{"errors":[{"detail":"no","pointer":"#/a/0"}]}"##, "/a/0: no"),
            (r#"{"errors":[{"detail":"no","source":{"pointer":"/a"}}]}"#, "/a: no"),
            (r#"{"detail":[{"loc":["body","rules",0,"port"],"msg":"no"}]}"#, "rules.0.port: no"),
            (r#"{"errors":{"name":["is taken","is short"]}}"#, "name: is taken; name: is short"),
            (
                r#"{"description":["is long"],"non_field_errors":["no"]}"#,
                "description: is long; no",
            ),
            (r#"{"error":{"details":{"fields":[{"name":"a","messages":["no"]}]}}}"#, "a: no"),
            (
                r#"{"error":{"details":[{"fieldViolations":[{"field":"a","description":"no"}]}]}}"#,
                "a: no",
            ),
            (r#"{"name":"NotFoundError","Message":"no"}"#, "no"),
            (r#"{"errors":["no"]}"#, "no"),
            (r#"{"status":7}"#, ""),
        ] {
            let problems = in_usual_places(&body.parse().unwrap());
            let problems: Vec<_> = problems.iter().map(Problem::to_string).collect();
            assert_eq!(problems.join("; "), expected, "{body}");
        }
    }
}
