//! The provider block is the child's, and Rust reads a part of it.

use provider_sdk::Fallback;
use provider_sdk::prelude::*;
use provider_sdk_testing::Workspace;

use super::{ELDER, NOTE, elder, keep_journal, machine, noted};

#[derive(Provider)]
#[tf(name = "elder")]
struct Subset {
    retries: Option<u32>,
    #[tf(block)]
    login: Vec<Login>,
}

#[derive(Object)]
struct Login {
    user: String,
}

#[derive(Object)]
struct Meta {
    release: u32,
}

impl Configure for Subset {
    type Client = String;

    async fn configure(req: Setup<Self>) -> Result<String> {
        Ok(format!("{:?} {}", req.input.retries, req.input.login[0].user))
    }
}

#[derive(DataSource)]
struct Settings {
    #[tf(computed)]
    seen: String,
}

impl Lookup for Settings {
    type Client = String;

    async fn read(client: &String, req: Fetch<Self>) -> Result<Self> {
        let release = req.context.provider_meta::<Meta>()?.map(|meta| meta.release);
        Ok(Self { seen: format!("{client} {release:?}") })
    }
}

#[test]
fn each_side_reads_its_part_at_any_depth() {
    let server = Server::new::<Subset>().provider_meta::<Meta>().data_source::<Settings>();
    let mut tf = Workspace::new(server.fallback(Fallback::at(ELDER)));
    keep_journal(&mut tf);
    tf.config(
        r#"terraform {
          provider_meta elder {
            module  = "shop"
            release = 4
          }
        }
        provider elder {
          region  = "north"
          retries = 3
          login {
            user   = "ada"
            scopes = ["read", "write"]
          }
        }
        data elder_settings rust {}
        data elder_region childs {}"#,
    );
    let state = tf.apply();
    assert_eq!(state.get("data.elder_settings.rust.seen"), "Some(3) ada Some(4)");
    assert_eq!(state.get("data.elder_region.childs.name"), "north");
    // The workspace's environment has reached the child of a provider in this process.
    assert_eq!(noted(&tf, "configured")[0], "north");
}

#[derive(Provider)]
#[tf(name = "elder")]
struct Misfit {
    zone: Option<String>,
    retries: Option<String>,
    #[tf(block)]
    login: Vec<MisfitLogin>,
}

#[derive(Object)]
struct MisfitLogin {
    scopes: Set<String>,
}

#[test]
fn a_struct_that_does_not_fit_is_refused_by_attribute() {
    let mut tf = Workspace::new(Server::without_client::<Misfit>().fallback(Fallback::at(ELDER)));
    let output = tf.config(machine("a", "idle")).run(&["plan", "-no-color"]);
    let said = output.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    for sentence in [
        "The Rust struct has `zone`, and the fallback does not.",
        "`retries` is string in the Rust struct, and number in the fallback.",
        "`login.scopes` is set(string) in the Rust struct, and list(string) in the fallback.",
    ] {
        assert!(said.contains(sentence), "{said}");
    }
}

#[test]
fn what_the_child_says_of_its_block_arrives_with_its_first_call() {
    let config =
        |region| format!("provider elder {{ region = \"{region}\" }}\n") + &machine("a", "idle");
    let mut tf = elder();
    let error = tf.config(config("x")).validate_error("`region` in the provider block");
    assert_eq!(error.line(), Some(2));
    tf.config(config("closed")).plan_error("The region is closed.");
    assert_eq!(noted(&tf, "configured"), ["closed"]);
    tf.config(config("old")).plan();
    tf.warning("The region is old");
}

#[test]
fn a_block_that_is_unknown_until_apply_reaches_the_child_both_times() {
    let mut tf = elder();
    let provider = "resource terraform_data a { input = \"late\" }\n\
                    provider elder { region = terraform_data.a.output }\n";
    tf.config(machine("a", "idle") + NOTE + provider).apply();
    assert_eq!(noted(&tf, "configured")[0], "late");
}

#[test]
fn a_name_that_terraform_would_launch_is_refused() {
    let check = |name| Server::without_client::<Misfit>().fallback(Fallback::beside(name)).check();
    for name in ["terraform-provider-elder", "terraform-provider-elder_v1.2.0"] {
        assert!(check(name).unwrap_err().to_string().contains("Call it `elder-go`"));
    }
    assert!(check("bin/elder-go").unwrap_err().to_string().contains("`Fallback::at`"));
    check("terraform-provider-elder-go").unwrap();
}
