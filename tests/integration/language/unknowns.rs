//! A rule about an unknown value waits until the value is known.

use provider_sdk_testing::{Action, Cli, Workspace};
use serde_json::json;

use super::marks::{assert_marked, assert_marked_anywhere};
use super::provider::server;

const LATER: &str = r#"
  resource terraform_data later {
    input = { none = null, text = "B", zero = 0, hosts = ["a", "b", "c"], mount = { path = "b" } }
  }
  locals { later = terraform_data.later.output }"#;

fn workspace(cli: Cli, config: &str) -> Workspace {
    let mut tf = Workspace::on(cli, server());
    tf.file("later.tf", LATER).config(config);
    tf
}

/// A `counted` block with this many of each of its blocks, which is unknown until apply.
fn counted(name: &str, counts: [u8; 3]) -> String {
    let parts = ["list", "set", "lone"].into_iter().zip(counts).map(|(block, count)| {
        format!(
            "dynamic {block} {{
               for_each = slice(local.later.hosts, 0, {count})
               content {{ host = {block}.value }}
             }}\n"
        )
    });
    let parts: String = parts.collect();
    format!("resource lang_blocks {name} {{\ncounted {{\nsingle {{ host = 1 }}\n{parts}}}\n}}\n")
}

#[test]
fn block_counts_are_checked_at_apply() {
    // Terraform counts blocks as they are written. Only the SDK sees that equal ones merge.
    let merging = "resource lang_related merging {
        twice {
          rule { port = 1 }
          rule { port = local.later.zero + 1 }
        }
      }";
    let config = counted("fits", [1, 2, 1]) + &counted("few", [0; 3]) + &counted("many", [3, 3, 2]);
    for cli in Cli::both() {
        let mut tf = workspace(cli, &(config.clone() + merging));
        tf.plan();
        let failure = tf.saved_plan().try_apply().unwrap_err();
        for (block, max) in [("list", 2), ("set", 2), ("lone", 1)] {
            failure.error(&format!("At least 1 \"{block}\" blocks"));
            failure.error(&format!("No more than {max} \"{block}\" blocks"));
        }
        failure.error("Write at least 2 `rule` blocks, not 1.");
        assert_eq!(failure.errors().len(), 7, "{failure}");
        assert_eq!(tf.state().get("lang_blocks.fits.counted.set").elements().len(), 2);
    }
}

#[test]
fn rules_are_checked_at_apply() {
    let config = r#"
      resource lang_related turns_out_null {
        a        = "a"
        b        = local.later.none
        pair_set = [{ a = "a", b = local.later.none }]
        pair_map = { x = { a = "a", b = local.later.none } }
        pairs {
          a = "a"
          b = local.later.none
        }
        groups {
          a = 1
          b = local.later.none
          c = local.later.zero
          g = local.later.none
        }
      }
      resource lang_related turns_out_set {
        a        = "a"                                       #! arguments: `a` conflicts with `b`
        b        = local.later.text
        low      = 1
        high     = local.later.zero                          #! must not be below
        pair_map = { x = { a = "a", b = local.later.text } } #! `pair_map["x"].a`: `a` conflicts
        pairs {
          a = "a"                                            #! `pairs[0].a`: `a` conflicts
          b = local.later.text
        }
        pairs {
          b = local.later.none
          c = "c"                                            #! `c` requires `b`
        }
        groups {                                             #! at least one of
          a = 1
          b = local.later.zero                               #! exactly one of
          c = local.later.none
        }
        pair_set = [{ a = "a", b = local.later.text }]       #! `a` conflicts with `b`
        sums {
          x   = local.later.zero
          sum = 1                                            #! must equal the sum
        }
      }
      resource lang_checked a {
        between = local.later.zero                           #! from 1 to 10
        hosts   = ["B", local.later.text]                    #! repeats
        map     = { (local.later.text) = [1] }               #! the key
        color   = local.later.text                           #! must be `red`
      }"#;
    let checks: [fn(&str, &[_]); 2] = [assert_marked, assert_marked_anywhere];
    for (cli, check) in [Cli::terraform(), Cli::opentofu()].into_iter().zip(checks) {
        let mut tf = workspace(cli, config);
        tf.plan();
        check(config, tf.saved_plan().try_apply().unwrap_err().errors());
        assert_eq!(tf.state().get("lang_related.turns_out_null.a"), "a");
    }
}

#[test]
fn a_null_element_is_refused_at_its_index() {
    let config = r#"
      resource lang_mounts a {
        list = [
          { path = "a" },
          null,           #! `list[1]`: must not be null
          local.later.mount,
        ]
        set = [null]      #! must not be null
        map = {
          x = null        #! `map["x"]`: must not be null
        }
        sparse = [null]
      }"#;
    let mut tf = workspace(Cli::terraform(), config);
    assert_marked(config, tf.try_validate().unwrap_err().errors());
}

#[test]
fn an_unknown_element_plans_as_a_possible_replacement() {
    let config = |element: &str| {
        format!(
            r#"resource terraform_data later {{ input = {{ mount = {{ path = {element:?} }} }} }}
            locals {{ mount = terraform_data.later.output.mount }}
            resource lang_mounts list {{ list = [{{ path = "a" }}, local.mount] }}
            resource lang_mounts set {{ set = [{{ path = "a" }}, local.mount] }}
            resource lang_mounts map {{ map = {{ x = local.mount }} }}
            resource lang_mounts sparse {{ sparse = [null, local.mount] }}"#
        )
    };
    for cli in Cli::both() {
        let mut tf = Workspace::on(cli, server());
        assert_eq!(tf.config(config("b")).apply().get("lang_mounts.list.list[1].path"), "b");
        let state = tf.config(config("c")).apply();
        for name in ["list", "set", "map", "sparse"] {
            assert_eq!(tf.action(&format!("lang_mounts.{name}")), Action::Replace, "{name}");
        }
        assert_eq!(state.get("lang_mounts.sparse.sparse"), json!([null, {"path": "c"}]));
    }
}
