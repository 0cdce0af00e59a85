//! How strings and passwords are put together.

use provider_sdk::prelude::*;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::LIMIT;

const SPECIAL: &str = "!@#$%&*()-_=+[]{}<>:?";

/// All but whether to use digits, which resources can say in two ways.
#[derive(Object)]
pub struct Recipe {
    /// How many characters.
    #[tf(replace, validate(range(1..=LIMIT)))]
    #[tf(at_least_sum_of(min_upper, min_lower, min_numeric, min_special))]
    pub length: u32,
    /// Whether to use capital letters.
    #[tf(replace, default = true)]
    pub upper: bool,
    /// Whether to use small letters.
    #[tf(replace, default = true)]
    pub lower: bool,
    /// Whether to use special characters.
    #[tf(replace, default = true)]
    pub special: bool,
    /// The fewest capital letters.
    #[tf(replace, default = 0)]
    pub min_upper: u32,
    /// The fewest small letters.
    #[tf(replace, default = 0)]
    pub min_lower: u32,
    /// The fewest digits.
    #[tf(replace, default = 0)]
    pub min_numeric: u32,
    /// The fewest special characters.
    #[tf(replace, default = 0)]
    pub min_special: u32,
    /// The special characters, in place of `!@#$%&*()-_=+[]{}<>:?`.
    #[tf(replace_if = specials_differ)]
    pub override_special: Option<String>,
}

/// Some releases stored an omitted value as empty.
fn specials_differ(old: &Option<String>, new: &Option<String>) -> bool {
    !(old.as_deref() == Some("") && new.is_none())
}

impl Recipe {
    pub fn draw(&self, numeric: bool) -> String {
        let special = self.override_special.as_deref().filter(|set| !set.is_empty());
        let classes: [(Vec<char>, _, _); 4] = [
            (('A'..='Z').collect(), self.upper, self.min_upper),
            (('a'..='z').collect(), self.lower, self.min_lower),
            (('0'..='9').collect(), numeric, self.min_numeric),
            (special.unwrap_or(SPECIAL).chars().collect(), self.special, self.min_special),
        ];
        let mut generator = rand::rng();
        let (mut drawn, mut allowed) = (Vec::<char>::new(), Vec::new());
        for (class, is_used, fewest) in classes {
            drawn.extend((0..fewest).filter_map(|_| class.choose(&mut generator)));
            if is_used {
                allowed.extend(class);
            }
        }
        let rest = drawn.len()..self.length as usize;
        drawn.extend(rest.filter_map(|_| allowed.choose(&mut generator)));
        drawn.shuffle(&mut generator);
        drawn.into_iter().collect()
    }
}

/// Refuses a configuration that turns off every class of characters.
pub fn require_a_class<M>(
    config: &Config<M>,
    recipe: Attr<M, Recipe>,
    digits: Attr<M, bool>,
) -> Result<()> {
    let others = [Recipe::UPPER, Recipe::LOWER, Recipe::SPECIAL].map(|a| recipe.clone().then(a));
    for class in others.into_iter().chain([digits.clone()]) {
        if config.get(class)? != Maybe::Known(false) {
            return Ok(());
        }
    }
    let message =
        format!("Set at least one of `upper`, `lower`, `special` and `{digits}` to true.");
    Err(Error::new(message).at(digits))
}
