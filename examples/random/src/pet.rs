//! `random_pet`.

use petname::Petnames;
use provider_sdk::prelude::*;
use rand::seq::IndexedRandom;

use crate::LIMIT;
use crate::keepers::{Keepers, keepers_differ};

/// A name that is easy to say and to remember, such as "brave-otter".
#[derive(Resource)]
pub struct Pet {
    /// Any values. Changing one draws a new result.
    #[tf(replace_if = keepers_differ)]
    keepers: Keepers,
    /// How many words. Less than one means two.
    #[tf(replace, default = 2, validate(range(..=i64::from(LIMIT))))]
    length: i64,
    /// A word to put first.
    #[tf(replace)]
    prefix: Option<String>,
    /// What stands between the words.
    #[tf(replace, default = "-")]
    separator: String,
    /// The name.
    #[tf(computed, stable)]
    id: String,
}

impl Logical for Pet {
    type Client = ();

    async fn create(_: &(), Create { input, .. }: Create<Self>) -> Result<Self> {
        let lists = Petnames::small();
        let length = if input.length < 1 { 2 } else { input.length };
        let drawn = (0..length).rev().filter_map(|words_left| {
            let list = match words_left {
                0 => &lists.nouns,
                1 => &lists.adjectives,
                _ => &lists.adverbs,
            };
            list.choose(&mut rand::rng()).copied()
        });
        let prefix = input.prefix.as_deref().filter(|prefix| !prefix.is_empty());
        let id = prefix.into_iter().chain(drawn).collect::<Vec<_>>().join(&input.separator);
        Ok(input.with(PetComputed { id }))
    }
}
