//! Randomness that a seed makes repeatable.

use rand::SeedableRng;
use rand::rngs::ChaCha20Rng;
use sha2::{Digest, Sha256};

/// An empty seed counts as none.
pub fn generator(seed: Option<&str>) -> ChaCha20Rng {
    ChaCha20Rng::from_seed(match seed {
        None | Some("") => rand::random(),
        Some(seed) => Sha256::digest(seed).into(),
    })
}
