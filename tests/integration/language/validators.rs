//! Every validator: one run reports all mistakes, each at its own line.

use provider_sdk_testing::{Cli, Workspace};

use super::marks::{assert_marked, assert_marked_anywhere};
use super::provider::server;

#[test]
fn values_at_the_limits_pass() {
    let config = r#"
      resource lang_checked omitted {}
      resource lang_checked a {
        between    = 10
        fraction   = 0
        number     = 5
        wait       = "1m"
        characters = "ééé"
        bytes      = "éa"
        choice     = "b"
        user       = "ada"
        port       = 443
        agreed     = true
        color      = "red"
        word       = "abc"
        either     = "12"
        warned     = "a" #! Discouraged
        function   = "a"
        closure    = 12
        own        = 15
        hosts      = ["a", "b", "c"]
        spellings  = ["a", "B"]
        sparse     = [1]
        set        = ["a", "b"]
        map        = { a = [99] }
        rule { port = 1 }
      }
      resource lang_related a {
        low    = 1
        high   = 1
        first  = { host = "a", port = 1 }
        others = [{ host = "b" }]
        b      = "b"
        c      = "c"
        groups {
          a = 1
          c = 1
          d = 1
          g = 1
          h = 1
        }
        sums {
          x       = 2
          y       = 3
          ceiling = 5
          floor   = 5
          sum     = 5
          product = 6
        }
      }
      resource lang_related fractions {
        password = "a" #! Prefer `password_wo`
        sums {
          x       = 0.1
          y       = 0.2
          ceiling = 0.3
          floor   = 0.3
          sum     = 0.3
          product = 0.02
        }
      }"#;
    let mut tf = Workspace::new(server());
    tf.config(config).validate();
    assert_marked(config, tf.warnings());
}

#[test]
fn each_broken_value_rule_is_reported_at_its_line() {
    let config = r#"
      resource lang_checked a {
        between    = 11          #! must be from 1 to 10
        fraction   = 1           #! must be at least 0 and less than 1
        number     = 4.999       #! must be at least 5
        wait       = "61s"       #! must be at most "1m"
        characters = "é"         #! must have from 2 to 3 characters
        bytes      = "éé"        #! must have less than 4 bytes
        choice     = "A"         #! must be `"a"` or `"b"`
        user       = "ROOT"      #! must not be `"root"`, in any case
        port       = 81          #! must be `80` or `443`
        agreed     = false       #! must be `true`
        color      = "dark-blue" #! must not be `"dark-blue"`
        word       = "ABCD"      #! must match `^[a-z]+$` #! at most 3 characters
        either     = "1"         #! must be `"auto"`, or must have at least 2 characters
        function   = "A"         #! "A" must be in lower case
        closure    = 13          #! must not be unlucky
        own        = 7           #! must be a multiple of 5
        hosts = [                #! must have from 1 to 3 elements
          "a",
          "",                    #! `hosts[1]`: must have at least 1 character
          "a",                   #! `hosts[2]`: repeats an earlier element
          "b",
        ]
        spellings = ["a", "A"]   #! `spellings[1]`: repeats
        sparse = [
          null,                  #! `sparse[0]`: must not be null
          0,                     #! `sparse[1]`: must be at least 1
        ]
        set = ["A", "B", "c"]    #! at most 2 elements #! "A" must be #! "B" must be
        map = {
          Upper = [1]            #! `map["Upper"]`: the key: "Upper" must be in lower case
          empty = []             #! `map["empty"]`: must have at least 1 element
        }
        rule { port = 1 }
        rule { port = 0 }        #! `rule[1].port`: must be at least 1
        rules = { a = { port = 0 } } #! `rules["a"].port`
      }
      resource lang_checked b {  #! .port`: must be at least 1
        map = { a = [1, 100] }   #! `map["a"][1]`: must be less than 100
        rule_set { port = 0 }
      }"#;
    let mut tf = Workspace::new(server());
    assert_marked(config, tf.config(config).try_validate().unwrap_err().errors());
    assert_marked_anywhere(config, tf.cli(Cli::opentofu()).try_validate().unwrap_err().errors());
}

#[test]
fn each_broken_rule_among_fields_is_reported_at_its_line() {
    let config = r#"
      resource lang_related a {
        name   = "admin"    #! is reserved
        low    = 2
        high   = 1          #! must not be below `low`
        first  = { host = "a", port = 1 }
        others = [{ host = "b", port = 2 }] #! at most one of `first.port` and `others[*].port`
        a      = "a"        #! `a` conflicts with `b`
        b      = "b"
        pairs {
          c = "c"           #! `c` requires `b`
        }
        groups {            #! exactly one of `a` and `b` #! at least one of `c` and `d`
        }
        groups {
          a = 1
          b = 1             #! exactly one of `a` and `b`
          c = 1
          e = 1
          f = 1             #! at most one of `e` and `f`
          g = 1             #! all or none of `g` and `h`
        }
        sums {
          x       = 2
          y       = 3
          ceiling = 4       #! at least the sum of `x` and `y`
          floor   = 6       #! at most the sum
          sum     = 5.001   #! must equal the sum
          product = 5       #! must equal the product
        }
      }
      resource lang_every_word a {
        name = null         #! `name` is required
        id   = "mine"       #! The provider computes `id`
        disks = [
          { name = "a" },
          { name = "a" },   #! Another element has the same `name`
        ]
        timeouts { create = "soon" } #! must be a duration
      }
      data lang_zone a {
        name = "admin"      #! is reserved
      }"#;
    let failure = Workspace::new(server()).config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
}

#[test]
fn a_sensitive_value_is_never_quoted() {
    let config = r#"
      resource lang_secretive a {
        password    = "Hunter1"           #! must be in lower case
        write_only  = "Q"                 #! must be in lower case
        parsed      = "Hunter 2"          #! has a space
        map         = { Hunter3 = "Hunter4" } #! the key #! `map`: "(sensitive value)" must
        json        = "[\"Hunter5\"]"     #! must be JSON
        credentials = { key = "Hunter6" } #! must be in lower case
        whole       = "Hunter7"           #! is refused
        vault { key = "Hunter8" }         #! must be in lower case
      }"#;
    let mut tf = Workspace::new(server());
    let failure = tf.env("TF_LOG", "trace").config(config).try_validate().unwrap_err();
    assert_marked(config, failure.errors());
    let said = failure.errors().iter().map(|error| format!("{} {}", error.summary, error.detail));
    for text in said.chain([tf.log().to_owned()]) {
        assert!(!text.contains("Hunter") && !text.contains("\"Q\""), "{text}");
    }
}

#[test]
fn deprecation_waits_for_a_value_that_is_known_and_not_null() {
    let config = r#"
      resource terraform_data later { input = { text = "a", none = null } }
      resource lang_legacy set {  #! Use `lang_scalars`
        old      = "a"            #! Use `new`
        old_type = { inner = 1 }  #! This type is going away #! Nothing reads it
        old_block { port = 1 }    #! A later version of the provider may remove it
      }
      resource lang_legacy unset { #! Use `lang_scalars`
        old = null
      }
      resource lang_legacy later { #! Use `lang_scalars`
        old      = terraform_data.later.output.text
        old_type = terraform_data.later.output.none
      }"#;
    let mut tf = Workspace::new(server());
    tf.config(config).validate();
    assert_marked(config, tf.warnings());

    tf.unchecked().apply();
    let about_later = tf.warnings().iter().filter(|warning| warning.line() > Some(11));
    let lines: Vec<_> = about_later.map(|warning| warning.source_line()).collect();
    assert_eq!(lines, ["old      = terraform_data.later.output.text"]);
}
