//! A drop-in replacement for HashiCorp's null provider 3.3.0.

use std::collections::BTreeMap;

use provider_sdk::prelude::*;

type Strings = Option<BTreeMap<String, Option<String>>>;

/// Offers a resource and a data source that touch nothing outside Terraform.
#[derive(Provider)]
struct Null {}

/// Does nothing itself. It gives provisioners and dependencies something to attach to.
#[derive(Resource)]
#[tf(name = "resource")]
struct NullResource {
    /// Any values. Changing one replaces the resource, which runs its provisioners again.
    #[tf(replace_if = triggers_differ)]
    triggers: Strings,
    /// A random number, drawn when the resource is created.
    #[tf(computed, stable)]
    id: String,
}

impl Logical for NullResource {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        Ok(req.input.with(NullResourceComputed { id: random_number() }))
    }
}

/// Adding a null value is no difference, because old releases left those out of the state.
fn triggers_differ(old: &Strings, new: &Strings) -> bool {
    let empty = BTreeMap::new();
    let [old, new] = [old, new].map(|map| map.as_ref().unwrap_or(&empty));
    old.iter().any(|(key, value)| new.get(key) != Some(value))
        || new.iter().any(|(key, value)| value.is_some() && !old.contains_key(key))
}

/// Hands its inputs back as outputs.
#[derive(DataSource)]
#[tf(name = "data_source", deprecated = "Use `locals` or the `terraform_data` resource instead.")]
struct Echo {
    /// Any values.
    inputs: Strings,
    /// Any text.
    #[tf(default = "default")]
    has_computed_default: String,
    /// The same as `inputs`.
    #[tf(computed)]
    outputs: Strings,
    /// A random number, drawn at each read.
    #[tf(computed)]
    random: String,
    /// Always "static".
    #[tf(computed, deprecated = "It tells nothing. Remove references to it.")]
    id: String,
}

impl Lookup for Echo {
    type Client = ();

    async fn read(_: &(), req: Fetch<Self>) -> Result<Self> {
        let outputs = req.input.inputs.clone();
        Ok(req.input.with(EchoComputed { outputs, random: random_number(), id: "static".into() }))
    }
}

fn random_number() -> String {
    fastrand::i64(0..).to_string()
}

/// The provider, ready to serve or to test.
pub fn server() -> Server<()> {
    Server::without_client::<Null>().resource::<NullResource>().data_source::<Echo>()
}
