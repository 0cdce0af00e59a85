//! A rule about an unknown value waits until the value is known.

use provider_sdk_testing::{Cli, Workspace};

use super::marks::{assert_marked, assert_marked_anywhere};
use super::provider::server;

const LATER: &str = r#"
  resource terraform_data later {
    input = { none = null, text = "B", zero = 0, hosts = ["a", "b", "c"], pair = { b = "b" } }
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
fn a_null_element_is_refused_at_its_index_and_an_unknown_one_plans() {
    let config = r#"
      resource lang_related a {
        others = [
          { host = "a" },
          null,                 #! `others[1]`: must not be null
        ]
        pair_set = [null]       #! must not be null
        pair_map = {
          x = null              #! `pair_map["x"]`: must not be null
        }
      }
      resource lang_every_word a {
        name  = "a"
        disks = [null]          #! `disks[0]`: must not be null
      }"#;
    let mut tf = workspace(Cli::terraform(), config);
    assert_marked(config, tf.try_validate().unwrap_err().errors());

    let state = tf
        .config(
            r#"resource lang_related a {
              pair_set = [{ a = "a" }, local.later.pair]
              pair_map = { x = local.later.pair }
            }
            resource lang_nested a {
              list   = [{ host = "a" }, [{ host = "b" }][local.later.zero]]
              sparse = [null, local.later.none]
            }"#,
        )
        .apply();
    assert_eq!(state.get("lang_related.a.pair_map[\"x\"].b"), "b");
    assert_eq!(state.get("lang_nested.a.list[1].host"), "b");
    assert!(state.get("lang_nested.a.sparse[1]").is_null());
}
