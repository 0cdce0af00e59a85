//! `random_shuffle`.

use provider_sdk::prelude::*;
use rand::seq::SliceRandom;

use crate::LIMIT;
use crate::keepers::{Keepers, keepers_differ};
use crate::seed::generator;

/// A list in a random order.
#[derive(Resource)]
pub struct Shuffle {
    /// Any values. Changing one draws a new result.
    #[tf(replace_if = keepers_differ)]
    keepers: Keepers,
    /// The list.
    #[tf(replace)]
    input: Vec<Option<String>>,
    /// How long the result is; by default, as long as `input`. No element comes again before all
    /// have come.
    #[tf(replace, validate(range(..=LIMIT)))]
    result_count: Option<u32>,
    /// Any text. The same seed and list give the same result.
    #[tf(replace)]
    seed: Option<String>,
    /// The shuffled list.
    #[tf(computed, stable)]
    result: Vec<Option<String>>,
    /// Always "-".
    #[tf(computed, stable)]
    id: String,
}

impl Logical for Shuffle {
    type Client = ();

    async fn create(_: &(), Create { input, .. }: Create<Self>) -> Result<Self> {
        let mut generator = generator(input.seed.as_deref());
        let mut deck = input.input.clone();
        let count = input.result_count.map_or(deck.len(), |count| count as usize);
        let mut result = Vec::new();
        while result.len() < count && !deck.is_empty() {
            deck.shuffle(&mut generator);
            result.extend(deck.iter().take(count - result.len()).cloned());
        }
        Ok(input.with(ShuffleComputed { result, id: "-".into() }))
    }
}
