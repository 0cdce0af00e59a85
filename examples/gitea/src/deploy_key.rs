//! Deploy keys.

use provider_sdk_rest::prelude::*;

use crate::name::Name;

/// An SSH key with access to one repository.
#[derive(Resource)]
#[tf(fields(replace))]
pub struct DeployKey {
    /// The repository's owner.
    #[tf(identity, api(skip))]
    owner: Name,
    /// The repository's name.
    #[tf(identity, api(skip))]
    repository: Name,
    /// Its number.
    #[tf(identity, computed)]
    id: u64,
    /// Its name.
    title: String,
    /// The public key, as in `id_ed25519.pub`.
    key: PublicKey,
    /// Whether it can only pull.
    #[tf(default = true)]
    read_only: bool,
}

impl Rest for DeployKey {
    type Client = Client;
    const ROUTES: Routes<Self> = routes! {
        create = POST "repos/{owner}/{repository}/keys",
        item = "repos/{owner}/{repository}/keys/{id}",
    };
}

/// A key's algorithm and data. Gitea changes the comment and the spaces around them.
#[derive(CustomType, Clone, PartialEq)]
#[tf(via = String)]
struct PublicKey(String);

impl From<String> for PublicKey {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().take(2).collect::<Vec<_>>().join(" "))
    }
}

impl From<PublicKey> for String {
    fn from(key: PublicKey) -> Self {
        key.0
    }
}
