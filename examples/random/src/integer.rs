//! `random_integer`.

use provider_sdk::prelude::*;
use rand::RngExt;

use crate::keepers::{Keepers, keepers_differ};
use crate::seed::generator;

/// A random whole number from a range.
#[derive(Resource)]
pub struct Integer {
    /// Any values. Changing one draws a new result.
    #[tf(replace_if = keepers_differ)]
    keepers: Keepers,
    /// The lowest possible result.
    #[tf(replace)]
    min: i64,
    /// The highest possible result.
    #[tf(replace)]
    max: i64,
    /// Any text. The same seed and range give the same result.
    #[tf(replace)]
    seed: Option<String>,
    /// The number.
    #[tf(computed, stable)]
    result: i64,
    /// The number as text.
    #[tf(computed, stable)]
    id: String,
}

impl Logical for Integer {
    type Client = ();

    // Not a validator, since only drawing needs a range: `count = 0` and imports do without.
    async fn plan(_: Option<&()>, req: Plan<Self>) -> Result<()> {
        match (req.config(Self::MIN)?, req.config(Self::MAX)?) {
            (Maybe::Known(min), Maybe::Known(max)) if req.is_create() && min > max => {
                Err(Error::new(format!("must be at least `min`, which is {min}")).at(Self::MAX))
            }
            _ => Ok(()),
        }
    }

    async fn create(_: &(), Create { input, .. }: Create<Self>) -> Result<Self> {
        let result = generator(input.seed.as_deref()).random_range(input.min..=input.max);
        Ok(input.with(IntegerComputed { result, id: result.to_string() }))
    }

    async fn import(_: &(), req: Import<Self>) -> Result<Self> {
        let (id, min, max, seed) = match req.id.split(',').collect::<Vec<_>>()[..] {
            [id, min, max] => (id, min, max, None),
            [id, min, max, seed] => (id, min, max, Some(seed.to_owned())),
            _ => Err("The import ID must be `RESULT,MIN,MAX` or `RESULT,MIN,MAX,SEED`.")?,
        };
        Ok(Self {
            keepers: None,
            min: min.parse().context("MIN in the import ID")?,
            max: max.parse().context("MAX in the import ID")?,
            seed,
            result: id.parse().context("RESULT in the import ID")?,
            id: id.to_owned(),
        })
    }
}
