//! `random_password`.

use provider_sdk::prelude::*;

use crate::recipe::{Recipe, require_a_class};
use crate::string::{Settings, Sparse};

fn hash(password: &str) -> Result<String> {
    Ok(bcrypt::hash_with_result(password, 10)?.format_for_version(bcrypt::Version::TwoA))
}

/// Secret random characters. Plans hide them, but the state holds them.
#[derive(Resource)]
#[tf(version = 3)]
pub struct Password {
    #[tf(flatten)]
    settings: Settings,
    /// The password.
    #[tf(computed, stable, sensitive)]
    result: String,
    /// The bcrypt hash of the password's first 72 bytes.
    #[tf(computed, stable, sensitive)]
    bcrypt_hash: String,
    /// Always "none".
    #[tf(computed, stable)]
    id: String,
}

impl Password {
    fn complete(sparse: Sparse) -> Result<Self> {
        let settings = sparse.settings()?;
        let Sparse { result, bcrypt_hash, .. } = sparse;
        // Some releases stored the hash of something else.
        let bcrypt_hash = match bcrypt_hash {
            Some(stored) if bcrypt::verify(&result, &stored).unwrap_or(false) => stored,
            _ => hash(&result)?,
        };
        Ok(Self { settings, result, bcrypt_hash, id: "none".into() })
    }
}

impl Logical for Password {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        let result = req.input.settings.draw();
        let bcrypt_hash = hash(&result)?;
        Ok(req.input.with(PasswordComputed { result, bcrypt_hash, id: "none".into() }))
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        Self::complete(Sparse::imported(req.id))
    }

    fn upgrades() -> Upgrades<Self> {
        Upgrades::new().step(0, Self::complete).step(1, Self::complete).step(2, Self::complete)
    }
}

/// Secret random characters that are stored nowhere, and drawn anew in each run.
#[derive(Ephemeral)]
#[tf(name = "password", validate(check_classes))]
pub struct EphemeralPassword {
    #[tf(flatten)]
    recipe: Recipe,
    /// Whether to use digits.
    #[tf(default = true)]
    numeric: bool,
    /// The password.
    #[tf(computed, sensitive)]
    result: String,
    /// The bcrypt hash of the password's first 72 bytes.
    #[tf(computed, sensitive)]
    bcrypt_hash: String,
}

fn check_classes(config: &Config<EphemeralPassword>) -> Result<()> {
    require_a_class(config, EphemeralPassword::RECIPE, EphemeralPassword::NUMERIC)
}

impl Lease for EphemeralPassword {
    type Client = ();

    async fn open(_: &(), req: Open<Self>) -> Result<Self> {
        let result = req.input.recipe.draw(req.input.numeric);
        let bcrypt_hash = hash(&result)?;
        Ok(req.input.with(EphemeralPasswordComputed { result, bcrypt_hash }))
    }
}
