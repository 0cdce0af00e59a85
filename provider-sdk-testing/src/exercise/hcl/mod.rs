//! Configurations in Terraform's language: taking resources out of them, and writing those back.

mod isolate;
mod read;
mod write;

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::structure::Body;
pub(crate) use isolate::isolate;
pub(crate) use read::{calls_module, resource_blocks};
pub(crate) use write::resource_body;

/// The member that holds, as source text, the parts of a block that are not its provider's
/// arguments: `count`, `lifecycle`, `dynamic` blocks and the like.
const VERBATIM: &str = "#verbatim";

pub(crate) fn parse(text: &str) -> Result<Body, String> {
    hcl_edit::parser::parse_body(text).map_err(|error| {
        // The parser's own message quotes the line, which may hold a secret.
        format!("line {}: {}", error.location().line(), error.message())
    })
}

/// `text` with only the line ends of `parts`, so that the rest keeps its line numbers.
pub(crate) fn without(text: &str, mut parts: Vec<Range<usize>>) -> String {
    let mut text = text.to_owned();
    parts.sort_by_key(|part| part.start);
    for part in parts.into_iter().rev() {
        let line_ends = "\n".repeat(text[part.clone()].matches('\n').count());
        text.replace_range(part, &line_ends);
    }
    text
}

fn source<'a>(text: &'a str, node: &impl Span) -> &'a str {
    text[node.span().unwrap_or_default()].trim()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::exercise::config::{has_reference, member};
    use crate::exercise::shape::{Description, ResourceType};

    fn thing() -> ResourceType {
        let text = json!({"type": "string", "optional": true});
        let rule = json!({"nesting_mode": "list", "block": {"attributes": {"port": text}}});
        let attributes: serde_json::Map<_, _> =
            ('a'..='h').map(|name| (name.to_string(), text.clone())).collect();
        let block = json!({"attributes": attributes, "block_types": {"rule": rule, "more": rule}});
        let schema = json!({"resource_schemas": {"thing": {"block": block}}}).to_string();
        ResourceType::find(
            "thing",
            &serde_json::from_str(&schema).unwrap(),
            &Description::default(),
        )
        .unwrap()
    }

    const BODY: &str = r#"{
  count = 2
  dynamic "more" {
    for_each = [1]
    content { port = 1 }
  }
  a = "$${literal} \"é\"\n"
  b = [1.50000000000000000001, -2, { "a b" = null, "for" = true }]
  c = "${var.prefix}-x"
  d = [other.one.id, "two"]
  e = <<-EOT
    text
  EOT
  f = jsonencode({ a = local.b })
  rule {
    port = count.index
  }
}
"#;

    #[test]
    fn a_block_is_written_as_it_was_read() {
        let shape = thing().shape;
        for line_end in ["\n", "\r\n"] {
            let text = format!("# é\nresource thing \"a\" {BODY}").replace('\n', line_end);
            let body = parse(&text).unwrap();
            let config = resource_blocks(&body)[0].config(&text, &shape);
            assert_eq!(resource_body(&shape, &config).replace('\r', ""), BODY);

            let names = ["a", "b", "c", "d", "e", "f", "rule", "more"].into_iter();
            let kept: Vec<_> = names.filter(|name| has_reference(member(&config, name))).collect();
            assert_eq!(kept, ["d", "f", "rule", "more"]);
        }
    }

    #[test]
    fn nothing_is_left_that_reaches_other_state_or_objects() {
        let hcl = r#"terraform {
              backend "s3" { bucket = "b" }
              cloud {}
              required_version = ">= 1"
            }
            import {
              to = thing.a
              id = "real"
            }
            resource "thing" "a" {
              lifecycle { prevent_destroy = true }
            }"#;
        let json = r#"{"terraform": [{"backend": {"s3": {}}, "cloud": {}, "required_version": "1"}],
            "import": [{"id": "real"}], "locals": {"backend_name": 1},
            "resource": {"thing": {"a": {"lifecycle": {"prevent_destroy": true}}}}}"#;
        for isolated in [isolate(hcl, false).unwrap(), isolate(json, true).unwrap()] {
            for gone in ["s3", "cloud", "real", "prevent_destroy"] {
                assert!(!isolated.contains(gone), "{isolated}");
            }
            assert!(isolated.contains("required_version") && isolated.contains("lifecycle"));
        }
        assert_eq!(isolate(hcl, false).unwrap().lines().count(), hcl.lines().count());
    }
}
