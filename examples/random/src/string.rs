//! `random_string`, and the arguments and the history that `random_password` shares with it.

use provider_sdk::prelude::*;

use crate::keepers::{Keepers, keepers_differ};
use crate::recipe::{Recipe, require_a_class};

#[derive(Object)]
#[tf(validate(check_digits))]
pub struct Settings {
    /// Any values. Changing one draws a new result.
    #[tf(replace_if = keepers_differ)]
    keepers: Keepers,
    #[tf(flatten)]
    recipe: Recipe,
    /// Whether to use digits. The default is true.
    #[tf(replace, default_with = uses_digits)]
    numeric: bool,
    /// The old name of `numeric`.
    #[tf(replace, default_with = uses_digits, deprecated = "Use `numeric` instead.")]
    number: bool,
}

fn uses_digits(config: &Config<Settings>) -> Result<Maybe<bool>> {
    Ok(match (config.get(Settings::NUMERIC)?, config.get(Settings::NUMBER)?) {
        (Maybe::Null, Maybe::Null) => Maybe::Known(true),
        (Maybe::Null, given) | (given, _) => given,
    })
}

fn check_digits(config: &Config<Settings>) -> Result<()> {
    match (config.get(Settings::NUMERIC)?, config.get(Settings::NUMBER)?) {
        (Maybe::Known(new), Maybe::Known(old)) if new != old => {
            Err(Error::new("contradicts `numeric`: remove it").at(Settings::NUMBER))
        }
        (Maybe::Null, _) => require_a_class(config, Settings::RECIPE, Settings::NUMBER),
        _ => require_a_class(config, Settings::RECIPE, Settings::NUMERIC),
    }
}

impl Settings {
    pub fn draw(&self) -> String {
        self.recipe.draw(self.numeric)
    }
}

/// The state of any older version, or of an import: all but the result may be missing.
#[derive(Object, Default)]
pub struct Sparse {
    pub result: String,
    pub bcrypt_hash: Option<String>,
    keepers: Keepers,
    length: Option<u32>,
    upper: Option<bool>,
    lower: Option<bool>,
    special: Option<bool>,
    number: Option<bool>,
    min_upper: Option<u32>,
    min_lower: Option<u32>,
    min_numeric: Option<u32>,
    min_special: Option<u32>,
    override_special: Option<String>,
}

impl Sparse {
    pub fn imported(result: String) -> Self {
        Self { result, ..Self::default() }
    }

    pub fn settings(&self) -> Result<Settings> {
        let recipe = Recipe {
            length: self.length.unwrap_or(self.result.len().try_into()?),
            upper: self.upper.unwrap_or(true),
            lower: self.lower.unwrap_or(true),
            special: self.special.unwrap_or(true),
            min_upper: self.min_upper.unwrap_or(0),
            min_lower: self.min_lower.unwrap_or(0),
            min_numeric: self.min_numeric.unwrap_or(0),
            min_special: self.min_special.unwrap_or(0),
            override_special: self.override_special.clone(),
        };
        let number = self.number.unwrap_or(true);
        Ok(Settings { keepers: self.keepers.clone(), recipe, numeric: number, number })
    }
}

/// Random characters that plans and logs may show. For a secret, use `random_password`.
#[derive(Resource)]
#[tf(name = "string", version = 2)]
pub struct Text {
    #[tf(flatten)]
    settings: Settings,
    /// The characters.
    #[tf(computed, stable)]
    result: String,
    /// The same as `result`.
    #[tf(computed, stable)]
    id: String,
}

impl Text {
    fn complete(sparse: Sparse) -> Result<Self> {
        Ok(Self { settings: sparse.settings()?, id: sparse.result.clone(), result: sparse.result })
    }
}

impl Logical for Text {
    type Client = ();

    async fn create(_: &(), req: Create<Self>) -> Result<Self> {
        let result = req.input.settings.draw();
        Ok(req.input.with(TextComputed { id: result.clone(), result }))
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        Self::complete(Sparse::imported(req.id))
    }

    fn upgrades() -> Upgrades<Self> {
        Upgrades::new().step(1, Self::complete)
    }
}
