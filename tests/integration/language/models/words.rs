//! The words about who decides a value, and about plans.

use provider_sdk::prelude::*;

use super::nesting::Endpoint;
use super::types::Color;
use super::{Lang, echo};

/// Has one field for each word.
#[derive(Resource)]
#[tf(name = "every_word", version = 2, import_id = "{zone}/{name}")]
#[tf(timeouts(create = "20m", read, update, delete))]
pub struct Words {
    #[tf(identity)]
    name: String,
    #[tf(identity, default = "a")]
    zone: String,
    r#type: Option<String>,
    #[tf(rename = "count_of")]
    count: Option<u8>,
    #[tf(default = Color::DarkBlue)]
    color: Color,
    #[tf(default = vec![1, 2])]
    numbers: Vec<u8>,
    #[tf(default_with = |config| Ok(config.get(Self::NAME)?.map(|name| name.to_uppercase())))]
    title: String,
    #[tf(default = 10, replace_if = |prior, new| new < prior)]
    size: u32,
    #[tf(replace)]
    image: Option<String>,
    password: WriteOnly<Option<String>>,
    tunnel: WriteOnly<Option<Endpoint>>,
    #[tf(optional)]
    disks: Vec<Disk>,
    #[tf(optional, computed)]
    tier: String,
    #[tf(computed, stable)]
    id: String,
    #[tf(computed, sensitive, depends_on(size))]
    token: String,
    #[tf(computed, plan = predict_length)]
    length: usize,
}

#[derive(Object)]
pub struct Disk {
    #[tf(key)]
    name: String,
    passphrase: WriteOnly<Option<String>>,
    #[tf(computed, stable)]
    serial: String,
}

async fn predict_length(plan: Plan<Words>, length: Attr<Words, usize>) -> Result<()> {
    match plan.config(Words::NAME)? {
        Maybe::Known(name) => plan.set(length, &name.len()),
        _ => Ok(()),
    }
}

fn complete(mut input: WordsInput) -> Words {
    let disk = |disk: DiskInput| {
        let serial = format!("{}-{}", disk.name, disk.passphrase.as_ref().map_or(0, String::len));
        disk.with(DiskComputed { serial })
    };
    let disks = std::mem::take(&mut input.disks).into_iter().map(disk).collect();
    Words {
        id: format!("{}-{}", input.name, input.password.map_or(0, |password| password.len())),
        token: format!("token-{}", input.size),
        length: input.name.len(),
        tier: input.tier.or(input.tunnel.map(|tunnel| tunnel.host)).unwrap_or_default(),
        name: input.name,
        zone: input.zone,
        r#type: input.r#type,
        count: input.count,
        color: input.color,
        numbers: input.numbers,
        title: input.title,
        size: input.size,
        image: input.image,
        password: WriteOnly::new(),
        tunnel: WriteOnly::new(),
        disks,
    }
}

echo!(Words => complete);

#[derive(Resource)]
#[tf(identity = AccountKey, identity_version = 1, timeouts(attribute, create))]
pub struct Account {
    #[tf(replace)]
    name: String,
}

#[derive(Identity)]
pub struct AccountKey {
    /// The provider's, unless given.
    region: Option<String>,
    name: String,
}

echo!(Account => Into::into, fn identity(client: &Lang, account: &Self) -> Result<AccountKey> {
    Ok(AccountKey { region: Some(client.region.clone()), name: account.name.clone() })
});
